/* The language server's state, and what its handlers share. All of it belongs to the main thread.
 */
#pragma once

#include "base/json.h"
#include "gimbal/gimbal.h"
#include "library_copies.h"
#include "lsp/transport.h"
#include "lsp/workspace.h"

/* A buffer that the editor has open. */
typedef struct {
    char *uri;  /* as the editor spells it */
    char *path; /* absolute, with links resolved. A buffer with no file has a made-up one. */
    char *name; /* in its shader: the path, unless it is the copy of a file of the library */
    char *text; /* as the editor has it, with any CR and byte-order mark */
    int version;
} gim_lsp_document;

/* What the `character` of a position counts. */
typedef enum { GIM_LSP_UTF16, GIM_LSP_UTF8, GIM_LSP_UTF32 } gim_lsp_encoding;

typedef enum { GIM_LSP_STARTING, GIM_LSP_RUNNING, GIM_LSP_SHUT_DOWN } gim_lsp_state;

typedef struct {
    gim_shader_desc desc; /* the command line's loading options; it has no path */
    gim_lsp_state state;
    bool must_exit;
    json_t *capabilities; /* the editor's */
    gim_lsp_encoding encoding;
    GPtrArray *documents; /* gim_lsp_document, in the order that they were opened */
    gim_lsp_workspace *workspace;
    GHashTable *shaders;    /* the path of a root file to its gim_lsp_shader */
    GHashTable *published;  /* a URI to the parameters of its last diagnostics */
    GHashTable *line_cache; /* a path to its lines, for converting positions */
    GHashTable *previews;   /* the path of a root file to its gim_preview_window */
    bool has_changes;       /* since the diagnostics were last published */
} gim_lsp_server;

/* Returns the result of a request, which is json_null() if there is nothing to say. After a failure
 * it returns NULL, and the editor is given the message; GIM_CODE_ARGUMENT means bad parameters. */
typedef json_t *gim_lsp_request(gim_lsp_server *server, const json_t *params, gim_error *err);
/* A failure goes to the editor's log. */
typedef bool gim_lsp_notification(gim_lsp_server *server, const json_t *params, gim_error *err);

/* What the editor stated there, or NULL. `path` has dots between its keys. */
const json_t *gim_lsp_capability(const gim_lsp_server *server, const char *path);
/* Whether that is true. */
bool gim_lsp_can(const gim_lsp_server *server, const char *path);

/* documents.c */

gim_lsp_notification gim_lsp_did_open, gim_lsp_did_change, gim_lsp_did_close, gim_lsp_files_changed;

void gim_lsp_document_free(void *document);
/* NULL if it is not open. `path` is resolved. */
gim_lsp_document *gim_lsp_document_at(const gim_lsp_server *server, const char *path);
/* The open document with that URI, however it is spelt. */
gim_lsp_document *gim_lsp_document_for(const gim_lsp_server *server, const char *uri,
                                       gim_error *err);
/* Supplies the open documents in place of their files. */
gim_provider gim_lsp_provider(gim_lsp_server *server);

/* The document that a request's "textDocument" names. */
gim_lsp_document *gim_lsp_requested_document(const gim_lsp_server *server, const json_t *params,
                                             gim_error *err);

/* shaders.c */

/* A shader as the open documents now make it. It lives until one of them changes. */
typedef struct {
    char *path; /* of its root file */
    gim_shader *shader;
    gim_index *index;
    bool is_checked;
} gim_lsp_shader;

void gim_lsp_shader_free(void *shader);
/* The shader that a file is part of: one that includes it or names it in a directive, or else the
 * file itself. Never NULL. */
gim_lsp_shader *gim_lsp_shader_for(gim_lsp_server *server, const char *path);
/* All such shaders. Release the array with g_ptr_array_unref. */
GPtrArray *gim_lsp_shaders_for(gim_lsp_server *server, const char *path);
/* Drops the shaders that have this file, or all of them for NULL. */
void gim_lsp_forget_shaders(gim_lsp_server *server, const char *path);

/* What a request at a position in a document is about. */
typedef struct {
    const gim_lsp_document *document;
    gim_index *index;
    gim_position at;
} gim_lsp_query;

bool gim_lsp_read_query(gim_lsp_server *server, const json_t *params, gim_lsp_query *query,
                        gim_error *err);

/* The handlers, by file. */

/* lifecycle.c */
gim_lsp_request gim_lsp_initialize, gim_lsp_shutdown;
gim_lsp_notification gim_lsp_initialized, gim_lsp_folders_changed, gim_lsp_exit;
/* diagnostics.c */
void gim_lsp_publish_diagnostics(gim_lsp_server *server);
gim_lsp_request gim_lsp_code_actions;
/* assist.c */
gim_lsp_request gim_lsp_completion, gim_lsp_hover, gim_lsp_signature_help;
/* navigation.c */
gim_lsp_request gim_lsp_definition, gim_lsp_references, gim_lsp_highlights;
gim_lsp_request gim_lsp_prepare_rename, gim_lsp_rename;
/* symbols.c */
gim_lsp_request gim_lsp_document_symbols, gim_lsp_workspace_symbols;
/* hints.c */
gim_lsp_request gim_lsp_inlay_hints;
/* colors.c */
gim_lsp_request gim_lsp_colors, gim_lsp_color_presentations;
