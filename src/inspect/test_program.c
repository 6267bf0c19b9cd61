#include "inspect/test_program.h"

#include "base/value.h"

enum { SHORT_LOOP = 64 };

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

/* A guess from the numbers in the loop's head. */
static bool looks_long(const gim_outline *outline, int open) {
    for (int at = open; at < outline->partner[open]; at++) {
        const gim_token *token = &outline->tokens[at];
        if (token->kind == GIM_TOKEN_NUMBER &&
            (strchr(token->text, '.') || g_ascii_strtod(token->text, NULL) > SHORT_LOOP))
            return true;
    }
    return false;
}

bool gim_test_suits_interpreter(const gim_test_plan *plan, const gim_test *test) {
    const gim_outline *outline = plan->outline;
    for (int at = test->definition.body; at < test->definition.end; at++)
        if (gim_outline_is(outline, at + 1, "(") &&
            gim_one_of(outline->tokens[at].text, "for while") && looks_long(outline, at + 1))
            return false;
    return !test->parameters->len && !test->is_mentioned;
}

static void append_test(const gim_outline *outline, const gim_test *test, bool interpreted,
                        GArray *tokens) {
    for (int at = test->definition.first; at <= test->definition.end; at++) {
        gim_token token = outline->tokens[at];
        token.interpreted = interpreted;
        g_array_append_val(tokens, token);
    }
}

gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       gim_instrument instrument, bool interpret) {
    const gim_outline *outline = plan->outline;
    gim_test_program *program = g_new0(gim_test_program, 1);
    program->unit = *plan->unit;
    program->first_moves = g_new0(int, plan->tests->len);
    GArray *tokens = program->unit.tokens = GIM_ARRAY(gim_token);
    GString *entry = g_string_new("void gim_entry() { int gim_chosen = gim_test;\n");
    g_autoptr(GString) calls = g_string_new(NULL);

    int copied = 0, interpreted = 0;
    for (guint i = 0; i < plan->tests->len && gim_test_at(plan, i)->parameters; i++) {
        const gim_test *test = gim_test_at(plan, i);
        g_array_append_vals(tokens, outline->tokens + copied, test->definition.first - copied);
        copied = test->definition.end + 1;

        bool runs = !chosen || chosen[i];
        if (runs && interpret && gim_test_suits_interpreter(plan, test)) {
            g_string_append_printf(calls, "%s();\n", test->name);
            program->first_moves[i] = ++interpreted;
        } else if (runs) {
            write_call(entry, test, i);
        }
        if (runs || test->is_mentioned)
            append_test(outline, test, program->first_moves[i], tokens);
    }
    if (copied < outline->count)
        g_array_append_vals(tokens, outline->tokens + copied, outline->count - copied);
    if (interpreted)
        g_string_append_printf(
            entry, "gim_interpret(); }\nvoid gim_operate(const uint shape) {\n%s", calls->str);
    program->entry = g_string_free(g_string_append(entry, "}\n"), false);
    program->variant = (gim_variant){instrument, .interprets = interpreted, .unit = &program->unit,
                                     .entry = program->entry};
    return program;
}

void gim_test_program_free(gim_test_program *program) {
    if (!program)
        return;
    g_free(program->first_moves);
    g_array_unref(program->unit.tokens);
    g_free(program->entry);
    g_free(program);
}
