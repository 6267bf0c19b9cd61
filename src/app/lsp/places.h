/* Between the protocol's URIs and positions, and the engine's paths and ranges. */
#pragma once

#include "lsp/server.h"

/* The resolved path that a "file:" URI names, or NULL. */
char *gim_lsp_file_path(const char *uri);
/* The URI of a range's path. NULL if there is no file to show, as for the host's own code. */
char *gim_lsp_uri(const gim_lsp_server *server, const char *path);
/* The open document that a range's path names, or NULL. */
const gim_lsp_document *gim_lsp_document_named(const gim_lsp_server *server, const char *path);

/* The offset in the document's text. A position past the end of a line or the text is at that end.
 */
bool gim_lsp_read_offset(const gim_lsp_server *server, const gim_lsp_document *document,
                         const json_t *position, size_t *offset, gim_error *err);
/* The path is the document's name. */
bool gim_lsp_read_position(const gim_lsp_server *server, const gim_lsp_document *document,
                           const json_t *position, gim_position *at, gim_error *err);

/* A line's text, without a byte-order mark or its end; "" if there is none. It lasts for the
 * request. */
const char *gim_lsp_line(gim_lsp_server *server, const char *path, int line);

/* One with no line becomes the start of the file. */
json_t *gim_lsp_range(gim_lsp_server *server, const gim_range *range);
/* NULL if there is no file to show. */
json_t *gim_lsp_location(gim_lsp_server *server, const gim_range *range);
json_t *gim_lsp_text_edit(gim_lsp_server *server, const gim_range *range, const char *text);
/* Adds to a WorkspaceEdit's "changes". */
void gim_lsp_add_change(gim_lsp_server *server, json_t *changes, const gim_range *range,
                        const char *text);
