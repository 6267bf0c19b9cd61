#include "lsp/write_back.h"

#include "base/file.h"
#include "edit_event.h"
#include "lsp/places.h"

#define ID_PREFIX "edit "

/* The user may have typed since the window last had text that compiled. */
static bool check_text(const gim_lsp_server *server, const json_t *file, gim_error *err) {
    const char *path = gim_json_string(file, "file");
    const gim_lsp_document *document = gim_lsp_document_named(server, path);
    g_autofree char *text = document
                                ? gim_text_decode(document->text, strlen(document->text), path, err)
                                : gim_file_read_text(path, GIM_MAX_SOURCE_BYTES, err);
    if (!text)
        return false;
    g_autofree char *checksum = gim_edit_event_checksum(text);
    if (!gim_equal(checksum, gim_json_string(file, "sha256")))
        return gim_fail(err, GIM_CODE_OVERWRITE, "'%s' has changed since the preview loaded it",
                        path);
    return true;
}

static json_t *list_edits(gim_lsp_server *server, const json_t *file) {
    const json_t *edits = json_object_get(file, "edits");
    json_t *listed = json_array();
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i);
        gim_range range = {.path = gim_json_string(file, "file"),
                           .line = gim_json_int(edit, "line"),
                           .column = gim_json_int(edit, "column"),
                           .end_line = gim_json_int(edit, "end_line"),
                           .end_column = gim_json_int(edit, "end_column"),
                           .source_line = ""};
        json_array_append_new(listed,
                              gim_lsp_text_edit(server, &range, gim_json_string(edit, "text")));
    }
    return listed;
}

/* With a version, the editor refuses the edit if the user types while it is on its way. */
static json_t *make_workspace_edit(gim_lsp_server *server, const json_t *files, gim_error *err) {
    bool has_versions = gim_lsp_can(server, "workspace.workspaceEdit.documentChanges");
    g_autoptr(json_t) changes = has_versions ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        if (!check_text(server, file, err))
            return NULL;
        const char *path = gim_json_string(file, "file");
        const gim_lsp_document *document = gim_lsp_document_named(server, path);
        g_autofree char *uri = gim_lsp_uri(server, path);
        json_t *edits = list_edits(server, file);
        if (!has_versions) {
            json_object_set_new(changes, uri, edits);
            continue;
        }
        json_t *version = document ? json_integer(document->version) : json_null();
        json_array_append_new(changes, json_pack("{s{ss so} so}", "textDocument", "uri", uri,
                                                 "version", version, "edits", edits));
    }
    return json_pack("{sO}", has_versions ? "documentChanges" : "changes", changes);
}

static bool ask_editor(gim_lsp_server *server, const json_t *event, gim_error *err) {
    static int requests;
    if (!gim_lsp_can(server, "workspace.applyEdit"))
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "this editor takes no edits from a server");
    json_t *edit = make_workspace_edit(server, json_object_get(event, "files"), err);
    if (!edit)
        return false;
    requests++;
    g_autofree char *id = g_strdup_printf(ID_PREFIX "%d", requests);
    g_autofree char *label = g_strconcat("Keep ", gim_json_string(event, "message"), NULL);
    gim_lsp_send(json_pack("{ss ss s{ss so}}", "id", id, "method", "workspace/applyEdit", "params",
                           "label", label, "edit", edit));
    return true;
}

bool gim_lsp_preview_edit(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_error problem;
    if (!ask_editor(server, params, &problem))
        gim_lsp_show(GIM_LSP_WARNING, "Nothing was written: %s", problem.message);
    return true;
}

void gim_lsp_check_edit_answer(const json_t *answer) {
    const json_t *result = json_object_get(answer, "result");
    if (!g_str_has_prefix(gim_json_string(answer, "id"), ID_PREFIX) ||
        json_is_true(json_object_get(result, "applied")))
        return;
    const char *reason = result ? gim_json_string(result, "failureReason")
                                : gim_json_string(json_object_get(answer, "error"), "message");
    gim_lsp_show(GIM_LSP_WARNING, "The editor did not take the preview's edit. %s", reason);
}
