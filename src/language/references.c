/* Definitions, references and renaming. */
#include "language/index.h"
#include "project/host_uniforms.h"

static int compare_places(const void *a, const void *b) {
    const gim_token *first = ((const gim_occurrence *)a)->at;
    const gim_token *second = ((const gim_occurrence *)b)->at;
    if (first->source != second->source)
        return strcmp(first->source->path, second->source->path);
    return first->offset - second->offset;
}

/* Sorts the occurrences, and lists each place once. */
static gim_reference_list *list_places(GArray *occurrences) {
    gim_reference_list *list = gim_result_new(sizeof *list);
    gim_arena *arena = gim_result_arena(list);
    GArray *items = GIM_ARRAY(gim_reference);
    g_array_sort(occurrences, compare_places);
    const gim_token *last = NULL;
    GIM_EACH (gim_occurrence, each, occurrences) {
        if (last && gim_is_same_place(last, each->at))
            continue;
        last = each->at;
        gim_reference item = {.range = gim_token_range(each->at, arena),
                              .is_declaration = each->is_declaration};
        g_array_append_val(items, item);
    }
    list->items = gim_arena_take_array(arena, items, &list->count);
    return list;
}

static GArray *find_related(gim_index *index, gim_position at) {
    gim_cursor cursor;
    if (!gim_index_locate(index, at, &cursor))
        return GIM_ARRAY(gim_occurrence);
    return gim_find_related(index, &cursor);
}

gim_reference_list *gim_index_references(gim_index *index, gim_position at) {
    g_autoptr(GArray) related = find_related(index, at);
    return list_places(related);
}

static gim_reference_list *list_file(const char *path) {
    gim_reference_list *list = gim_result_new(sizeof *list);
    gim_arena *arena = gim_result_arena(list);
    gim_reference start = {.range = {.path = gim_arena_text(arena, path),
                                     .line = 1,
                                     .column = 1,
                                     .end_line = 1,
                                     .end_column = 1,
                                     .source_line = ""},
                           .is_declaration = true};
    list->items = gim_arena_copy(arena, &start, sizeof start);
    list->count = 1;
    return list;
}

static const gim_token *find_definition(const gim_occurrence *name) {
    const gim_analysis *analysis = name->stage->analysis;
    switch (name->meaning) {
    case GIM_MEANS_SYMBOL:
        return gim_symbol_place(analysis, gim_symbol_definition(analysis, name->symbol));
    case GIM_MEANS_MACRO: return name->macro ? name->macro->tokens : NULL;
    case GIM_MEANS_MACRO_PARAMETER: return name->parameter;
    default: break;
    }
    if (name->follows_dot || gim_builtin_find(name->at->text))
        return NULL;
    /* It may be declared further down, or in a file of the library that is not included. */
    if (!gim_global_named(analysis, name->at->text))
        analysis = gim_library_analysis();
    const gim_symbol *global = gim_global_named(analysis, name->at->text);
    return global ? gim_symbol_place(analysis, global) : NULL;
}

gim_reference_list *gim_index_definitions(gim_index *index, gim_position at) {
    g_autoptr(GArray) found = GIM_ARRAY(gim_occurrence);
    gim_cursor cursor;
    if (!gim_index_locate(index, at, &cursor))
        return list_places(found);
    const char *file = gim_directive_file(index, &cursor);
    if (file)
        return list_file(file);
    gim_occurrence name;
    if (gim_find_meaning(index, &cursor, &name)) {
        gim_occurrence definition = {.at = find_definition(&name), .is_declaration = true};
        if (definition.at && !gim_token_is_host(definition.at))
            g_array_append_val(found, definition);
    }
    return list_places(found);
}

#define REFUSE(err, ...) gim_fail(err, GIM_CODE_ARGUMENT, __VA_ARGS__)

/* Whether the host calls or feeds what has this name. */
static bool has_meaning_to_host(const char *name, const gim_occurrence *occurrence) {
    if (gim_one_of(name, "main mainImage mainSound mainCubemap mainVR"))
        return occurrence->meaning == GIM_MEANS_MACRO ||
               (occurrence->symbol && occurrence->symbol->is_global);
    bool is_uniform = occurrence->symbol && (occurrence->symbol->qualifiers & GIM_UNIFORM);
    return is_uniform && gim_host_uniform_find(name);
}

static bool is_written_out(const gim_token *token, const char *name) {
    int length = (int)strlen(name);
    return gim_token_end(token) == token->offset + length &&
           strncmp(token->source->text + token->offset, name, length) == 0;
}

