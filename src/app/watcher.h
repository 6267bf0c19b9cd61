/* Notices saves, however an editor makes them. Runs on a libuv loop, and on that loop's thread. */
#pragma once

#include <uv.h>

#include "base/base.h"

typedef struct gim_watcher gim_watcher;

/* `changed` is called once events have paused for `quiet_ms`, or sooner in an endless burst. It
 * may find nothing different. `matters` judges names that appear in a watched folder, and may be
 * NULL if no folder is watched. */
gim_watcher *gim_watcher_new(uv_loop_t *loop, int quiet_ms, bool (*matters)(const char *name),
                             void (*changed)(void *self, gim_watcher *watcher), void *self);

/* On macOS a watch receives the events of everything below its folder, and each new watch restarts
 * them all. So there a watcher is sparing from the start: it keeps the watches that it still needs,
 * and does not watch for a change to a folder on the way that exists. Call it before the first
 * gim_watcher_set. */
void gim_watcher_be_sparing(gim_watcher *watcher);

/* Replaces what is watched with these strings. A path need not exist; one that ends in a slash is a
 * folder. If a path is new, `changed` is called once more, since it could have changed after it was
 * read. After a failure, the paths that can be watched still are. */
bool gim_watcher_set(gim_watcher *watcher, const GPtrArray *paths, gim_error *err);

/* The loop must run afterwards, to release the handles. */
void gim_watcher_free(gim_watcher *watcher);
