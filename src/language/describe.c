/* Saying what a name is. */
#include "language/index.h"
#include "project/host_uniforms.h"

/* A longer value or body of a macro is cut short. */
enum { MAX_SHOWN_TOKENS = 60 };

static gim_name_kind kind_of(const gim_symbol *symbol) {
    switch (symbol->kind) {
    case GIM_FUNCTION: return GIM_NAME_FUNCTION;
    case GIM_STRUCT: return GIM_NAME_STRUCT;
    case GIM_MEMBER: return GIM_NAME_MEMBER;
    default: return symbol->qualifiers & GIM_CONST ? GIM_NAME_CONSTANT : GIM_NAME_VARIABLE;
    }
}

static void append_tokens(GString *text, const gim_token *tokens, int count) {
    g_autofree char *shown = gim_tokens_text(tokens, MIN(count, MAX_SHOWN_TOKENS));
    g_string_append_printf(text, " %s%s", shown, count > MAX_SHOWN_TOKENS ? " ..." : "");
}

/* Appends "= value", if that follows the variable's name. */
static void append_value(GString *text, const gim_analysis *analysis, const gim_symbol *symbol) {
    int first = symbol->token + 1;
    int count = (int)analysis->tokens->len;
    if (first >= count || !gim_token_is(gim_analysis_token(analysis, first), "="))
        return;
    int end = first;
    for (int depth = 0; end < count && end - first <= MAX_SHOWN_TOKENS; end++) {
        char character = gim_analysis_token(analysis, end)->text[0];
        depth += (strchr("([{", character) != NULL) - (strchr(")]}", character) != NULL);
        if (depth < 0 || character == ';' || (character == ',' && depth == 0))
            break;
    }
    append_tokens(text, gim_analysis_token(analysis, first), end - first);
}

static char *declaration_of(const gim_analysis *analysis, const gim_symbol *symbol) {
    GString *text = g_string_new(NULL);
    if (symbol->kind == GIM_STRUCT) {
        g_string_printf(text, "struct %s {\n", symbol->name);
        GIM_EACH_POINTER (gim_symbol, member, symbol->children) {
            g_autofree char *signature = gim_symbol_signature(member);
            g_string_append_printf(text, "    %s;\n", signature);
        }
        g_string_append_c(text, '}');
        return g_string_free(text, false);
    }
    g_autofree char *signature = gim_symbol_signature(symbol);
    g_string_append(text, signature);
    if (symbol->kind == GIM_VARIABLE && (symbol->qualifiers & (GIM_CONST | GIM_UNIFORM)))
        append_value(text, analysis, symbol);
    return g_string_free(text, false);
}

static char *own_comment(const gim_analysis *analysis, const gim_symbol *symbol) {
    const gim_token *first = gim_analysis_token(analysis, symbol->first);
    const gim_token *name = gim_analysis_token(analysis, symbol->token);
    if (first->source != name->source)
        return g_strdup("");
    /* The code that an #iUniform stands for starts at its name, just after the '#'. */
    bool follows_hash = first->offset > 0 && first->source->text[first->offset - 1] == '#';
    return gim_comment_for(name->source, first->offset - follows_hash, name->offset);
}

static char *host_comment(const gim_analysis *analysis, const gim_symbol *symbol) {
    const gim_host_uniform *uniform = gim_pass_host_uniform(analysis->pass, symbol->name);
    if (uniform)
        return g_strconcat(uniform->info.meaning, ".", NULL);
    if (symbol->type.kind == GIM_TYPE_SAMPLER)
        return g_strdup_printf("The input that #%s names.", symbol->name);
    return g_strdup("Declared by gimbal.");
}

/* A function's comment may be at its prototype or at its body. */
static char *comment_of(const gim_analysis *analysis, const gim_symbol *symbol) {
    const gim_symbol *definition = gim_symbol_definition(analysis, symbol);
    if (gim_token_is_host(gim_symbol_place(analysis, definition)))
        return host_comment(analysis, symbol);
    char *comment = own_comment(analysis, definition);
    if (*comment)
        return comment;
    if (symbol->prototype && symbol->prototype != definition) {
        g_free(comment);
        return own_comment(analysis, symbol->prototype);
    }
    if ((symbol->qualifiers & GIM_UNIFORM) && gim_pass_host_uniform(analysis->pass, symbol->name)) {
        g_free(comment);
        return host_comment(analysis, symbol);
    }
    return comment;
}

