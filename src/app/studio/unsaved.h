/* An editor's unsaved text, which arrives on standard input and stands in for files.
 *
 * Each line is a JSON object. Its keys are paths, and each value is that file's text, or null to go
 * back to the disk. A thread takes lines as fast as they come and keeps only each file's latest
 * text, so versions that were typed during a compile never queue up.
 *
 * The key "show" may have an object instead, which chooses the expression to show. */
#pragma once

#include <uv.h>

#include "base/base.h"
#include "gimbal/gimbal.h"
#include "studio/expression_choice.h"

typedef struct gim_unsaved gim_unsaved;

/* Waits for the first line, so that the disk's text is never shown in its place. Call it once. A
 * read cannot be interrupted, so the result lasts as long as the process. */
gim_unsaved *gim_unsaved_start(gim_expression_choice *expression, gim_error *err);

/* The rest are for any thread. They accept NULL, which has no text and never ends. */

gim_provider gim_unsaved_provider(gim_unsaved *unsaved);
bool gim_unsaved_has(gim_unsaved *unsaved, const char *path);

/* Has each later line signal `handle`. NULL stops that. */
void gim_unsaved_signal_with(gim_unsaved *unsaved, uv_async_t *handle);
/* Has `quit` called when the input ends or has a bad line, or now if it has. NULL stops that. */
void gim_unsaved_quit_with(gim_unsaved *unsaved, void (*quit)(void *self), void *self);
/* Fails if a line was bad or could not be read. */
bool gim_unsaved_check(gim_unsaved *unsaved, gim_error *err);
