/* The protocol's messages, on standard input and output. */
#pragma once

#include "base/json.h"

/* Starts the thread that reads standard input. */
bool gim_lsp_start_reading(gim_error *err);
bool gim_lsp_has_input(void);
/* Waits for the next message, and returns false at the end of the input. For one that cannot be
 * read, `*message` is NULL and `problem` says why. Every number in a message is a real. */
bool gim_lsp_receive(json_t **message, gim_error *problem);

/* Any thread may call the rest. They take the JSON that they are given. */

/* Adds the protocol's version. */
void gim_lsp_send(json_t *message);
void gim_lsp_notify(const char *method, json_t *params);

typedef enum { GIM_LSP_ERROR = 1, GIM_LSP_WARNING = 2, GIM_LSP_INFO = 3 } gim_lsp_level;

/* The first has the editor show a message, and the second only log it. */
void gim_lsp_show(gim_lsp_level level, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gim_lsp_log(gim_lsp_level level, const char *format, ...) G_GNUC_PRINTF(2, 3);
