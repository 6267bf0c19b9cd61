/* Follows a value down through constructors and macros, to the parts that have changed. */
#include "base/value.h"
#include "exchange/write_back/write_back.h"
#include "glsl/lexer.h"

typedef struct {
    const gim_token *tokens;
    int count;
    bool is_argument; /* of a vector's or a matrix's constructor, which converts it */
} expression;

typedef struct {
    gim_writer *writer;
    const gim_unit *unit;
    gim_error *err;
} editor;

static bool edit(const editor *e, expression old, const gim_value_tree *value);

static bool has_comment_after(const gim_token *token) {
    int end = gim_token_end(token);
    return memchr(token->source->text + end, '/', token[1].offset - end) != NULL;
}

/* Comments between the tokens stay where they are. */
static bool replace(const editor *e, expression old, const char *text) {
    const gim_token *first = old.tokens;
    for (int i = 0; i < old.count; i++) {
        const gim_token *token = &old.tokens[i];
        if (i + 1 < old.count && !has_comment_after(token))
            continue;
        if (!gim_writer_replace(e->writer, first->source, first->offset, gim_token_end(token), text,
                                e->err))
            return false;
        first = token + 1;
        text = "";
    }
    return true;
}

/* The digits of a number that has at most a sign before it; otherwise NULL. */
static const char *literal_of(expression old) {
    const gim_token *last = &old.tokens[old.count - 1];
    bool is_signed = old.count == 2 && gim_token_is(old.tokens, "-");
    return last->kind == GIM_TOKEN_NUMBER && (old.count == 1 || is_signed) ? last->text : NULL;
}

static bool edit_scalar(const editor *e, expression old, const gim_value_tree *value) {
    g_autofree char *text = gim_value_tree_text(value);
    const char *literal = literal_of(old);
    if (!literal || value->type.scalar != GIM_FLOAT)
        return replace(e, old, text);

    bool is_integer = !strchr(literal, '.') && !strpbrk(literal, "eE");
    double magnitude = g_ascii_strtod(literal, NULL);
    double stated = old.count == 2 ? -magnitude : magnitude;
    if (!is_integer && gim_scalars_equal(GIM_FLOAT, stated, value->number))
        return true;
    /* In vec3(1, 0, 0), a whole number stays without a point. */
    if (is_integer && old.is_argument && g_str_has_suffix(text, ".0"))
        text[strlen(text) - strlen(".0")] = '\0';
    return replace(e, old, text);
}

static bool is_constructor_name(const gim_token *name, const gim_value_tree *value) {
    gim_type type;
    if (value->type.rows > 0)
        return gim_type_from_name(name->text, &type) || gim_token_is(name, "color3");
    size_t length = strcspn(value->constructor, "[");
    return strlen(name->text) == length && g_str_has_prefix(value->constructor, name->text);
}

/* The position of the bracket that opens the value's list of parts, or -1 if it has none. */
static int find_list(expression old, const gim_value_tree *value) {
    if (gim_token_is(old.tokens, "{"))
        return 0;
    if (!is_constructor_name(old.tokens, value))
        return -1;
    int at = 1;
    if (at < old.count && gim_token_is(&old.tokens[at], "[")) {
        while (at < old.count && !gim_token_is(&old.tokens[at], "]"))
            at++;
        at++;
    }
    return at < old.count && gim_token_is(&old.tokens[at], "(") ? at : -1;
}

/* An array of `expression`. It is empty unless the whole is one constructor or list in braces. */
static GArray *split_arguments(expression old, const gim_value_tree *value) {
    GArray *arguments = GIM_ARRAY(expression);
    int open = find_list(old, value);
    bool converts = open > 0 && value->type.rows > 0 && !value->type.length;
    int start = open + 1;
    int depth = 0;
    for (int at = start; open >= 0 && at < old.count; at++) {
        const gim_token *token = &old.tokens[at];
        depth += gim_bracket_step(token);
        bool ends_argument = depth < 0 || (depth == 0 && gim_token_is(token, ","));
        if (!ends_argument)
            continue;
        expression argument = {
            .tokens = old.tokens + start, .count = at - start, .is_argument = converts};
        if (argument.count > 0)
            g_array_append_val(arguments, argument);
        start = at + 1;
        if (depth < 0)
            break;
    }
    if (start != old.count)
        g_array_set_size(arguments, 0);
    return arguments;
}

static bool is_matrix(const gim_value_tree *value) {
    return !value->type.length && value->type.columns > 1;
}

static bool are_columns(const GArray *arguments, const gim_value_tree *matrix) {
    const char *column = gim_value_tree_part(matrix, 0)->constructor;
    GIM_EACH (expression, argument, arguments)
        if (!gim_token_is(argument->tokens, column) && !gim_token_is(argument->tokens, "{"))
            return false;
    return true;
}

