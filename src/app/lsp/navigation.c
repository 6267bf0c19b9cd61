/* Definitions, references and renaming. */
#include "base/file.h"
#include "lsp/places.h"

static void append_location(gim_lsp_server *server, json_t *locations, const gim_range *range) {
    json_t *location = gim_lsp_location(server, range);
    if (location)
        json_array_append_new(locations, location);
}

json_t *gim_lsp_definition(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_reference_list *list = gim_index_definitions(query.index, query.at);
    json_t *locations = json_array();
    for (size_t i = 0; i < list->count; i++)
        append_location(server, locations, &list->items[i].range);
    gim_result_free(list);
    return locations;
}

json_t *gim_lsp_highlights(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_reference_list *list = gim_index_references(query.index, query.at);
    json_t *highlights = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const gim_range *range = &list->items[i].range;
        if (gim_lsp_document_named(server, range->path) == query.document)
            json_array_append_new(highlights,
                                  json_pack("{so}", "range", gim_lsp_range(server, range)));
    }
    gim_result_free(list);
    return highlights;
}

/* The places that name one thing, in every shader that has any of them. */
typedef struct {
    gim_lsp_server *server;
    const char *new_name; /* NULL unless they are to be changed */
    GPtrArray *lists;     /* gim_reference_list */
    GPtrArray *found;     /* gim_reference, in those */
    GHashTable *seen;     /* each place, by itself and with each index that gave it */
    GHashTable *shaders;  /* a path to those that it is part of */
} search;

static void clear_search(search *s) {
    if (!s->lists)
        return;
    g_hash_table_unref(s->shaders);
    g_hash_table_unref(s->seen);
    g_ptr_array_unref(s->found);
    g_ptr_array_unref(s->lists);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(search, clear_search)

static char *resolve(const char *path) {
    return gim_is_library_name(path) ? g_strdup(path) : gim_file_resolve(path);
}

/* Says whether it is new. `index` may be NULL. */
static bool note_place(search *s, const gim_index *index, const gim_range *range) {
    g_autofree char *path = resolve(range->path);
    return g_hash_table_add(s->seen, g_strdup_printf("%p %d %d %s", (const void *)index,
                                                     range->line, range->column, path));
}

static bool ask(search *s, gim_index *index, gim_position at, gim_error *err) {
    gim_reference_list *list = s->new_name ? gim_index_rename(index, at, s->new_name, err)
                                           : gim_index_references(index, at);
    if (!list)
        return false;
    g_ptr_array_add(s->lists, list);
    for (size_t i = 0; i < list->count; i++) {
        note_place(s, index, &list->items[i].range);
        if (note_place(s, NULL, &list->items[i].range))
            g_ptr_array_add(s->found, (void *)&list->items[i]);
    }
    return true;
}

/* Asks each shader that has the place and has not given it. One may leave the name undeclared, as
 * with a macro that the file only tests for. */
static bool ask_other_shaders(search *s, const gim_range *range, gim_error *err) {
    g_autofree char *path = resolve(range->path);
    if (!g_hash_table_contains(s->shaders, path))
        g_hash_table_insert(s->shaders, g_strdup(path), gim_lsp_shaders_for(s->server, path));
    const GPtrArray *shaders = g_hash_table_lookup(s->shaders, path);
    gim_position at = {.path = path, .line = range->line, .column = range->column};
    GIM_EACH_POINTER (gim_lsp_shader, shader, shaders) {
        if (!note_place(s, shader->index, range))
            continue;
        if (!ask(s, shader->index, at, err) && err->code != GIM_CODE_UNKNOWN_NAME)
            return false;
    }
    return true;
}

static void free_array(void *array) {
    g_ptr_array_unref(array);
}

static bool search_everywhere(search *s, const json_t *params, gim_error *err) {
    /* Not every editor says when a closed file changes, and an edit there must be exact. */
    gim_lsp_files_changed(s->server, params, err);
    gim_lsp_query query;
    if (!gim_lsp_read_query(s->server, params, &query, err))
        return false;
    s->lists = g_ptr_array_new_with_free_func(gim_result_free);
    s->found = g_ptr_array_new();
    s->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    s->shaders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array);
    if (!ask(s, query.index, query.at, err))
        return false;
    for (guint i = 0; i < s->found->len; i++) {
        const gim_reference *reference = s->found->pdata[i];
        if (!ask_other_shaders(s, &reference->range, err))
            return false;
    }
    if (gim_lsp_workspace_is_partial(s->server->workspace))
        gim_lsp_show(GIM_LSP_WARNING, "There are too many files to search them all, so other "
                                      "shaders that use this name may have been missed.");
    return true;
}

json_t *gim_lsp_references(gim_lsp_server *server, const json_t *params, gim_error *err) {
    g_auto(search) s = {.server = server};
    if (!search_everywhere(&s, params, err))
        return NULL;
    const json_t *context = json_object_get(params, "context");
    bool omits_declarations = json_is_false(json_object_get(context, "includeDeclaration"));
    json_t *locations = json_array();
    GIM_EACH_POINTER (gim_reference, reference, s.found)
        if (!reference->is_declaration || !omits_declarations)
            append_location(server, locations, &reference->range);
    return locations;
}

static bool holds(const gim_range *range, gim_position at) {
    return range->line == at.line && range->column <= at.column && at.column <= range->end_column;
}

json_t *gim_lsp_prepare_rename(gim_lsp_server *server, const json_t *params, gim_error *err) {
    gim_lsp_query query;
    if (!gim_lsp_read_query(server, params, &query, err))
        return NULL;
    gim_reference_list *list = gim_index_rename(query.index, query.at, NULL, err);
    if (!list)
        return NULL;
    const gim_range *here = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const gim_range *range = &list->items[i].range;
        if (holds(range, query.at) && gim_lsp_document_named(server, range->path) == query.document)
            here = range;
    }
    json_t *result = here ? gim_lsp_range(server, here) : json_null();
    gim_result_free(list);
    return result;
}

json_t *gim_lsp_rename(gim_lsp_server *server, const json_t *params, gim_error *err) {
    g_auto(search) s = {.server = server, .new_name = gim_json_string(params, "newName")};
    if (!search_everywhere(&s, params, err))
        return NULL;
    json_t *changes = json_object();
    GIM_EACH_POINTER (gim_reference, reference, s.found)
        gim_lsp_add_change(server, changes, &reference->range, s.new_name);
    return json_pack("{so}", "changes", changes);
}
