/* The commands that open the window on the editor's unsaved text, and drive it. */
#pragma once

#include "lsp/server.h"

/* Its arguments are a document's URI, and then any options of `gimbal run`. */
#define GIM_LSP_PREVIEW_COMMAND "gimbal.preview"
#define GIM_LSP_PREVIEW_KIND "source.preview"

gim_lsp_request gim_lsp_execute_command;

/* The code action that runs the command on this document. */
json_t *gim_lsp_preview_action(const gim_lsp_document *document);

/* Gives every window the open documents as they now are. It never waits for one. */
void gim_lsp_update_previews(gim_lsp_server *server);
