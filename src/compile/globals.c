/* The token pass's last step: it rewrites the declarations of uniforms, inputs and outputs. */
#include "compile/rewrite.h"

/* A global variable, with the texts of its parts. They are copied before any is edited, because the
 * variables of one statement share the tokens of their type. */
typedef struct {
    const gim_declaration *declaration;
    const char *element_type; /* "float" in "float[2] weights[4]" */
    const char *type;         /* "float[2]" */
    const char *name;
    const char *dimensions; /* "[4]" */
} global;

/* Returns an array of `global`. */
static GArray *find_interface_variables(const gim_rewrite *rewrite) {
    GArray *variables = GIM_ARRAY(global);
    GIM_EACH (gim_declaration, declaration, rewrite->outline->declarations) {
        if (!declaration->global || declaration->kind != GIM_VARIABLE)
            continue;
        if (!(declaration->qualifiers & (GIM_UNIFORM | GIM_IN | GIM_OUT)))
            continue;
        global variable = {
            .declaration = declaration,
            .element_type = gim_rewrite_span(rewrite, declaration->type, declaration->type_dims),
            .type = gim_rewrite_span(rewrite, declaration->type, declaration->type_end),
            .name = rewrite->text[declaration->name],
            .dimensions = gim_rewrite_span(rewrite, declaration->name + 1, declaration->value),
        };
        g_array_append_val(variables, variable);
    }
    return variables;
}

/* Whether the variable's statement can be split into one for each variable. One that also defines
 * a struct cannot. */
static bool can_split_statement(const gim_outline *outline, const gim_declaration *declaration) {
    bool has_one_word_type = declaration->type_dims == declaration->type + 1;
    return has_one_word_type && gim_declaration_is_terminated(outline, declaration);
}

/* Empties the variable, the ',' or ';' after it, and the qualifiers and type of its statement. Each
 * other variable of that statement must then be written as a statement of its own. */
static void remove_variable(gim_rewrite *rewrite, const gim_declaration *declaration) {
    gim_rewrite_blank(rewrite, declaration->first, declaration->type_end);
    gim_rewrite_blank(rewrite, declaration->name, declaration->end + 1);
}

/* A uniform cannot have an initialiser in ES, so "uniform T u = VALUE;" becomes:
 *
 *     const T gim_initial_u = VALUE;  uniform T u;  T gim_default_u = gim_initial_u;
 *
 * The last statement brings the value into the SPIR-V, where interface.c reads it. The second is
 * left out if the uniform `is_declared` already. */
static void split_default(gim_rewrite *rewrite, const global *uniform, bool is_declared) {
    const gim_declaration *declaration = uniform->declaration;
    gim_store *strings = rewrite->strings;
    const char *constant = gim_store_printf(strings, "gim_initial_%s", uniform->name);
    const char *size = "";
    if (gim_declaration_is_array(declaration))
        size = gim_store_printf(strings, "[%s.length()]", constant);
    const char *uniform_statement = "";
    if (!is_declared)
        uniform_statement = gim_store_printf(strings, "uniform %s %s%s;", uniform->element_type,
                                             uniform->name, size);

    gim_rewrite_blank(rewrite, declaration->first, declaration->type_end);
    gim_rewrite_set(rewrite, declaration->name, "const %s %s", uniform->type, constant);
    gim_rewrite_set(rewrite, declaration->end, "; %s %s " GIM_DEFAULT_PREFIX "%s%s = %s;",
                    uniform_statement, uniform->element_type, uniform->name, size, constant);
}

/* Several files may declare one uniform, and the first default that any of them gives is kept.
 * `earlier` maps a name to the `global` with that default, or else to the latest one. */
static void rewrite_uniform(gim_rewrite *rewrite, const global *uniform, GHashTable *earlier,
                            GPtrArray *uniforms) {
    const gim_declaration *declaration = uniform->declaration;
    const global *previous = g_hash_table_lookup(earlier, uniform->name);
    bool is_repeat = previous && gim_equal(previous->type, uniform->type);
    if (is_repeat && gim_declaration_has_initialiser(previous->declaration)) {
        remove_variable(rewrite, declaration);
        return;
    }
    g_hash_table_insert(earlier, (char *)uniform->name, (void *)uniform);
    if (!is_repeat)
        g_ptr_array_add(uniforms, (void *)declaration);

    if (gim_declaration_has_initialiser(declaration)) {
        split_default(rewrite, uniform, is_repeat);
        return;
    }
    remove_variable(rewrite, declaration);
    if (!is_repeat)
        gim_rewrite_set(rewrite, declaration->name, "uniform %s %s %s;", uniform->type,
                        uniform->name, uniform->dimensions);
}

/* For an input or output that the user declares in the fragment stage. */
static void rewrite_fragment_variable(gim_rewrite *rewrite, const global *variable) {
    const gim_declaration *declaration = variable->declaration;
    if (declaration->qualifiers & GIM_OUT) {
        /* It becomes a plain global, which the host's main copies to the real output. */
        gim_rewrite_blank(rewrite, declaration->first, declaration->type);
        return;
    }
    /* With no vertex stage to write it, a vec2 input is taken to be the texture coordinate. */
    bool is_vec2 = gim_outline_is(rewrite->outline, declaration->type, "vec2");
    if (is_vec2 && !rewrite->dialect->has_varyings) {
        remove_variable(rewrite, declaration);
        gim_rewrite_set(rewrite, declaration->name, "vec2 %s = gim_frag_uv;", variable->name);
    }
}

/* A block with an instance becomes a uniform struct. One without leaves only its members. */
static void rewrite_block(gim_rewrite *rewrite, const gim_uniform_block *block) {
    if (!block->has_instance) {
        gim_rewrite_blank(rewrite, block->first, block->name + 2);
        rewrite->text[block->close] = "";
        if (gim_outline_is(rewrite->outline, block->close + 1, ";"))
            rewrite->text[block->close + 1] = "";
        return;
    }
    gim_rewrite_set(rewrite, block->name, "struct %s", rewrite->text[block->name]);
    for (int at = block->name; at < block->close; at++)
        if (gim_outline_is(rewrite->outline, at, "uniform"))
            rewrite->text[at] = "";
}

/* An image cannot be declared without its format, so its qualifiers stay as they were written. */
static void restore_qualifiers(gim_rewrite *rewrite, const gim_declaration *image) {
    for (int at = image->first; at < image->type; at++)
        rewrite->text[at] = rewrite->outline->tokens[at].text;
    rewrite->needs_desktop = true;
}

void gim_rewrite_globals(gim_rewrite *rewrite, GPtrArray *uniforms) {
    const gim_outline *outline = rewrite->outline;
    g_autoptr(GArray) variables = find_interface_variables(rewrite);
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (global, variable, variables) {
        const gim_declaration *declaration = variable->declaration;
        bool can_split = can_split_statement(outline, declaration);
        if (declaration->qualifiers & GIM_UNIFORM) {
            bool is_image = gim_is_image_type(outline->tokens[declaration->type].text);
            if (is_image)
                restore_qualifiers(rewrite, declaration);
            if (can_split && !is_image)
                rewrite_uniform(rewrite, variable, earlier, uniforms);
            else
                g_ptr_array_add(uniforms, (void *)declaration);
        } else if (can_split && !rewrite->dialect->vertex &&
                   !gim_outline_is_host(outline, declaration->name)) {
            rewrite_fragment_variable(rewrite, variable);
        }
    }
    GIM_EACH (gim_uniform_block, block, outline->blocks)
        rewrite_block(rewrite, block);
}
