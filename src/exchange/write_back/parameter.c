/* Finds where a uniform's default is stated, or would be. */
#include "exchange/write_back/write_back.h"
#include "glsl/lexer.h"

static bool has_part(const gim_shader *shader, const char *prefix) {
    for (size_t i = 0; gim_shader_parameter(shader, i); i++)
        if (g_str_has_prefix(gim_shader_parameter(shader, i)->name, prefix))
            return true;
    return false;
}

static gim_value_tree *build_value(const gim_shader *shader, const gim_outline *outline,
                                   const char *name, const char *type);

static gim_value_tree *build_array(const gim_shader *shader, const gim_outline *outline,
                                   const char *name, const char *type) {
    g_autoptr(gim_value_tree) array = gim_value_tree_new(NULL);
    for (guint i = 0;; i++) {
        g_autofree char *element = g_strdup_printf("%s[%u]", name, i);
        if (!has_part(shader, element))
            break;
        gim_value_tree *part = build_value(shader, outline, element, type);
        if (!part)
            return NULL;
        gim_value_tree_add(array, part);
    }
    const char *inner = gim_value_tree_part(array, 0)->constructor;
    array->constructor =
        g_strdup_printf("%s[%u]%s", type, array->parts->len, inner + strcspn(inner, "["));
    return g_steal_pointer(&array);
}

static gim_value_tree *build_struct(const gim_shader *shader, const gim_outline *outline,
                                    const char *name, const char *type) {
    const gim_declaration *structure = gim_outline_find(outline, type);
    if (!structure || structure->kind != GIM_STRUCT)
        return NULL;
    int open = structure->name + 1;
    g_autoptr(gim_value_tree) value = gim_value_tree_new(g_strdup(type));
    GIM_EACH (gim_declaration, member, outline->declarations) {
        if (member->kind != GIM_MEMBER || member->name < open ||
            member->name > outline->partner[open])
            continue;
        g_autofree char *path = g_strconcat(name, ".", gim_declared_name(outline, member), NULL);
        gim_value_tree *part =
            build_value(shader, outline, path, outline->tokens[member->type].text);
        if (!part)
            return NULL;
        gim_value_tree_add(value, part);
    }
    return g_steal_pointer(&value);
}

/* The present value of a variable or of a part of one. NULL if some of it is not a parameter. */
static gim_value_tree *build_value(const gim_shader *shader, const gim_outline *outline,
                                   const char *name, const char *type) {
    const gim_parameter *parameter = gim_parameters_find(shader->parameters, name);
    if (parameter)
        return gim_value_tree_of(shader, parameter);
    g_autofree char *first_element = g_strconcat(name, "[0]", NULL);
    if (has_part(shader, first_element))
        return build_array(shader, outline, name, type);
    return build_struct(shader, outline, name, type);
}

static bool is_in_block(const gim_outline *outline, const gim_declaration *declaration) {
    GIM_EACH (gim_uniform_block, block, outline->blocks)
        if (declaration->name > block->name && declaration->name < block->close)
            return true;
    return declaration->qualifiers & GIM_BLOCK_INSTANCE;
}

/* The word "uniform" of an #iUniform line has the place of that directive's name. */
static bool is_directive(const gim_declared_uniform *uniform) {
    const gim_token *first = gim_declared_token(uniform, uniform->declaration->first);
    return g_str_has_prefix(first->source->text + first->offset, "iUniform");
}

static bool ends_initialiser(const gim_token *token, int depth, bool is_in_directive) {
    if (token->kind == GIM_TOKEN_END || depth < 0)
        return true;
    if (is_in_directive && (token->starts_line || gim_one_of(token->text, "in step")))
        return true;
    return depth == 0 && gim_one_of(token->text, ", ;");
}

static bool refuse_macro(const gim_token *at, gim_error *err) {
    return gim_fail_at(err, at, GIM_CODE_UNSUPPORTED, "a macro declares it");
}

static bool edit_initialiser(gim_writer *writer, const gim_declared_uniform *uniform,
                             const gim_value_tree *value, gim_error *err) {
    const gim_token *equals = gim_declared_token(uniform, uniform->declaration->value);
    const gim_token *end = gim_declared_token(uniform, uniform->declaration->end);
    if (equals->from_macro || end->from_macro)
        return refuse_macro(equals, err);
    gim_lexer lexer = {.store = writer->store,
                       .source = equals->source,
                       .offset = gim_token_end(equals),
                       .started = true};
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    for (int depth = 0;;) {
        gim_token token = gim_lexer_next(&lexer);
        depth += gim_bracket_step(&token);
        if (ends_initialiser(&token, depth, is_directive(uniform)))
            break;
        if (gim_token_is(&token, "#") || token.kind == GIM_TOKEN_STRAY)
            return gim_fail_at(err, &token, GIM_CODE_UNSUPPORTED,
                               "its default has a directive in it");
        g_array_append_val(tokens, token);
    }
    if (!tokens->len)
        return refuse_macro(equals, err);
    return gim_write_expression(writer, uniform->unit, (gim_token *)(void *)tokens->data,
                                (int)tokens->len, value, err);
}

