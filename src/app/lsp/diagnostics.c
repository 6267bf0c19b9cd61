/* Publishing diagnostics, and offering their fixes. */
#include "lsp/places.h"
#include "lsp/preview.h"
#include "lsp/show.h"

static int severity_number(gim_severity severity) {
    switch (severity) {
    case GIM_SEVERITY_ERROR: return GIM_LSP_ERROR;
    case GIM_SEVERITY_WARNING: return GIM_LSP_WARNING;
    default: return GIM_LSP_INFO;
    }
}

static const gim_shader *checked(gim_lsp_shader *shader) {
    if (!shader->is_checked)
        gim_shader_check_source(shader->shader, NULL);
    shader->is_checked = true;
    return shader->shader;
}

/* A remark that the editor cannot show at its own place becomes a line of the message. */
static void add_remark(gim_lsp_server *server, const gim_remark *remark, GString *message,
                       json_t *related) {
    bool can_relate = gim_lsp_can(server, "textDocument.publishDiagnostics.relatedInformation");
    json_t *location =
        can_relate && remark->range.line ? gim_lsp_location(server, &remark->range) : NULL;
    if (location) {
        json_array_append_new(related, json_pack("{so so}", "location", location, "message",
                                                 gim_json_text(remark->message)));
        return;
    }
    g_string_append_printf(message, "\n%s", remark->message);
    if (remark->range.line) {
        g_autofree char *file = g_path_get_basename(remark->range.path);
        const char *shown = *remark->range.path == '<' ? remark->range.path : file;
        g_string_append_printf(message, " (%s:%d)", shown, remark->range.line);
    }
}

/* `elsewhere` is NULL, or the place in another file to show it at. */
static json_t *describe(gim_lsp_server *server, const gim_diagnostic *diagnostic,
                        const gim_range *elsewhere) {
    g_autoptr(GString) message = g_string_new(diagnostic->message);
    g_autoptr(json_t) related = json_array();
    if (elsewhere && diagnostic->range.line)
        add_remark(server, &(gim_remark){.message = "it is here", .range = diagnostic->range},
                   message, related);
    for (size_t i = 0; i < diagnostic->remark_count; i++)
        add_remark(server, &diagnostic->remarks[i], message, related);
    json_t *item =
        json_pack("{so si ss ss so}", "range",
                  gim_lsp_range(server, elsewhere ? elsewhere : &diagnostic->range), "severity",
                  severity_number(diagnostic->severity), "code", gim_code_name(diagnostic->code),
                  "source", "gimbal", "message", gim_json_text(message->str));
    if (json_array_size(related))
        json_object_set(item, "relatedInformation", related);
    return item;
}

static bool is_same_problem(const json_t *a, const json_t *b) {
    return json_equal(json_object_get(a, "range"), json_object_get(b, "range")) &&
           json_equal(json_object_get(a, "message"), json_object_get(b, "message"));
}

/* Takes the item. Shaders share files, so it may be there already. */
static void add_item(json_t *files, const char *uri, json_t *item) {
    if (!json_object_get(files, uri))
        json_object_set_new(files, uri, json_pack("{ss s[]}", "uri", uri, "diagnostics"));
    json_t *items = json_object_get(json_object_get(files, uri), "diagnostics");
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (is_same_problem(json_array_get(items, i), item)) {
            json_decref(item);
            return;
        }
    }
    json_array_append_new(items, item);
}

/* The first remark in an open document, such as the #include that led to a closed one, or NULL. */
static const gim_range *find_open_remark(const gim_lsp_server *server,
                                         const gim_diagnostic *diagnostic) {
    for (size_t i = 0; i < diagnostic->remark_count; i++) {
        const gim_range *range = &diagnostic->remarks[i].range;
        if (range->line && !gim_is_library_name(range->path) &&
            gim_lsp_document_named(server, range->path))
            return range;
    }
    return NULL;
}

/* Many editors show nothing for a closed file, so an error there is also shown in an open one. */
static void add_diagnostic(gim_lsp_server *server, json_t *files, const gim_lsp_shader *shader,
                           const gim_diagnostic *diagnostic) {
    const char *path = diagnostic->range.path;
    g_autofree char *uri = gim_is_library_name(path) ? NULL : gim_lsp_uri(server, path);
    if (uri)
        add_item(files, uri, describe(server, diagnostic, NULL));
    if (uri && (diagnostic->severity != GIM_SEVERITY_ERROR || gim_lsp_document_named(server, path)))
        return;
    const gim_range start = {.path = shader->path, .source_line = ""};
    const gim_range *place = find_open_remark(server, diagnostic);
    if (!place && uri && !gim_lsp_document_at(server, shader->path))
        return;
    if (!place)
        place = &start;
    g_autofree char *other = gim_lsp_uri(server, place->path);
    if (other)
        add_item(files, other, describe(server, diagnostic, place));
}

