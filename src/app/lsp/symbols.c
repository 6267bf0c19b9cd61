/* The outline of a document, and the search for a symbol. */
#include "lsp/places.h"

/* The protocol's SymbolKind. */
static int symbol_kind(gim_name_kind kind) {
    enum { FIELD = 8, FUNCTION = 12, VARIABLE = 13, CONSTANT = 14, STRUCT = 23 };
    switch (kind) {
    case GIM_NAME_MEMBER: return FIELD;
    case GIM_NAME_FUNCTION: return FUNCTION;
    case GIM_NAME_STRUCT: return STRUCT;
    case GIM_NAME_CONSTANT:
    case GIM_NAME_MACRO: return CONSTANT;
    default: return VARIABLE;
    }
}

static json_t *named_item(const gim_outline_entry *entry) {
    return json_pack("{so si}", "name", gim_json_text(entry->info.name), "kind",
                     symbol_kind(entry->info.kind));
}

static json_t *tree_item(gim_lsp_server *server, const gim_outline_entry *entry) {
    json_t *item = named_item(entry);
    json_object_set_new(item, "range", gim_lsp_range(server, &entry->range));
    json_object_set_new(item, "selectionRange", gim_lsp_range(server, &entry->name_range));
    if (entry->info.kind != GIM_NAME_STRUCT) {
        json_object_set_new(item, "detail", gim_json_text(entry->info.declaration));
        return item;
    }
    json_t *children = json_array();
    for (size_t i = 0; i < entry->member_count; i++)
        json_array_append_new(children, tree_item(server, &entry->members[i]));
    json_object_set_new(item, "children", children);
    return item;
}

static json_t *flat_item(gim_lsp_server *server, const gim_outline_entry *entry) {
    json_t *item = named_item(entry);
    json_object_set_new(item, "location", gim_lsp_location(server, &entry->range));
    return item;
}

json_t *gim_lsp_document_symbols(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return NULL;
    gim_outline_list *list =
        gim_index_outline(gim_lsp_shader_for(server, document->path)->index, document->name);
    bool takes_tree =
        gim_lsp_can(server, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
    json_t *items = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const gim_outline_entry *entry = &list->items[i];
        json_array_append_new(items,
                              takes_tree ? tree_item(server, entry) : flat_item(server, entry));
    }
    gim_result_free(list);
    return items;
}

/* Whether the name has the query's letters in order, in any case. */
static bool matches(const char *name, const char *query) {
    for (; *name && *query; name++)
        if (g_ascii_tolower(*name) == g_ascii_tolower(*query))
            query++;
    return !*query;
}

json_t *gim_lsp_workspace_symbols(gim_lsp_server *server, const json_t *params, gim_error *err) {
    json_t *items = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents) {
        gim_outline_list *list =
            gim_index_outline(gim_lsp_shader_for(server, document->path)->index, NULL);
        for (size_t i = 0; i < list->count; i++) {
            if (!matches(list->items[i].info.name, gim_json_string(params, "query")))
                continue;
            g_autoptr(json_t) item = flat_item(server, &list->items[i]);
            if (g_hash_table_add(seen, json_dumps(item, JSON_COMPACT)))
                json_array_append(items, item);
        }
        gim_result_free(list);
    }
    return items;
}