gim_name_info gim_describe_symbol(const gim_analysis *analysis, const gim_symbol *symbol,
                                  gim_arena *arena) {
    return (gim_name_info){.name = gim_arena_text(arena, symbol->name),
                           .kind = kind_of(symbol),
                           .declaration = gim_arena_take(arena, declaration_of(analysis, symbol)),
                           .comment = gim_arena_take(arena, comment_of(analysis, symbol))};
}

char *gim_macro_head(const gim_macro *macro) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < macro->body; i++) {
        g_string_append(text, macro->tokens[i].text);
        if (gim_token_is(&macro->tokens[i], ","))
            g_string_append_c(text, ' ');
    }
    return g_string_free(text, false);
}

static char *macro_comment(const gim_token *name) {
    if (gim_token_is_host(name))
        return g_strdup("Defined by gimbal, or by -D.");
    int hash = name->offset;
    while (hash > 0 && name->source->text[hash] != '#')
        hash--;
    return gim_comment_for(name->source, hash, name->offset);
}

gim_name_info gim_describe_macro(const gim_macro *macro, gim_arena *arena) {
    g_autofree char *head = gim_macro_head(macro);
    GString *text = g_string_new("#define ");
    g_string_append(text, head);
    if (macro->count > macro->body)
        append_tokens(text, macro->tokens + macro->body, macro->count - macro->body);
    return (gim_name_info){.name = gim_arena_text(arena, macro->tokens->text),
                           .kind = GIM_NAME_MACRO,
                           .declaration = gim_arena_take(arena, g_string_free(text, false)),
                           .comment = gim_arena_take(arena, macro_comment(macro->tokens))};
}

gim_name_info gim_describe_builtin(const gim_builtin *builtin) {
    return (gim_name_info){.name = builtin->name,
                           .kind = builtin->is_variable ? GIM_NAME_VARIABLE : GIM_NAME_FUNCTION,
                           .declaration = builtin->signatures,
                           .comment = builtin->summary};
}

static gim_name_info plain_info(const char *name, gim_name_kind kind, char *declaration,
                                const char *comment, gim_arena *arena) {
    return (gim_name_info){.name = gim_arena_text(arena, name),
                           .kind = kind,
                           .declaration = gim_arena_take(arena, declaration),
                           .comment = comment};
}

/* The name is NULL if nothing is known of it. */
static gim_name_info describe_other(const gim_occurrence *found, gim_arena *arena) {
    const char *name = found->at->text;
    if (found->follows_dot) {
        gim_glsl_type type = {0};
        if (found->is_parsed)
            type = found->stage->analysis->types[found->position];
        if (type.kind == GIM_TYPE_UNKNOWN)
            return (gim_name_info){0};
        g_autofree char *type_name = gim_glsl_type_name(type);
        return plain_info(name, GIM_NAME_MEMBER, g_strconcat(type_name, " ", name, NULL), "",
                          arena);
    }
    const gim_builtin *builtin = gim_builtin_find(name);
    if (builtin)
        return gim_describe_builtin(builtin);
    const gim_symbol *in_library = gim_global_named(gim_library_analysis(), name);
    if (in_library)
        return gim_describe_symbol(gim_library_analysis(), in_library, arena);
    return (gim_name_info){0};
}

static gim_name_info describe_name(gim_index *index, const gim_cursor *cursor, gim_arena *arena) {
    const char *name = gim_cursor_name(cursor)->text;
    const char *help = gim_directive_help(cursor);
    if (help)
        return plain_info(name, GIM_NAME_KEYWORD, g_strdup(""), help, arena);
    gim_occurrence found;
    if (!gim_find_meaning(index, cursor, &found))
        return (gim_name_info){0};
    switch (found.meaning) {
    case GIM_MEANS_SYMBOL: return gim_describe_symbol(found.stage->analysis, found.symbol, arena);
    case GIM_MEANS_MACRO:
        return found.macro ? gim_describe_macro(found.macro, arena) : (gim_name_info){0};
    case GIM_MEANS_MACRO_PARAMETER:
        return plain_info(name, GIM_NAME_VARIABLE, g_strdup(name), "A parameter of the macro.",
                          arena);
    default: return describe_other(&found, arena);
    }
}

gim_description *gim_index_describe(gim_index *index, gim_position at) {
    gim_cursor cursor;
    if (!gim_index_locate(index, at, &cursor) || !gim_cursor_name(&cursor))
        return NULL;
    gim_description *description = gim_result_new(sizeof *description);
    gim_arena *arena = gim_result_arena(description);
    description->info = describe_name(index, &cursor, arena);
    description->range = gim_token_range(gim_cursor_name(&cursor), arena);
    if (description->info.name)
        return description;
    gim_result_free(description);
    return NULL;
}
