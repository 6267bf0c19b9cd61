/* Choosing the expression for the preview to show, from the cursor or the selection. */
#pragma once

#include "lsp/server.h"

/* Its arguments are a document's URI and a range. With no range, the ordinary picture comes back.
 */
#define GIM_LSP_SHOW_COMMAND "gimbal.show"
#define GIM_LSP_SHOW_KIND "source.show"

/* The code action that runs the command on this range, or NULL if there is no expression. */
json_t *gim_lsp_show_action(gim_lsp_server *server, const gim_lsp_document *document,
                            json_t *range);

/* What to send the window of the shader at `shader_path`. Fails if that could not take it. */
json_t *gim_lsp_show_request(gim_lsp_server *server, const gim_lsp_document *document,
                             const char *shader_path, const json_t *range, gim_error *err);
