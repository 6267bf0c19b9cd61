#include "inspect/test_program.h"

#include "base/value.h"
#include "inspect/test_table.h"

static void write_argument(GString *glsl, const char *type_name, guint index) {
    gim_type type;
    gim_type_from_name(type_name, &type);
    g_autofree char *scalar = gim_type_name((gim_type){type.scalar, 1, 1, 0});
    g_string_append_printf(glsl, "%s gim_argument%u = %s(", type_name, index, type_name);
    for (int i = 0; i < gim_type_components(type); i++)
        g_string_append_printf(glsl, "%sgim_random_%s()", i ? ", " : "", scalar);
    g_string_append_printf(
        glsl, ");\n#ifdef GIM_RECORDS\ngim_put(%u, gim_input, gim_argument%u);\n#endif\n", index,
        index);
}

static void write_call(GString *glsl, const gim_test *test, guint index) {
    guint count = test->parameters->len / 2;
    g_string_append_printf(glsl, "if (gim_chosen == %u) {\n", index);
    for (guint i = 0; i < count; i++)
        write_argument(glsl, test->parameters->pdata[(size_t)2 * i], i);
    g_string_append_printf(glsl, "%s(", test->name);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(glsl, "%sgim_argument%u", i ? ", " : "", i);
    g_string_append(glsl, "); }\n");
}

static void write_table_loop(GString *glsl, int shapes) {
    g_string_append(glsl, "for (uint gim_shape; (gim_shape = gim_next_row()) != 0u;) {\n");
    for (int shape = 1; shape <= shapes; shape++)
        g_string_append_printf(glsl, "if (gim_shape == %du) gim_shape_%d();\n", shape, shape);
    g_string_append(glsl, "}\n");
}

static void free_table(void *table) {
    if (table)
        g_array_unref(table);
}

gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       gim_instrument instrument, bool tabulate) {
    const gim_outline *outline = plan->outline;
    gim_test_program *program = g_new0(gim_test_program, 1);
    program->unit = *plan->unit;
    program->tables = g_ptr_array_new_with_free_func(free_table);
    GArray *tokens = program->unit.tokens = GIM_ARRAY(gim_token);
    GString *entry = g_string_new("void gim_entry() { int gim_chosen = gim_test;\n");
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gim_shapes shapes = {numbers, 0};

    int copied = 0;
    for (guint i = 0; i < plan->tests->len && gim_test_at(plan, i)->parameters; i++) {
        const gim_test *test = gim_test_at(plan, i);
        /* Code between two tests could add an overload, and so change what a shape means. */
        if (copied < test->definition.first)
            g_hash_table_remove_all(numbers);
        g_array_append_vals(tokens, outline->tokens + copied, test->definition.first - copied);
        copied = test->definition.end + 1;

        bool runs = !chosen || chosen[i];
        GArray *table = runs && tabulate ? gim_test_tabulate(outline, test, &shapes, tokens) : NULL;
        g_ptr_array_add(program->tables, table);
        if (runs && !table)
            write_call(entry, test, i);
        if ((runs && !table) || test->is_mentioned)
            g_array_append_vals(tokens, outline->tokens + test->definition.first,
                                copied - test->definition.first);
    }
    if (copied < outline->count)
        g_array_append_vals(tokens, outline->tokens + copied, outline->count - copied);
    if (shapes.count)
        write_table_loop(entry, shapes.count);
    program->entry = g_string_free(g_string_append(entry, "}\n"), false);
    program->variant = (gim_variant){instrument, .unit = &program->unit, .entry = program->entry};
    return program;
}

void gim_test_program_free(gim_test_program *program) {
    if (!program)
        return;
    g_ptr_array_unref(program->tables);
    g_array_unref(program->unit.tokens);
    g_free(program->entry);
    g_free(program);
}