static bool check_can_change(const GArray *related, gim_error *err) {
    if (!related->len)
        return REFUSE(err, "there is no name here");
    const char *name = g_array_index(related, gim_occurrence, 0).at->text;
    bool is_declared = false;
    GIM_EACH (gim_occurrence, each, related) {
        is_declared |= each->is_declaration;
        if (each->at->source->kind != GIM_SOURCE_FILE)
            return REFUSE(err, "'%s' is named in %s, which cannot be changed", name,
                          each->at->source->path);
        if (has_meaning_to_host(name, each))
            return REFUSE(err, "gimbal looks for '%s' by that name", name);
        if (!is_written_out(each->at, name))
            return REFUSE(err, "'%s' is put together by ## or \\ on line %d", name,
                          gim_token_line(each->at));
    }
    if (!is_declared)
        return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "'%s' is not declared in this shader's files",
                        name);
    GIM_EACH (gim_occurrence, each, related)
        if (each->meaning == GIM_MEANS_OTHER)
            return REFUSE(err, "on line %d, '%s' also means something that is not declared here",
                          gim_token_line(each->at), name);
    return true;
}

static bool check_spelling(const char *name, gim_error *err) {
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        return REFUSE(err, "'%s' is not a valid name", name);
    if (g_strv_contains(GIM_KEYWORDS, name) || g_strv_contains(GIM_TYPE_NAMES, name) ||
        g_str_has_prefix(name, "gl_"))
        return REFUSE(err, "GLSL reserves the name '%s'", name);
    return true;
}

static bool is_within(const gim_symbol *inner, const gim_symbol *outer) {
    return inner->scope_start > outer->scope_start && inner->scope_end < outer->scope_end;
}

/* Whether `own`, given the name of `other`, would hide it, be hidden by it or be declared twice. */
static bool symbols_clash(const gim_occurrence *own, const gim_occurrence *other) {
    const gim_analysis *analysis = own->stage->analysis;
    const gim_symbol *mine = own->symbol;
    const gim_symbol *theirs = other->symbol;
    if (mine->kind == GIM_MEMBER)
        return theirs && theirs->kind == GIM_MEMBER && theirs->parent == mine->parent;
    if (other->follows_dot || (theirs && theirs->kind == GIM_MEMBER))
        return false;
    if (theirs && theirs->is_global == mine->is_global && theirs->scope_end == mine->scope_end)
        return true;
    bool is_inner = theirs && !theirs->is_global && (mine->is_global || is_within(theirs, mine));
    if (is_inner)
        return gim_is_in_scope(analysis, theirs, own->position);
    return gim_is_in_scope(analysis, mine, other->position);
}

static bool is_in_same_directive(gim_index *index, const gim_token *parameter,
                                 const gim_token *other) {
    const gim_spelling *spelling = gim_index_spelling(index, parameter->source);
    int hash = gim_spelling_directive(spelling, (int)(parameter - spelling->tokens));
    for (int at = hash + 1; at < spelling->count && !spelling->tokens[at].starts_line; at++)
        if (gim_is_same_place(&spelling->tokens[at], other))
            return true;
    return false;
}

static bool clashes(gim_index *index, const gim_occurrence *own, const gim_occurrence *other) {
    if (own->stage != other->stage)
        return false;
    if (own->meaning == GIM_MEANS_MACRO_PARAMETER)
        return is_in_same_directive(index, own->parameter, other->at);
    if (other->meaning == GIM_MEANS_MACRO_PARAMETER)
        return is_in_same_directive(index, other->parameter, own->at);
    if (own->meaning == GIM_MEANS_MACRO || other->meaning == GIM_MEANS_MACRO)
        return true;
    return symbols_clash(own, other);
}

static bool check_is_free(gim_index *index, const GArray *related, const char *name,
                          gim_error *err) {
    g_autoptr(GArray) others = gim_find_occurrences(index, name);
    GIM_EACH (gim_occurrence, own, related) {
        if (has_meaning_to_host(name, own))
            return REFUSE(err, "gimbal gives '%s' a meaning of its own", name);
        GIM_EACH (gim_occurrence, other, others)
            if (clashes(index, own, other))
                return REFUSE(err, "'%s' already means something else on line %d of %s", name,
                              gim_token_line(other->at), other->at->source->path);
        if (gim_macro_near(own->stage->unit, name, own->at) && !own->parameter)
            return REFUSE(err, "'%s' is a macro", name);
    }
    return true;
}

gim_reference_list *gim_index_rename(gim_index *index, gim_position at, const char *new_name,
                                     gim_error *err) {
    g_autoptr(GArray) related = find_related(index, at);
    if (!check_can_change(related, err))
        return NULL;
    if (new_name && !gim_token_is(g_array_index(related, gim_occurrence, 0).at, new_name)) {
        if (!check_spelling(new_name, err) || !check_is_free(index, related, new_name, err))
            return NULL;
    }
    return list_places(related);
}
