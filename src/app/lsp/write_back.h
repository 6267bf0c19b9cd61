/* Passes a preview's edits of the source on to the editor. */
#pragma once

#include "lsp/server.h"

/* The notification that a preview's thread queues for the main thread. Its parameters are the
 * window's "edit" event. */
#define GIM_LSP_PREVIEW_EDIT "$/gimbal/previewEdit"

gim_lsp_notification gim_lsp_preview_edit;
/* Takes the editor's answer to any request, and tells the user if it refused such an edit. */
void gim_lsp_check_edit_answer(const json_t *answer);
