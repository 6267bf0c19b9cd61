#include "answers.h"

#include "gpu.h"

/* Each shader has a fixed cost, and llvmpipe runs all of its branches for every answer. */
enum { ANSWERS_PER_SHADER = 24 };

/* Names that the answers' expressions may use. */
static const struct {
    const char *name;
    const char *glsl;
} FIXTURES[] = {
    {.name = "X", .glsl = "vec3(1, 0, 0)"},
    {.name = "Y", .glsl = "vec3(0, 1, 0)"},
    {.name = "Z", .glsl = "vec3(0, 0, 1)"},
    {.name = "O", .glsl = "vec3(0)"},
    {.name = "QUARTER", .glsl = "radians(90)"},
    {.name = "ANGLES", .glsl = "radians(vec3(30, 45, 60))"},
    {.name = "LENS", .glsl = "gim_perspective(radians(90), 2, 1, 3)"},
    {.name = "VIEWPORT", .glsl = "vec4(0, 0, 800, 400)"},
};

static char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* Expands the fixtures, and makes every number but a subscript a float that cannot be folded. */
static char *to_glsl(const char *expression) {
    g_autofree char *text = g_strdup(expression);
    for (size_t i = 0; i < G_N_ELEMENTS(FIXTURES); i++) {
        g_autofree char *word = g_strdup_printf("\\b%s\\b", FIXTURES[i].name);
        g_autofree char *before = text;
        text = replace(before, word, FIXTURES[i].glsl);
    }
    return replace(text, "(?<![\\w[])\\d[\\d.]*(e-?\\d+)?", "(float(\\0) * one)");
}

static bool holds(gim_shader *shader, int number, const answer *known, GString *report) {
    value got = {0};
    value want = value_of(known->want);
    gpu_evaluate(shader, number, "", NULL, &got, 1);
    if (value_error(&got, &want) <= gpu_tolerance(known->tolerance))
        return true;
    g_string_append_printf(report, "%s FAILED\n  %s\n  got  ", known->name, known->expression);
    value_append(report, &got, VALUE_FLOATS);
    g_string_append(report, "\n  want ");
    value_append(report, &want, VALUE_FLOATS);
    g_string_append_c(report, '\n');
    return false;
}

int answers_check(const char *library, const char *name, GString *report) {
    const answer *answers = TRAPS;
    int failed = 0;
    while (answers->name) {
        const answer *batch[ANSWERS_PER_SHADER];
        int count = 0;
        g_autoptr(GString) cases = g_string_new(NULL);
        for (; answers->name && count < ANSWERS_PER_SHADER; answers++) {
            if (name && !g_str_equal(name, answers->name))
                continue;
            g_autofree char *glsl = to_glsl(answers->expression);
            gpu_add_expression(cases, count, "", glsl);
            batch[count] = answers;
            count++;
        }
        gim_shader *shader = gpu_compile(library, cases);
        for (int i = 0; i < count; i++)
            if (!holds(shader, i, batch[i], report))
                failed++;
        gim_shader_destroy(&shader);
    }
    return failed;
}
