/* Completion, hover and signatures. */
#include "lsp/places.h"

enum { TRIGGERED_BY_CHARACTER = 2 };

/* The protocol's CompletionItemKind. */
static const int ITEM_KINDS[] = {
    [GIM_NAME_VARIABLE] = 6, [GIM_NAME_CONSTANT] = 21, [GIM_NAME_MEMBER] = 5,
    [GIM_NAME_FUNCTION] = 3, [GIM_NAME_STRUCT] = 22,   [GIM_NAME_MACRO] = 21,
    [GIM_NAME_TYPE] = 7,     [GIM_NAME_KEYWORD] = 14,  [GIM_NAME_VALUE] = 12,
    [GIM_NAME_FILE] = 17,    [GIM_NAME_FOLDER] = 19,
};

/* `path` leads to the editor's list of formats. One that states none gets Markdown. */
static bool takes_markdown(const gim_lsp_server *server, const char *path) {
    const json_t *formats = gim_lsp_capability(server, path);
    for (size_t i = 0; i < json_array_size(formats); i++)
        if (g_strcmp0(json_string_value(json_array_get(formats, i)), "markdown") == 0)
            return true;
    return json_array_size(formats) == 0;
}

static json_t *markup(bool is_markdown, const char *code, const char *comment) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (*code)
        g_string_append_printf(text, is_markdown ? "```glsl\n%s\n```" : "%s", code);
    if (*code && *comment)
        g_string_append(text, "\n\n");
    g_string_append(text, comment);
    return json_pack("{ss so}", "kind", is_markdown ? "markdown" : "plaintext", "value",
                     gim_json_text(text->str));
}

json_t *gim_lsp_hover(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_description *found = gim_index_describe(query.index, query.at);
    if (!found)
        return json_null();
    bool is_markdown = takes_markdown(server, "textDocument.hover.contentFormat");
    json_t *hover = json_pack("{so so}", "contents",
                              markup(is_markdown, found->info.declaration, found->info.comment),
                              "range", gim_lsp_range(server, &found->range));
    gim_result_free(found);
    return hover;
}

static json_t *completion_item(gim_lsp_server *server, const gim_completion *completion,
                               json_t *range, bool is_markdown) {
    const gim_name_info *info = &completion->info;
    g_autofree char *order = g_strdup_printf("%d%s", completion->rank, info->name);
    g_autofree char *text = g_strconcat(info->name, info->kind == GIM_NAME_FOLDER ? "/" : "", NULL);
    json_t *item =
        json_pack("{ss si ss s{sO ss}}", "label", info->name, "kind", ITEM_KINDS[info->kind],
                  "sortText", order, "textEdit", "range", range, "newText", text);
    size_t first_line = strcspn(info->declaration, "\n");
    if (first_line)
        json_object_set_new(item, "detail", json_stringn(info->declaration, first_line));
    const char *whole = info->declaration[first_line] ? info->declaration : "";
    if (*whole || *info->comment)
        json_object_set_new(item, "documentation", markup(is_markdown, whole, info->comment));
    const gim_fix *include = completion->include;
    if (include) {
        json_t *edit = gim_lsp_text_edit(server, &include->range, include->text);
        json_object_set_new(item, "additionalTextEdits", json_pack("[o]", edit));
        json_object_set_new(item, "labelDetails", json_pack("{ss}", "description", include->title));
    }
    return item;
}

/* The characters that start a path or an option are also operators, after which no list is wanted.
 * A list for code is known by its macros, of which some are always defined. */
static bool is_unwanted(const json_t *params, const gim_completion_list *list) {
    const json_t *context = json_object_get(params, "context");
    if (json_number_value(json_object_get(context, "triggerKind")) != TRIGGERED_BY_CHARACTER)
        return false;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].info.kind == GIM_NAME_MACRO)
            return true;
    return false;
}

json_t *gim_lsp_completion(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_completion_list *list = gim_index_complete(query.index, query.at);
    size_t count = is_unwanted(params, list) ? 0 : list->count;
    bool is_markdown =
        takes_markdown(server, "textDocument.completion.completionItem.documentationFormat");
    g_autoptr(json_t) range = gim_lsp_range(server, &list->range);
    json_t *items = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(items, completion_item(server, &list->items[i], range, is_markdown));
    /* Each letter of a swizzle leads to others. */
    bool is_incomplete = count && list->items->info.kind == GIM_NAME_MEMBER;
    gim_result_free(list);
    return json_pack("{sb so}", "isIncomplete", is_incomplete, "items", items);
}

/* Offsets, where the editor takes them, tell the "a" in "max(a, b)" from that in "max". They count
 * bytes here, since a signature is ASCII. */
static json_t *signature_item(const gim_lsp_server *server, const gim_signature *signature) {
    bool takes_offsets = gim_lsp_can(server, "textDocument.signatureHelp.signatureInformation."
                                             "parameterInformation.labelOffsetSupport");
    json_t *parameters = json_array();
    const char *at = strchr(signature->text, '(');
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const char *parameter = signature->parameters[i];
        int start = (int)(strstr(at, parameter) - signature->text);
        int end = start + (int)strlen(parameter);
        at = signature->text + end;
        json_t *label = takes_offsets ? json_pack("[ii]", start, end) : gim_json_text(parameter);
        json_array_append_new(parameters, json_pack("{so}", "label", label));
    }
    bool is_markdown = takes_markdown(
        server, "textDocument.signatureHelp.signatureInformation.documentationFormat");
    return json_pack("{so so so}", "label", gim_json_text(signature->text), "documentation",
                     markup(is_markdown, "", signature->comment), "parameters", parameters);
}

json_t *gim_lsp_signature_help(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_call *call = gim_index_call(query.index, query.at);
    if (!call)
        return json_null();
    json_t *signatures = json_array();
    for (size_t i = 0; i < call->count; i++)
        json_array_append_new(signatures, signature_item(server, &call->signatures[i]));
    json_t *help = json_pack("{so si si}", "signatures", signatures, "activeSignature",
                             (int)call->chosen, "activeParameter", (int)call->argument);
    gim_result_free(call);
    return help;
}