static bool is_uniform_vector(const gim_value_tree *value) {
    if (value->type.length || value->type.columns != 1)
        return false;
    GIM_EACH_POINTER (gim_value_tree, part, value->parts)
        if (part->number != gim_value_tree_part(value, 0)->number)
            return false;
    return true;
}

/* The part of the value that each argument stands for. It is empty if that cannot be told. */
static GPtrArray *match_arguments(const GArray *arguments, const gim_value_tree *value) {
    GPtrArray *parts = g_ptr_array_new();
    if (arguments->len == value->parts->len && (!is_matrix(value) || are_columns(arguments, value)))
        g_ptr_array_extend(parts, value->parts, NULL, NULL);
    else if (is_matrix(value) && (int)arguments->len == gim_type_components(value->type))
        GIM_EACH_POINTER (gim_value_tree, column, value->parts)
            g_ptr_array_extend(parts, column->parts, NULL, NULL);
    return parts;
}

static bool edit_composite(const editor *e, expression old, const gim_value_tree *value) {
    g_autoptr(GArray) arguments = split_arguments(old, value);
    g_autoptr(GPtrArray) parts = match_arguments(arguments, value);
    if (!parts->len && arguments->len == 1 && is_uniform_vector(value)) {
        gim_value_tree component = *gim_value_tree_part(value, 0);
        component.is_changed = true;
        return edit(e, g_array_index(arguments, expression, 0), &component);
    }
    if (!parts->len) {
        g_autofree char *text = gim_value_tree_text(value);
        return replace(e, old, text);
    }
    for (guint i = 0; i < parts->len; i++)
        if (!edit(e, g_array_index(arguments, expression, i), parts->pdata[i]))
            return false;
    return true;
}

/* How often the name stands for its value in the shader's files, in code that is left out too. */
static int count_uses(const gim_writer *writer, const char *name) {
    int count = 0;
    GIM_EACH_POINTER (gim_source, source, writer->shader->project->store->sources) {
        if (!strstr(source->text, name))
            continue;
        gim_lexer lexer = {.store = writer->store, .source = source};
        const char *before = "";
        for (gim_token token = gim_lexer_next(&lexer); token.kind != GIM_TOKEN_END;
             token = gim_lexer_next(&lexer)) {
            if (gim_token_is(&token, name) && !gim_one_of(before, "define ifdef ifndef defined"))
                count++;
            if (!gim_token_is(&token, "("))
                before = token.text;
        }
    }
    return count;
}

static const gim_macro *find_macro(const gim_unit *unit, expression old) {
    const gim_macro *found = NULL;
    GIM_EACH_POINTER (gim_macro, macro, unit->macros)
        if (old.count == 1 && macro->body == 1 && gim_token_is(macro->tokens, old.tokens->text))
            found = macro;
    return found;
}

static bool edit_macro(const editor *e, expression use, const gim_macro *macro,
                       const gim_value_tree *value) {
    const char *name = use.tokens->text;
    if (count_uses(e->writer, name) > 1 || macro->count == macro->body)
        return gim_fail_at(e->err, use.tokens, GIM_CODE_UNSUPPORTED,
                           "its default is the macro %s, which is used elsewhere too", name);
    if (macro->tokens->source->kind != use.tokens->source->kind)
        return gim_fail_at(e->err, use.tokens, GIM_CODE_UNSUPPORTED,
                           "its default is the macro %s, which no file of the shader defines",
                           name);
    expression body = {.tokens = macro->tokens + macro->body,
                       .count = macro->count - macro->body,
                       .is_argument = use.is_argument};
    return edit(e, body, value);
}

static bool edit(const editor *e, expression old, const gim_value_tree *value) {
    if (!value->is_changed)
        return true;
    const gim_macro *macro = find_macro(e->unit, old);
    if (macro)
        return edit_macro(e, old, macro, value);
    return value->constructor ? edit_composite(e, old, value) : edit_scalar(e, old, value);
}

int gim_bracket_step(const gim_token *token) {
    if (token->kind != GIM_TOKEN_SYMBOL)
        return 0;
    if (strchr("([{", token->text[0]))
        return 1;
    return strchr(")]}", token->text[0]) ? -1 : 0;
}

bool gim_write_expression(gim_writer *writer, const gim_unit *unit, const gim_token *tokens,
                          int count, const gim_value_tree *value, gim_error *err) {
    editor e = {.writer = writer, .unit = unit, .err = err};
    return edit(&e, (expression){.tokens = tokens, .count = count}, value);
}
