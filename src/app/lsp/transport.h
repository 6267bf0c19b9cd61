/* The protocol's messages, on standard input and output. */
#pragma once

#include "framing.h"

/* Any thread may call these. They take the JSON that they are given. */

/* Adds the protocol's version. */
void gim_lsp_send(json_t *message);
void gim_lsp_notify(const char *method, json_t *params);

typedef enum { GIM_LSP_ERROR = 1, GIM_LSP_WARNING = 2, GIM_LSP_INFO = 3 } gim_lsp_level;

/* The first has the editor show a message, and the second only log it. */
void gim_lsp_show(gim_lsp_level level, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gim_lsp_log(gim_lsp_level level, const char *format, ...) G_GNUC_PRINTF(2, 3);
