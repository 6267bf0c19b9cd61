#include "compile/test_program.h"

#include "base/value.h"
#include "compile/dialect.h"

static void write_argument(GString *glsl, gim_type type, guint index) {
    g_autofree char *type_name = gim_type_name(type);
    g_autofree char *scalar =
        gim_type_name((gim_type){.scalar = type.scalar, .rows = 1, .columns = 1});
    g_string_append_printf(glsl, "%s gim_argument%u = %s(", type_name, index, type_name);
    for (int i = 0; i < gim_type_components(type); i++)
        g_string_append_printf(glsl, "%sgim_random_%s()", i ? ", " : "", scalar);
    g_string_append_printf(
        glsl, ");\n#ifdef GIM_RECORDS\ngim_put(%u, gim_input, gim_argument%u);\n#endif\n", index,
        index);
}

static void write_call(GString *glsl, const gim_test *test, guint index) {
    guint count = test->arguments->len;
    g_string_append_printf(glsl, "if (gim_chosen == %u) {\n", index);
    for (guint i = 0; i < count; i++)
        write_argument(glsl, g_array_index(test->arguments, gim_test_argument, i).type, i);
    g_string_append_printf(glsl, GIM_USER_PREFIX "%s(", test->name);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(glsl, "%sgim_argument%u", i ? ", " : "", i);
    g_string_append(glsl, "); }\n");
}

static void append_tokens(GArray *tokens, const gim_outline *outline, int first, int end) {
    if (first < end)
        g_array_append_vals(tokens, outline->tokens + first, end - first);
}

gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       const gim_instrument *instrument) {
    gim_test_program *program = g_new0(gim_test_program, 1);
    program->unit = *plan->unit;
    program->unit.tokens = GIM_ARRAY(gim_token);
    GString *entry = g_string_new("void gim_entry() { int gim_chosen = gim_test;\n");

    int copied = 0;
    for (guint i = 0; i < plan->tests->len && !gim_test_at(plan, i)->is_golden; i++) {
        const gim_test *test = gim_test_at(plan, i);
        if (!chosen || chosen[i]) {
            write_call(entry, test, i);
        } else if (!test->is_mentioned) {
            append_tokens(program->unit.tokens, plan->outline, copied, test->definition.first);
            copied = test->definition.end + 1;
        }
    }
    append_tokens(program->unit.tokens, plan->outline, copied, plan->outline->count);
    program->entry = g_string_free(g_string_append(entry, "}\n"), false);
    program->variant =
        (gim_variant){.instrument = instrument, .unit = &program->unit, .entry = program->entry};
    return program;
}

void gim_test_program_free(gim_test_program *program) {
    if (!program)
        return;
    g_array_unref(program->unit.tokens);
    g_free(program->entry);
    g_free(program);
}
