/* What could stand at a place in the code. */
#include "language/index.h"

enum { RANK_LOCAL, RANK_GLOBAL, RANK_PROVIDED, RANK_KEYWORD, RANK_LIBRARY };

/* An inner name hides an outer one, so the inner is offered first. */
static bool is_new(const gim_completer *c, const char *name) {
    return !g_hash_table_contains(c->names, name);
}

static void offer(gim_completer *c, gim_completion item) {
    g_hash_table_add(c->names, (char *)item.info.name);
    g_array_append_val(c->items, item);
}

static void offer_plain(gim_completer *c, gim_name_info info, int rank) {
    if (!is_new(c, info.name))
        return;
    info.name = gim_arena_text(c->arena, info.name);
    offer(c, (gim_completion){.info = info, .rank = rank});
}

void gim_offer_word(gim_completer *c, const char *name, gim_name_kind kind, const char *comment) {
    gim_name_info info = {.name = name, .kind = kind, .declaration = "", .comment = comment};
    offer_plain(c, info, RANK_KEYWORD);
}

static int rank_of_global(const gim_token *place) {
    return gim_token_is_host(place) ? RANK_PROVIDED : RANK_GLOBAL;
}

void gim_offer_macros(gim_completer *c) {
    const GPtrArray *macros = c->cursor.stage->unit->macros;
    for (guint i = macros->len; i > 0; i--) {
        const gim_macro *macro = macros->pdata[i - 1];
        const gim_token *name = macro->tokens;
        bool is_later = name->source == c->cursor.spelling->source && name->offset >= c->start;
        if (!is_later && is_new(c, name->text))
            offer(c, (gim_completion){.info = gim_describe_macro(macro, c->arena),
                                      .rank = rank_of_global(name)});
    }
}

static void offer_symbols(gim_completer *c) {
    const gim_analysis *analysis = c->cursor.stage->analysis;
    int position = gim_stage_position(c->cursor.stage, c->cursor.spelling->source, c->start);
    for (guint i = analysis->symbols->len; i > 0; i--) {
        const gim_symbol *symbol = analysis->symbols->pdata[i - 1];
        if (!gim_is_in_scope(analysis, symbol, position) || !is_new(c, symbol->name))
            continue;
        const gim_token *place = gim_symbol_place(analysis, symbol);
        offer(c, (gim_completion){.info = gim_describe_symbol(analysis, symbol, c->arena),
                                  .rank = symbol->is_global ? rank_of_global(place) : RANK_LOCAL});
    }
}

static void offer_language(gim_completer *c) {
    for (const gim_builtin *builtin = GIM_BUILTINS; builtin->name; builtin++)
        offer_plain(c, gim_describe_builtin(builtin), RANK_PROVIDED);
    for (const char *const *name = GIM_TYPE_NAMES; *name; name++)
        gim_offer_word(c, *name, GIM_NAME_TYPE, "");
    for (const char *const *name = GIM_KEYWORDS; *name; name++)
        gim_offer_word(c, *name, GIM_NAME_KEYWORD, "");
}

static void offer_library(gim_completer *c) {
    const gim_analysis *library = gim_library_analysis();
    gim_range place = gim_arena_range(c->arena, gim_include_place(c->cursor.spelling->source));
    GIM_EACH_POINTER (gim_symbol, symbol, library->symbols) {
        const gim_source *file = gim_symbol_place(library, symbol)->source;
        if (!symbol->is_global || file->kind != GIM_SOURCE_LIBRARY || !is_new(c, symbol->name))
            continue;
        gim_fix include = {
            .title = gim_arena_text(c->arena, file->path),
            .range = place,
            .text = gim_arena_take(c->arena, g_strdup_printf("#include %s\n", file->path))};
        offer(c, (gim_completion){.info = gim_describe_symbol(library, symbol, c->arena),
                                  .rank = RANK_LIBRARY,
                                  .include = gim_arena_copy(c->arena, &include, sizeof include)});
    }
}

