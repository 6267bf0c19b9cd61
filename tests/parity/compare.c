#include "compare.h"

#include "domain.h"
#include "testing.h"

gim_shader *compare_compile(const char *library, const char *const *functions) {
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GString) call = g_string_new(NULL);
    for (; *functions; functions++) {
        const entry *row = table_find(*functions);
        if (!row)
            continue;
        g_string_assign(call, *functions);
        for (int i = 0; row->domains[i]; i++)
            g_string_append_printf(call, "%sa%d", i ? ", " : "(", i);
        g_string_append_c(call, ')');
        gpu_add_expression(cases, (int)(row - TABLE), row->domains,
                           row->call ? row->call : call->str);
    }
    return gpu_compile(library, cases);
}

static void describe(GString *report, const entry *row, const arguments *input, const value *got) {
    g_string_append_printf(report, "%s FAILED\n  of   ", row->name);
    for (int i = 0; row->domains[i]; i++)
        value_append(report, &input->at[i], domain_of(row->domains[i])->floats);
    g_string_append(report, "\n  got  ");
    value_append(report, got, VALUE_FLOATS);
    g_string_append_c(report, '\n');
}

/* `scratch` is a copy, because a reference may change its arguments. */
static value expected(const entry *row, arguments scratch) {
    value want = {0};
    row->reference(scratch.at, &want);
    return want;
}

static arguments draw_arguments(const entry *row, bool degenerate, GRand *random) {
    arguments drawn = {0};
    for (int i = 0; row->domains[i]; i++) {
        const domain *kind = domain_of(row->domains[i]);
        drawn.at[i] = degenerate ? domain_draw_degenerate(kind, random) : domain_draw(kind, random);
    }
    return drawn;
}

/* Draws `count` inputs and evaluates them on the GPU. The entry's name is the seed. */
static void sample(gim_shader *shader, const entry *row, bool degenerate, arguments *inputs,
                   value *results, int count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(row->name));
    for (int n = 0, tries = 0; n < count; tries++) {
        if (tries > 2 * count)
            fail_msg("the reference for %s rejects most of its domain", row->name);
        inputs[n] = draw_arguments(row, degenerate, random);
        if (degenerate || !expected(row, inputs[n]).unstable)
            n++;
    }
    gpu_evaluate(shader, (int)(row - TABLE), row->domains, inputs, results, count);
}

static double error_of(const entry *row, const value *got, value want) {
    if (row->up_to_sign && glm_vec4_dot((float *)got->v4, want.v4) < 0)
        glm_vec4_negate(want.v4);
    return value_error(got, &want);
}

bool compare_seeded(gim_shader *shader, const entry *row, GString *report) {
    static arguments inputs[SEEDED_INPUTS];
    static value got[SEEDED_INPUTS];
    sample(shader, row, false, inputs, got, SEEDED_INPUTS);
    double tolerance = gpu_tolerance(row->tolerance);
    double worst = 0;
    int culprit = 0;
    for (int n = 0; n < SEEDED_INPUTS; n++) {
        double error = error_of(row, &got[n], expected(row, inputs[n]));
        if (error > worst) {
            worst = error;
            culprit = n;
        }
    }
    if (worst <= tolerance) {
        g_string_append_printf(report, "%-22s worst error %.1e of %.0e\n", row->name, worst,
                               tolerance);
        return true;
    }
    value want = expected(row, inputs[culprit]);
    describe(report, row, &inputs[culprit], &got[culprit]);
    g_string_append(report, "  want ");
    value_append(report, &want, VALUE_FLOATS);
    g_string_append_printf(report, "\n  error %.1e, over %.0e\n", worst, tolerance);
    return false;
}

static bool is_finite(const value *v) {
    for (int i = 0; i < VALUE_FLOATS; i++)
        if (!isfinite(v->raw[i]))
            return false;
    return true;
}

bool compare_degenerate(gim_shader *shader, const entry *row, GString *report) {
    static arguments inputs[DEGENERATE_INPUTS];
    static value got[DEGENERATE_INPUTS];
    sample(shader, row, true, inputs, got, DEGENERATE_INPUTS);
    for (int n = 0; n < DEGENERATE_INPUTS; n++)
        if (!is_finite(&got[n])) {
            describe(report, row, &inputs[n], &got[n]);
            return false;
        }
    return true;
}
