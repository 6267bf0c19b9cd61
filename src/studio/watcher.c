/* A watch on a file follows its inode, which a save by rename replaces. So folders are watched, and
 * events are filtered by name. Every folder and link on the way to a file is watched as well. */
#include "studio/watcher.h"

#include <sys/stat.h>

#include "base/file.h"

enum { LONGEST_WAIT_MS = 100, MOST_LINKS = 40 };

typedef struct {
    uv_fs_event_t handle;
    gim_watcher *watcher;
    GHashTable *names; /* "" stands for any that matters */
} folder;

struct gim_watcher {
    uv_timer_t timer;
    int quiet_ms;
    uint64_t burst_start;
    GHashTable *folders; /* by path */
    bool (*matters)(const char *name);
    void (*changed)(void *self, gim_watcher *watcher);
    void *self;
};

static void on_quiet(uv_timer_t *timer) {
    gim_watcher *watcher = timer->data;
    watcher->changed(watcher->self, watcher);
}

static void schedule(gim_watcher *watcher) {
    uint64_t now = uv_now(watcher->timer.loop);
    if (!uv_is_active((uv_handle_t *)&watcher->timer))
        watcher->burst_start = now;
    if (now - watcher->burst_start < LONGEST_WAIT_MS)
        uv_timer_start(&watcher->timer, on_quiet, watcher->quiet_ms, 0);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    folder *f = handle->data;
    if (!name || g_hash_table_contains(f->names, name) ||
        (g_hash_table_contains(f->names, "") && f->watcher->matters(name)))
        schedule(f->watcher);
}

static void free_closed(uv_handle_t *handle) {
    g_free(handle->data);
}

static void close_folder(void *pointer) {
    folder *f = pointer;
    g_hash_table_unref(f->names);
    uv_close((uv_handle_t *)&f->handle, free_closed);
}

static GHashTable *new_folders(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_folder);
}

gim_watcher *gim_watcher_new(uv_loop_t *loop, int quiet_ms, bool (*matters)(const char *name),
                             void (*changed)(void *self, gim_watcher *watcher), void *self) {
    gim_watcher *watcher = g_new(gim_watcher, 1);
    *watcher = (gim_watcher){.quiet_ms = quiet_ms,
                             .folders = new_folders(),
                             .matters = matters,
                             .changed = changed,
                             .self = self};
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
    return watcher;
}

typedef struct {
    gim_watcher *watcher;
    GHashTable *old;
    bool found_new;
    int failure;
} update;

static void watch_name(update *u, const char *path, const char *name) {
    /* The inode is part of the key, since a folder that was made again needs a new watch. */
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *key = g_strdup_printf("%ju %s", (uintmax_t)status.st_ino, path);
    folder *f = g_hash_table_lookup(u->watcher->folders, key),
           *old = g_hash_table_lookup(u->old, key);
    u->found_new |= !old || !g_hash_table_contains(old->names, name);
    if (!f) {
        f = g_new(folder, 1);
        *f = (folder){.handle.data = f,
                      .watcher = u->watcher,
                      .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        uv_fs_event_init(u->watcher->timer.loop, &f->handle);
        int result = uv_fs_event_start(&f->handle, on_event, path, 0);
        u->failure = result && result != UV_EACCES && result != UV_ENOENT ? result : u->failure;
        g_hash_table_insert(u->watcher->folders, g_steal_pointer(&key), f);
    }
    g_hash_table_add(f->names, g_strdup(name));
}

/* Walks `path` from the real folder `from`, watching each step. Returns the real path reached, or
 * NULL where something is missing. */
static char *watch_path(update *u, const char *from, const char *path, int *links) {
    g_autofree char *at = g_strdup(g_path_is_absolute(path) ? "/" : from);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    for (char **step = steps; *step && at; step++) {
        if (!**step && (step[1] || step == steps))
            continue;
        if (!g_file_test(at, G_FILE_TEST_IS_DIR))
            return NULL;
        if (!gim_one_of(*step, ". .."))
            watch_name(u, at, *step);
        g_autofree char *parent = at, *next = g_canonicalize_filename(*step, parent);
        g_autofree char *target = g_file_read_link(next, NULL);
        at = !target                 ? g_steal_pointer(&next)
             : ++*links < MOST_LINKS ? watch_path(u, parent, target, links)
                                     : NULL;
    }
    return g_steal_pointer(&at);
}

bool gim_watcher_set(gim_watcher *watcher, const GPtrArray *paths, gim_error *err) {
    /* The old watches are closed only after the new ones exist, so no event falls between. */
    g_autoptr(GHashTable) old = watcher->folders;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *here = gim_file_resolve(".");
    update u = {watcher, old, false, 0};
    watcher->folders = new_folders();
    GIM_EACH_POINTER (char, path, paths)
        if (g_hash_table_add(seen, path))
            g_free(watch_path(&u, here, path, &(int){0}));
    if (u.found_new)
        schedule(watcher);
    return !u.failure || gim_fail(err, GIM_CODE_CANNOT_READ, "cannot watch for saves: %s",
                                  uv_strerror(u.failure));
}

void gim_watcher_free(gim_watcher *watcher) {
    g_hash_table_unref(watcher->folders);
    uv_close((uv_handle_t *)&watcher->timer, free_closed);
}
