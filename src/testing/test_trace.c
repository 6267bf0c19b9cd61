/* Tracing one case of a test. */
#include "compile/test_program.h"
#include "inspect/trace.h"
#include "testing/test_run.h"

typedef struct {
    gim_test_run *run;
    gim_shader *shader;
    gim_test_plan *plan;
    gim_test_program *program;
    guint index;
} traced_test;

static void free_test(void *self) {
    traced_test *test = self;
    gim_shader_free(test->shader);
    gim_test_program_free(test->program);
    gim_test_plan_free(test->plan);
    gim_test_run_destroy(&test->run);
    g_free(test);
}

static bool use_test(void *self, gim_program *program, gim_error *err) {
    const traced_test *test = self;
    return gim_test_use(test->run, test->shader, test->plan, test->index, program, err);
}

static bool compile_test(traced_test *test, const char *name, gim_error *err) {
    if (!gim_shader_is_loaded(test->shader, err))
        return false;
    test->plan = gim_test_plan_new(test->shader->project, err);
    if (!test->plan)
        return false;
    g_autofree bool *chosen = g_new0(bool, test->plan->tests->len + 1);
    for (guint i = 0; i < test->plan->tests->len; i++) {
        const gim_test *each = gim_test_at(test->plan, i);
        if (each->is_golden || !gim_equal(each->name, name))
            continue;
        chosen[i] = true;
        test->index = i;
        test->program = gim_test_program_new(test->plan, chosen, &GIM_INSTRUMENT_STEPS);
        return gim_session_compile(test->shader, &test->program->variant, err);
    }
    return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "'%s' has no test function '%s'",
                    test->shader->project->path, name);
}

gim_trace *gim_trace_open_test(gim_context *context, const gim_test_desc *desc, const char *path,
                               const char *name, int test_case, gim_error *err) {
    if (test_case < 0 || test_case > GIM_MAX_CASES || desc->seed < 0)
        return gim_fail_null(err, GIM_CODE_ARGUMENT,
                             "a test needs a seed from 0, and a case from 0 to %d", GIM_MAX_CASES);
    gim_test_desc quiet = *desc;
    quiet.starting = NULL;
    traced_test *test = g_new0(traced_test, 1);
    test->run = gim_test_run_create(context, &quiet, NULL);
    test->shader = gim_test_open(test->run, path);
    if (!compile_test(test, name, err)) {
        free_test(test);
        return NULL;
    }
    gim_gpu_pass *image = gim_scene_image(test->shader->scene);
    gim_trace_subject subject = {.shader = test->shader,
                                 .gpu_pass = image,
                                 .pixel = gim_test_case_pixel(test->plan, test_case),
                                 .variant = test->program->variant,
                                 .is_test = true,
                                 .use = use_test,
                                 .free = free_test,
                                 .self = test};
    return gim_trace_new(subject, &image->build, err);
}
