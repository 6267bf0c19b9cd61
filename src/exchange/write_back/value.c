#include "base/value.h"
#include "exchange/write_back/write_back.h"
#include "gimbal/look.h"

static void free_part(void *part) {
    gim_value_tree_free(part);
}

gim_value_tree *gim_value_tree_new(char *constructor) {
    gim_value_tree *tree = g_new0(gim_value_tree, 1);
    tree->constructor = constructor;
    tree->parts = g_ptr_array_new_with_free_func(free_part);
    return tree;
}

void gim_value_tree_add(gim_value_tree *tree, gim_value_tree *part) {
    g_ptr_array_add(tree->parts, part);
    tree->is_changed |= part->is_changed;
}

void gim_value_tree_free(gim_value_tree *tree) {
    if (!tree)
        return;
    g_ptr_array_unref(tree->parts);
    g_free(tree->constructor);
    g_free(tree);
}

/* An array's element, a matrix's column or a vector's component. */
static gim_type type_of_part(gim_type type) {
    if (type.length)
        type.length = 0;
    else if (type.columns > 1)
        type.columns = 1;
    else
        type.rows = 1;
    return type;
}

/* `defaults` is NULL if every component is to count as changed. */
static gim_value_tree *build(gim_type type, const double *values, const double *defaults) {
    int count = gim_type_components(type);
    bool is_scalar = !type.length && count == 1;
    gim_value_tree *tree = gim_value_tree_new(is_scalar ? NULL : gim_type_name(type));
    tree->type = type;
    if (is_scalar) {
        /* Adding zero takes the sign off a zero. */
        tree->number = (type.scalar == GIM_FLOAT ? (float)*values : *values) + 0.0;
        tree->is_changed = !defaults || !gim_scalars_equal(type.scalar, *values, *defaults);
        return tree;
    }
    gim_type part = type_of_part(type);
    for (int i = 0; i < count; i += gim_type_components(part))
        gim_value_tree_add(tree, build(part, values + i, defaults ? defaults + i : NULL));
    return tree;
}

gim_value_tree *gim_value_tree_of(const gim_shader *shader, const gim_parameter *parameter) {
    g_autofree double *values = g_new(double, parameter->count);
    gim_shader_parameter_value(shader, parameter, values);
    bool replaces_several = gim_shader_parameter_is_changed(shader, parameter) &&
                            !gim_parameters_have_one_default(shader->parameters, parameter->name);
    return build(parameter->type, values, replaces_several ? NULL : parameter->defaults);
}

char *gim_value_tree_text(const gim_value_tree *tree) {
    if (!tree->constructor)
        return gim_value_text(tree->type, &tree->number);
    GString *text = g_string_new(tree->constructor);
    for (guint i = 0; i < tree->parts->len; i++) {
        g_autofree char *part = gim_value_tree_text(gim_value_tree_part(tree, i));
        g_string_append_printf(text, "%s%s", i ? ", " : "(", part);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}
