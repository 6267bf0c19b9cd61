/* The call around a place, and the signatures that it could have. */
#include "language/index.h"

typedef struct {
    gim_call *call;
    gim_arena *arena;
    GArray *signatures; /* gim_signature */
    bool has_chosen;
} collector;

/* `text` is like "T name(A a, B b)". */
static void add_signature(collector *c, const char *text, const char *comment) {
    const char *open = strchr(text, '(');
    if (!open)
        return;
    g_autofree char *list = g_strndup(open + 1, strcspn(open + 1, ")"));
    g_auto(GStrv) parts = g_strsplit(list, ",", -1);
    GArray *parameters = GIM_ARRAY(const char *);
    for (char **part = parts; *part; part++) {
        const char *parameter = gim_arena_text(c->arena, g_strstrip(*part));
        g_array_append_val(parameters, parameter);
    }
    gim_signature signature = {.text = gim_arena_text(c->arena, text), .comment = comment};
    signature.parameters = gim_arena_take_array(c->arena, parameters, &signature.parameter_count);
    g_array_append_val(c->signatures, signature);
}

static char *constructor_of(const gim_symbol *structure) {
    GString *text = g_string_new(structure->name);
    g_string_append_c(text, '(');
    for (guint i = 0; i < structure->children->len; i++) {
        g_autofree char *member = gim_symbol_signature(structure->children->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? ", " : "", member);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

/* `meant` is the overload that the analysis found to fit, or NULL. */
static void add_declared(collector *c, const gim_analysis *analysis, const char *name,
                         const gim_symbol *meant) {
    GIM_EACH_POINTER (gim_symbol, symbol, analysis->symbols) {
        bool is_first = symbol->kind == GIM_FUNCTION && symbol->prototype == symbol;
        if ((!is_first && symbol->kind != GIM_STRUCT) || !gim_equal(symbol->name, name))
            continue;
        if (meant && meant->prototype == symbol && c->call->argument < symbol->children->len) {
            c->call->chosen = c->signatures->len;
            c->has_chosen = true;
        }
        gim_name_info info =
            gim_describe_symbol(analysis, gim_symbol_definition(analysis, symbol), c->arena);
        g_autofree char *constructor = is_first ? NULL : constructor_of(symbol);
        add_signature(c, is_first ? info.declaration : constructor, info.comment);
    }
}

static void add_builtin(collector *c, const char *name) {
    const gim_builtin *builtin = gim_builtin_find(name);
    if (!builtin || builtin->is_variable)
        return;
    g_auto(GStrv) lines = g_strsplit(builtin->signatures, "\n", -1);
    for (char **line = lines; *line; line++)
        add_signature(c, *line, builtin->summary);
}

static void add_signatures(collector *c, gim_index *index, gim_cursor cursor, int at) {
    const gim_token *name = &cursor.spelling->tokens[at];
    cursor.offset = name->offset;
    cursor.before = at - 1;
    gim_occurrence found;
    if (!gim_find_meaning(index, &cursor, &found) || found.is_declaration || found.follows_dot)
        return;
    if (found.macro) {
        g_autofree char *head = gim_macro_head(found.macro);
        add_signature(c, head, gim_describe_macro(found.macro, c->arena).comment);
        return;
    }
    add_declared(c, found.stage->analysis, name->text, found.symbol);
    add_builtin(c, name->text);
    if (!c->signatures->len)
        add_declared(c, gim_library_analysis(), name->text, NULL);
}

/* Goes back to the next bracket that is not closed, and counts the commas on the way. Returns -1 at
 * the start of the statement. */
static int find_open_bracket(const gim_spelling *spelling, int from, size_t *commas) {
    int depth = 0;
    *commas = 0;
    for (int at = from; at >= 0; at--) {
        char character = spelling->tokens[at].text[0];
        if (strchr(";{}#", character))
            break;
        depth += (strchr(")]", character) != NULL) - (strchr("([", character) != NULL);
        if (depth < 0)
            return at;
        if (depth == 0 && character == ',')
            (*commas)++;
    }
    return -1;
}

static size_t first_with_room(const gim_call *call) {
    for (size_t i = 0; i < call->count; i++)
        if (call->argument < call->signatures[i].parameter_count)
            return i;
    return 0;
}

gim_call *gim_index_call(gim_index *index, gim_position at) {
    gim_cursor cursor;
    if (!gim_index_locate(index, at, &cursor))
        return NULL;
    gim_call *call = gim_result_new(sizeof *call);
    collector c = {
        .call = call, .arena = gim_result_arena(call), .signatures = GIM_ARRAY(gim_signature)};
    const gim_spelling *spelling = cursor.spelling;
    int from = cursor.before;
    for (int depth = 0; depth < GIM_MAX_NESTING && !c.signatures->len; depth++) {
        int open = find_open_bracket(spelling, from, &call->argument);
        if (open < 1)
            break;
        from = open - 1;
        if (gim_spelling_is(spelling, open, "(") && spelling->tokens[from].kind == GIM_TOKEN_NAME)
            add_signatures(&c, index, cursor, from);
    }
    call->signatures = gim_arena_take_array(c.arena, c.signatures, &call->count);
    if (!c.has_chosen)
        call->chosen = first_with_room(call);
    if (call->count)
        return call;
    gim_result_free(call);
    return NULL;
}
