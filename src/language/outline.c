/* What a file declares at its top level. */
#include "language/index.h"

typedef struct {
    const gim_source *source; /* the one that is asked about; NULL for all of the user's */
    gim_arena *arena;
    GArray *entries;
    GHashTable *seen; /* stages share files, so this has the name and address of each entry */
} outliner;

static bool is_wanted(const outliner *o, const gim_token *name) {
    bool is_there = o->source ? name->source == o->source : name->source->kind == GIM_SOURCE_FILE;
    if (!is_there)
        return false;
    const void *address = name->source->text + name->offset;
    return g_hash_table_add(o->seen, g_strdup_printf("%p %s", address, name->text));
}

/* Macros and includes can leave the first and last tokens anywhere. */
static gim_outline_entry make_entry(const outliner *o, const gim_token *first,
                                    const gim_token *name, const gim_token *last) {
    int start = first->source == name->source ? MIN(first->offset, name->offset) : name->offset;
    int end = gim_token_end(name);
    if (last->source == name->source && last->offset > name->offset)
        end = gim_token_end(last);
    return (gim_outline_entry){.range = gim_span_range(name->source, start, end, o->arena),
                               .name_range = gim_token_range(name, o->arena)};
}

static gim_outline_entry symbol_entry(const outliner *o, const gim_analysis *analysis,
                                      const gim_symbol *symbol) {
    int last = CLAMP(symbol->end, symbol->token + 1, (int)analysis->tokens->len) - 1;
    gim_outline_entry entry =
        make_entry(o, gim_analysis_token(analysis, symbol->first),
                   gim_analysis_token(analysis, symbol->token), gim_analysis_token(analysis, last));
    entry.info = gim_describe_symbol(analysis, symbol, o->arena);
    return entry;
}

static void add_symbol(const outliner *o, const gim_analysis *analysis, const gim_symbol *symbol) {
    gim_outline_entry entry = symbol_entry(o, analysis, symbol);
    if (symbol->kind == GIM_STRUCT) {
        const gim_source *source = gim_analysis_token(analysis, symbol->token)->source;
        GArray *members = GIM_ARRAY(gim_outline_entry);
        GIM_EACH_POINTER (gim_symbol, member, symbol->children) {
            gim_outline_entry each = symbol_entry(o, analysis, member);
            if (gim_analysis_token(analysis, member->token)->source == source)
                g_array_append_val(members, each);
        }
        entry.members = gim_arena_take_array(o->arena, members, &entry.member_count);
    }
    g_array_append_val(o->entries, entry);
}

static void add_stage(const outliner *o, const gim_indexed_stage *stage) {
    const gim_analysis *analysis = stage->analysis;
    GIM_EACH_POINTER (gim_symbol, symbol, analysis->symbols) {
        const gim_token *name = gim_analysis_token(analysis, symbol->token);
        if (symbol->is_global && name->kind == GIM_TOKEN_NAME && is_wanted(o, name))
            add_symbol(o, analysis, symbol);
    }
    GIM_EACH_POINTER (gim_macro, macro, stage->unit->macros) {
        const gim_token *name = macro->tokens;
        if (!is_wanted(o, name))
            continue;
        gim_outline_entry entry = make_entry(o, name, name, &macro->tokens[macro->count - 1]);
        entry.info = gim_describe_macro(macro, o->arena);
        g_array_append_val(o->entries, entry);
    }
}

static int compare_entries(const void *a, const void *b) {
    const gim_range *first = &((const gim_outline_entry *)a)->name_range;
    const gim_range *second = &((const gim_outline_entry *)b)->name_range;
    if (!gim_equal(first->path, second->path))
        return strcmp(first->path, second->path);
    return first->line != second->line ? first->line - second->line
                                       : first->column - second->column;
}

gim_outline_list *gim_index_outline(gim_index *index, const char *path) {
    gim_outline_list *list = gim_result_new(sizeof *list);
    const gim_source *source = path ? gim_index_source(index, path) : NULL;
    if (path && !source)
        return list;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    outliner o = {.source = source,
                  .arena = gim_result_arena(list),
                  .entries = GIM_ARRAY(gim_outline_entry),
                  .seen = seen};
    const GArray *stages = gim_index_stages(index);
    GIM_EACH (gim_indexed_stage, stage, stages)
        add_stage(&o, stage);
    g_array_sort(o.entries, compare_entries);
    list->items = gim_arena_take_array(o.arena, o.entries, &list->count);
    return list;
}