static bool add_initialiser(gim_writer *writer, const gim_declared_uniform *uniform,
                            const gim_value_tree *value, gim_error *err) {
    const gim_declaration *declaration = uniform->declaration;
    const gim_token *last = gim_declared_token(uniform, declaration->value - 1);
    if (last->from_macro || gim_declared_token(uniform, declaration->end)->from_macro)
        return refuse_macro(last, err);
    g_autofree char *text = gim_value_tree_text(value);
    g_autofree char *initialiser = g_strconcat(" = ", text, NULL);
    int end = gim_token_end(last);
    return gim_writer_replace(writer, last->source, end, end, initialiser, err);
}

/* Of several declarations, the first with a default gives it. A wrapper may repeat a declaration to
 * pass on a default from a comment, so the file's own come first. */
static const gim_declaration *find_declaration(const gim_outline *outline, const char *name) {
    const gim_declaration *found = NULL;
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        bool is_uniform = declaration->global && (declaration->qualifiers & GIM_UNIFORM);
        if (!is_uniform || !gim_equal(gim_declared_name(outline, declaration), name))
            continue;
        bool is_in_wrapper = outline->tokens[declaration->name].source->wrapped;
        if (found && is_in_wrapper)
            continue;
        if (gim_declaration_has_initialiser(declaration))
            return declaration;
        if (!found)
            found = declaration;
    }
    return found;
}

static bool write_declared(gim_writer *writer, const gim_declared_uniform *uniform,
                           gim_error *err) {
    const gim_declaration *declaration = uniform->declaration;
    const gim_token *name = gim_declared_token(uniform, declaration->name);
    const char *type = gim_declared_token(uniform, declaration->type)->text;
    if (is_in_block(uniform->outline, declaration) && !gim_declaration_has_initialiser(declaration))
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "a uniform block cannot have a default");
    if (declaration->type_dims != declaration->type + 1)
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "to have a default, its struct must be defined by itself");
    g_autoptr(gim_value_tree) value =
        build_value(writer->shader, uniform->outline, name->text, type);
    if (!value)
        return gim_fail_at(err, name, GIM_CODE_UNSUPPORTED,
                           "the host feeds it or one of its members, so it takes no default");

    const char *format = writer->shader->project->format;
    if (name->source->wrapped && gim_equal(format, "isf"))
        return gim_write_isf_default(writer, uniform, value, err);
    if (gim_declaration_has_initialiser(declaration))
        return edit_initialiser(writer, uniform, value, err);
    if (gim_equal(format, "transition") && gim_transition_takes_default(uniform, value))
        return gim_write_transition_default(writer, uniform, err);
    return add_initialiser(writer, uniform, value, err);
}

/* `unit` may be NULL. */
static bool write_in_stage(gim_writer *writer, const gim_unit *unit, const char *name,
                           gim_error *err) {
    if (!unit || !gim_unit_mentions(unit, name))
        return true;
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    if (!outline)
        return false;
    gim_declared_uniform uniform = {
        .unit = unit, .outline = outline, .declaration = find_declaration(outline, name)};
    return !uniform.declaration || write_declared(writer, &uniform, err);
}

static bool has_several_types(const gim_shader *shader, const char *name) {
    int count = 0;
    for (size_t i = 0; gim_shader_parameter(shader, i); i++)
        count += gim_equal(gim_shader_parameter(shader, i)->name, name);
    return count > 1;
}

bool gim_write_uniform(gim_writer *writer, const char *name, gim_error *err) {
    if (has_several_types(writer->shader, name))
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "the passes give it different types");
    guint edits_before = writer->edits->len;
    GIM_EACH_POINTER (gim_pass, pass, writer->shader->project->passes) {
        if (!write_in_stage(writer, pass->fragment, name, err))
            return false;
        if (!write_in_stage(writer, pass->vertex, name, err))
            return false;
    }
    if (writer->edits->len == edits_before)
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "no file declares it");
    return true;
}