static void offer_swizzle(gim_completer *c, gim_glsl_type type, const char *name, int rank) {
    type.rows = (int)strlen(name);
    const char *declaration = gim_arena_take(c->arena, gim_glsl_type_name(type));
    gim_name_info info = {
        .name = name, .kind = GIM_NAME_MEMBER, .declaration = declaration, .comment = ""};
    offer_plain(c, info, rank);
}

/* Offers each component, each run of them in order, and each way to add one to what is typed. */
static void offer_swizzles(gim_completer *c, gim_glsl_type type) {
    static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
    const char *text = c->cursor.spelling->source->text;
    g_autofree char *typed = g_strndup(text + c->start, c->cursor.offset - c->start);
    for (int set = 0; set < GIM_COUNT(SETS); set++) {
        g_autofree char *letters = g_strndup(SETS[set], type.rows);
        for (int first = 0; first < type.rows; first++) {
            for (int length = 1; first + length <= type.rows; length++) {
                g_autofree char *run = g_strndup(letters + first, length);
                offer_swizzle(c, type, run, set);
            }
        }
        size_t length = strlen(typed);
        if (!length || length > 4 || strspn(typed, letters) < length)
            continue;
        offer_swizzle(c, type, typed, set);
        for (const char *letter = letters; length < 4 && *letter; letter++) {
            g_autofree char *longer = g_strdup_printf("%s%c", typed, *letter);
            offer_swizzle(c, type, longer, set);
        }
    }
}

static void offer_members(gim_completer *c, int dot) {
    const gim_indexed_stage *stage = c->cursor.stage;
    gim_glsl_type type = gim_type_before_dot(stage, c->cursor.spelling, dot);
    if (type.dimensions) {
        gim_name_info length = {.name = "length",
                                .kind = GIM_NAME_FUNCTION,
                                .declaration = "int length()",
                                .comment = "The number of elements."};
        offer_plain(c, length, RANK_LOCAL);
    } else if (type.kind == GIM_TYPE_STRUCT) {
        GIM_EACH_POINTER (gim_symbol, member, type.structure->children)
            offer_plain(c, gim_describe_symbol(stage->analysis, member, c->arena), RANK_LOCAL);
    } else if (type.kind == GIM_TYPE_NUMERIC && type.columns == 1 && type.rows > 1) {
        offer_swizzles(c, type);
    }
}

static void complete_code(gim_completer *c) {
    const gim_spelling *spelling = c->cursor.spelling;
    int previous = c->cursor.before;
    const gim_token *token = previous < 0 ? NULL : &spelling->tokens[previous];
    if (token && c->cursor.offset <= gim_token_end(token)) {
        if (token->kind == GIM_TOKEN_NUMBER)
            return;
        if (token->kind == GIM_TOKEN_NAME) {
            c->start = token->offset;
            previous--;
        }
    }
    if (gim_spelling_is(spelling, previous, ".")) {
        offer_members(c, previous);
        return;
    }
    gim_offer_macros(c);
    offer_symbols(c);
    offer_language(c);
    offer_library(c);
}

gim_completion_list *gim_index_complete(gim_index *index, gim_position at) {
    gim_completion_list *list = gim_result_new(sizeof *list);
    list->range = (gim_range){.path = "", .source_line = ""};
    gim_cursor cursor;
    if (!gim_index_locate(index, at, &cursor))
        return list;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    gim_completer c = {.index = index,
                       .cursor = cursor,
                       .start = cursor.offset,
                       .arena = gim_result_arena(list),
                       .items = GIM_ARRAY(gim_completion),
                       .names = names};
    if (!gim_complete_directive(&c) && !gim_cursor_is_in_comment(&cursor))
        complete_code(&c);
    list->range = gim_span_range(cursor.spelling->source, c.start, cursor.offset, c.arena);
    list->items = gim_arena_take_array(c.arena, c.items, &list->count);
    return list;
}
