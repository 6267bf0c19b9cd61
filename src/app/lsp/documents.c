/* The buffers that the editor has open. */
#include "base/file.h"
#include "lsp/places.h"

void gim_lsp_document_free(void *pointer) {
    gim_lsp_document *document = pointer;
    g_free(document->uri);
    g_free(document->path);
    g_free(document->name);
    g_free(document->text);
    g_free(document);
}

/* A buffer with no file is taken to be in the working folder. */
static char *path_for(const char *uri) {
    char *path = gim_lsp_file_path(uri);
    if (path)
        return path;
    g_autofree char *name = g_uri_escape_string(uri, NULL, false);
    return gim_file_resolve(name);
}

gim_lsp_document *gim_lsp_document_at(const gim_lsp_server *server, const char *path) {
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents)
        if (gim_equal(document->path, path))
            return document;
    return NULL;
}

static gim_lsp_document *find_exactly(const gim_lsp_server *server, const char *uri) {
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents)
        if (gim_equal(document->uri, uri))
            return document;
    return NULL;
}

gim_lsp_document *gim_lsp_document_for(const gim_lsp_server *server, const char *uri,
                                       gim_error *err) {
    gim_lsp_document *document = find_exactly(server, uri);
    if (document)
        return document;
    g_autofree char *path = path_for(uri);
    document = gim_lsp_document_at(server, path);
    if (!document)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "the document '%s' is not open", uri);
    return document;
}

gim_lsp_document *gim_lsp_requested_document(const gim_lsp_server *server, const json_t *params,
                                             gim_error *err) {
    return gim_lsp_document_for(
        server, gim_json_string(json_object_get(params, "textDocument"), "uri"), err);
}

static const char *read_document(void *server, const char *path) {
    const gim_lsp_document *document = gim_lsp_document_at(server, path);
    return document ? document->text : NULL;
}

gim_provider gim_lsp_provider(gim_lsp_server *server) {
    return (gim_provider){.read = read_document, .self = server};
}

/* Takes the text. */
static void set_text(gim_lsp_server *server, gim_lsp_document *document, char *text,
                     const json_t *params) {
    const json_t *version = json_object_get(json_object_get(params, "textDocument"), "version");
    document->version = (int)CLAMP(json_number_value(version), G_MININT, G_MAXINT);
    g_free(document->text);
    document->text = text;
    gim_lsp_workspace_set_text(server->workspace, document->path, text);
    gim_lsp_forget_shaders(server, document->path);
    server->has_changes = true;
}

bool gim_lsp_files_changed(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_workspace_expire(server->workspace);
    gim_lsp_forget_shaders(server, NULL);
    server->has_changes = true;
    return true;
}

bool gim_lsp_did_open(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const json_t *item = json_object_get(params, "textDocument");
    const char *uri = gim_json_string(item, "uri");
    const char *text = json_string_value(json_object_get(item, "text"));
    if (!*uri || !text)
        return gim_fail(err, GIM_CODE_ARGUMENT, "a document needs a URI and a text");
    gim_lsp_document *document = find_exactly(server, uri);
    if (!document) {
        char *path = path_for(uri);
        char *in_library = gim_library_name(path);
        document = g_new(gim_lsp_document, 1);
        *document = (gim_lsp_document){
            .uri = g_strdup(uri), .path = path, .name = in_library ? in_library : g_strdup(path)};
        g_ptr_array_add(server->documents, document);
    }
    set_text(server, document, g_strdup(text), params);
    return gim_lsp_files_changed(server, params, err);
}

/* The document's text after one change. */
static char *apply_change(const gim_lsp_server *server, const gim_lsp_document *document,
                          const json_t *change, gim_error *err) {
    const char *text = json_string_value(json_object_get(change, "text"));
    if (!text)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "a change needs a text");
    const json_t *range = json_object_get(change, "range");
    if (!range || json_is_null(range))
        return g_strdup(text);
    size_t start, end;
    if (!gim_lsp_read_offset(server, document, json_object_get(range, "start"), &start, err) ||
        !gim_lsp_read_offset(server, document, json_object_get(range, "end"), &end, err))
        return NULL;
    if (end < start)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "a change ends before it starts");
    g_autofree char *before = g_strndup(document->text, start);
    return g_strconcat(before, text, document->text + end, NULL);
}

bool gim_lsp_did_change(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return false;
    const json_t *changes = json_object_get(params, "contentChanges");
    if (!json_is_array(changes))
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no list of changes");
    gim_lsp_document changed = {.text = g_strdup(document->text)};
    for (size_t i = 0; i < json_array_size(changes); i++) {
        char *after = apply_change(server, &changed, json_array_get(changes, i), err);
        g_free(changed.text);
        if (!after)
            return false;
        changed.text = after;
    }
    set_text(server, document, changed.text, params);
    return true;
}

bool gim_lsp_did_close(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return false;
    gim_lsp_workspace_set_text(server->workspace, document->path, NULL);
    g_ptr_array_remove(server->documents, document);
    return gim_lsp_files_changed(server, params, err);
}
