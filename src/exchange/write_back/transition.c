/* A default in a comment, after its name or after the statement, as formats/transition.c reads it.
 */
#include "exchange/write_back/write_back.h"
#include "glsl/lexer.h"

bool gim_transition_takes_default(const gim_declared_uniform *uniform,
                                  const gim_value_tree *value) {
    gim_type type = value->type;
    const gim_source *source = gim_declared_token(uniform, uniform->declaration->name)->source;
    return source == gim_unit_source(uniform->unit) && type.columns == 1 && !type.length &&
           type.scalar != GIM_UINT;
}

/* The offset of the value in a comment that starts with '=', on the line at `offset`; or -1. */
static int find_value(const gim_source *source, int offset) {
    g_autoptr(GRegex) start =
        g_regex_new("[ \\t]*/[/*][ \\t]*=[ \\t]*", G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = -1;
    if (g_regex_match_full(start, source->text, -1, offset, 0, &match, NULL))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return end;
}

/* A number with any sign, a boolean or a constructor. Prose may follow it. */
static GArray *read_value(gim_writer *writer, const gim_source *source, int offset) {
    gim_lexer lexer = {.store = writer->store, .source = source, .offset = offset, .started = true};
    GArray *tokens = GIM_ARRAY(gim_token);
    for (int depth = 0;;) {
        gim_token token = gim_lexer_next(&lexer);
        bool is_prefix = gim_one_of(token.text, "+ -") || strstr(token.text, "vec");
        bool is_literal = token.kind == GIM_TOKEN_NUMBER || gim_one_of(token.text, "true false");
        if (token.starts_line || !(is_prefix || is_literal || gim_one_of(token.text, "( , )")))
            return g_array_set_size(tokens, 0);
        g_array_append_val(tokens, token);
        depth += gim_bracket_step(&token);
        if (depth <= 0 && !is_prefix)
            return tokens;
    }
}

static bool edit_comment(gim_writer *writer, const gim_declared_uniform *uniform, int offset,
                         const gim_value_tree *value, gim_error *err) {
    const gim_token *name = gim_declared_token(uniform, uniform->declaration->name);
    g_autoptr(GArray) tokens = read_value(writer, name->source, offset);
    if (!tokens->len)
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "the default in its comment cannot be read");
    return gim_write_expression(writer, uniform->unit, (gim_token *)(void *)tokens->data,
                                (int)tokens->len, value, err);
}

static bool write_comment(gim_writer *writer, const gim_declared_uniform *uniform, bool is_alone,
                          gim_error *err) {
    const gim_token *name = gim_declared_token(uniform, uniform->declaration->name);
    const gim_token *end = gim_declared_token(uniform, uniform->declaration->end);
    const gim_source *source = name->source;
    const gim_parameter *parameter = gim_parameters_find(writer->shader->parameters, name->text);
    if (!parameter || name->from_macro || end->from_macro)
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED, "give it a statement of its own");
    g_autoptr(gim_value_tree) value = gim_value_tree_of(writer->shader, parameter);

    int name_end = gim_token_end(name);
    int statement_end = gim_token_end(end);
    int stated = find_value(source, name_end);
    bool has_own_comment = memchr(source->text + name_end, '/', end->offset - name_end);
    if (stated < 0 && has_own_comment)
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "another comment stands where its default would");
    if (stated < 0 && is_alone)
        stated = find_value(source, statement_end);
    if (stated >= 0)
        return edit_comment(writer, uniform, stated, value, err);

    g_autofree char *text = gim_value_tree_text(value);
    bool ends_line = is_alone && source->text[statement_end] == '\n';
    g_autofree char *comment = g_strdup_printf(ends_line ? " // = %s" : " /* = %s */", text);
    int at = ends_line ? statement_end : name_end;
    return gim_writer_replace(writer, source, at, at, comment, err);
}

/* The last name's comment serves all that have none, so before it changes they get their own. */
bool gim_write_transition_default(gim_writer *writer, const gim_declared_uniform *uniform,
                                  gim_error *err) {
    const gim_declaration *declaration = uniform->declaration;
    if (!gim_outline_is(uniform->outline, declaration->end, ";"))
        return write_comment(writer, uniform, false, err);
    bool is_alone = declaration->name == declaration->type_end;
    GIM_EACH (gim_declaration, other, uniform->outline->declarations) {
        gim_declared_uniform sibling = {
            .unit = uniform->unit, .outline = uniform->outline, .declaration = other};
        if (other->first == declaration->first && !write_comment(writer, &sibling, is_alone, err))
            return false;
    }
    return true;
}