/* The parameters of a notification for each file, by URI. */
static json_t *collect(gim_lsp_server *server) {
    json_t *files = json_object();
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents)
        json_object_set_new(files, document->uri,
                            json_pack("{ss si s[]}", "uri", document->uri, "version",
                                      document->version, "diagnostics"));
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents) {
        if (gim_is_library_name(document->name))
            continue;
        gim_lsp_shader *shader = gim_lsp_shader_for(server, document->path);
        if (!g_hash_table_add(done, shader))
            continue;
        for (size_t i = 0; gim_shader_diagnostic(checked(shader), i); i++)
            add_diagnostic(server, files, shader, gim_shader_diagnostic(shader->shader, i));
    }
    return files;
}

static gboolean clear_if_absent(void *uri, void *params, void *files) {
    if (json_object_get(files, uri))
        return false;
    gim_lsp_notify("textDocument/publishDiagnostics",
                   json_pack("{ss s[]}", "uri", (const char *)uri, "diagnostics"));
    return true;
}

void gim_lsp_publish_diagnostics(gim_lsp_server *server) {
    g_autoptr(json_t) files = collect(server);
    g_hash_table_foreach_remove(server->published, clear_if_absent, files);
    const char *uri;
    json_t *params;
    json_object_foreach (files, uri, params) {
        if (json_equal(g_hash_table_lookup(server->published, uri), params))
            continue;
        g_hash_table_insert(server->published, g_strdup(uri), json_incref(params));
        gim_lsp_notify("textDocument/publishDiagnostics", json_incref(params));
    }
}

/* Whether the editor asked for this kind of action, for one that it is part of, or for all. */
static bool is_wanted(const json_t *params, const char *kind) {
    const json_t *only = json_object_get(json_object_get(params, "context"), "only");
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *asked = json_string_value(json_array_get(only, i));
        if (!asked || !g_str_has_prefix(kind, asked))
            continue;
        char next = kind[strlen(asked)];
        if (next == '\0' || next == '.')
            return true;
    }
    return json_array_size(only) == 0;
}

static json_t *quick_fix(gim_lsp_server *server, const gim_diagnostic *diagnostic) {
    const gim_fix *fix = diagnostic->fix;
    json_t *changes = json_object();
    gim_lsp_add_change(server, changes, &fix->range, fix->text);
    return json_pack("{so ss sb s[o] s{so}}", "title", gim_json_text(fix->title), "kind",
                     "quickfix", "isPreferred", true, "diagnostics",
                     describe(server, diagnostic, NULL), "edit", "changes", changes);
}

/* A fix is offered anywhere on the lines of its problem. */
json_t *gim_lsp_code_actions(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return NULL;
    json_t *range = json_object_get(params, "range");
    gim_position start, end;
    if (!gim_lsp_read_position(server, document, json_object_get(range, "start"), &start, err) ||
        !gim_lsp_read_position(server, document, json_object_get(range, "end"), &end, err))
        return NULL;
    json_t *actions = json_array();
    const gim_shader *shader = checked(gim_lsp_shader_for(server, document->path));
    for (size_t i = 0; is_wanted(params, "quickfix") && gim_shader_diagnostic(shader, i); i++) {
        const gim_diagnostic *diagnostic = gim_shader_diagnostic(shader, i);
        const gim_range *place = &diagnostic->range;
        bool is_near = place->line <= end.line && MAX(place->line, place->end_line) >= start.line;
        if (diagnostic->fix && is_near && gim_lsp_document_named(server, place->path) == document)
            json_array_append_new(actions, quick_fix(server, diagnostic));
    }
    if (is_wanted(params, GIM_LSP_PREVIEW_KIND))
        json_array_append_new(actions, gim_lsp_preview_action(document));
    json_t *show =
        is_wanted(params, GIM_LSP_SHOW_KIND) ? gim_lsp_show_action(server, document, range) : NULL;
    if (show)
        json_array_append_new(actions, show);
    return actions;
}
