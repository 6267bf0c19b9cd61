/* A `gimbal run --unsaved` that the server has started, and the pipes to and from it.
 *
 * A thread writes to the pipe, so a window that is not reading never holds up the caller. While a
 * write waits, newer text replaces older. The window ends when the pipe closes, which the system
 * does even if the server is killed. */
#pragma once

#include "base/json.h"

typedef struct gim_preview_window gim_preview_window;

/* `arguments` starts with the program's path and ends with NULL. If the window fails later, the
 * editor is shown why. With `refreshes_hints`, the editor is told each time the pin's values
 * change. */
gim_preview_window *gim_preview_window_start(char **arguments, bool refreshes_hints,
                                             gim_error *err);
/* `texts` maps the path of every open buffer to its text. Only what changed is sent. It is kept,
 * and must not be changed afterwards. */
void gim_preview_window_show(gim_preview_window *window, json_t *texts);
/* Sends a member that is not a file's text. Takes the value. */
void gim_preview_window_request(gim_preview_window *window, const char *key, json_t *value);
/* The window's last "pin" event, or NULL. */
json_t *gim_preview_window_pin(gim_preview_window *window);
bool gim_preview_window_has_ended(gim_preview_window *window);
/* Tells the window to close, and does not wait for it. */
void gim_preview_window_free(void *window);
