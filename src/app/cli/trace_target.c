#include "cli/trace_target.h"

static bool refuse_option(const char *option, const char *only_for, gim_error *err) {
    return gim_fail(err, GIM_CODE_ARGUMENT, "--%s is only for %s", option, only_for);
}

static bool check_shader_options(const gim_arguments *arguments, gim_error *err) {
    static const char TESTS[] = "a *.test.glsl file";
    if (arguments->filter)
        return refuse_option("filter", TESTS, err);
    if (arguments->cases.is_given)
        return refuse_option("cases", TESTS, err);
    if (arguments->seed.is_given)
        return refuse_option("seed", TESTS, err);
    if (arguments->only_case.is_given)
        return refuse_option("case", TESTS, err);
    return true;
}

static bool check_test_options(const gim_arguments *arguments, gim_error *err) {
    static const char SHADERS[] = "a shader; --filter and --case pick a test's run";
    if (arguments->pixel.text)
        return refuse_option("pixel", SHADERS, err);
    if (arguments->pass)
        return refuse_option("pass", SHADERS, err);
    if (arguments->face.is_given)
        return refuse_option("face", SHADERS, err);
    return true;
}

bool gim_trace_target_move(gim_trace_target *target, const gim_pixel_argument *pixel,
                           gim_error *err) {
    if (target->test)
        return gim_fail(err, GIM_CODE_ARGUMENT, "a test has no pixels");
    gim_shader *shader = target->session.shader;
    gim_pass_info pass = gim_shader_pass(shader, target->area.pass);
    gim_area area = target->area;
    area.x = pass.width / 2;
    area.y = pass.height / 2;
    if (pixel->text && !gim_cli_narrow_to_pixel(shader, pixel, &area, err))
        return false;
    gim_trace *trace = gim_trace_open(shader, &area, err);
    if (!trace)
        return false;
    gim_trace_destroy(&target->trace);
    target->trace = trace;
    target->area = area;
    return true;
}

static bool open_pixel(gim_trace_target *target, const gim_arguments *arguments, gim_error *err) {
    if (!check_shader_options(arguments, err))
        return false;
    if (!gim_cli_open(&target->session, arguments, err))
        return false;
    gim_shader *shader = target->session.shader;
    int pass = gim_shader_find_pass(shader, arguments->pass, err);
    if (pass < 0)
        return false;
    target->area = (gim_area){.pass = pass, .face = arguments->face.value, .width = 1, .height = 1};
    if (!gim_cli_draw_for_inspection(shader, pass, err))
        return false;
    return gim_trace_target_move(target, &arguments->pixel, err);
}

typedef struct {
    const char *filter;
    gim_test_result *best;
} test_choice;

/* The result with the highest rank is traced, and of equals the first. */
static int rank(const test_choice *choice, const gim_test_result *result) {
    enum { UNTRACEABLE, PASSED, FAILED, NAMED, BROKEN_FILE };
    if (!result)
        return UNTRACEABLE;
    if (result->kind == GIM_TEST_FILE)
        return BROKEN_FILE;
    if (result->kind != GIM_TEST_FUNCTION)
        return UNTRACEABLE;
    if (choice->filter && gim_equal(choice->filter, result->name))
        return NAMED;
    return result->failure_count ? FAILED : PASSED;
}

static void consider(void *self, gim_test_result *result) {
    test_choice *choice = self;
    if (rank(choice, result) > rank(choice, choice->best)) {
        gim_result_free(choice->best);
        choice->best = result;
    } else {
        gim_result_free(result);
    }
}

static bool refuse_broken_file(const gim_test_result *result, gim_diagnostics *errors,
                               gim_error *err) {
    for (size_t i = 0; i < result->failure_count; i++)
        gim_diagnostics_add(errors, &result->failures[i].diagnostic);
    const gim_diagnostic *first = &result->failures[0].diagnostic;
    gim_error_set(err, first->code, "%s", first->message);
    gim_error_set_range(err, &first->range);
    return false;
}

static bool choose_test(gim_trace_target *target, const gim_arguments *arguments, gim_error *err) {
    test_choice choice = {.filter = arguments->filter};
    gim_test_desc desc = gim_cli_tests(arguments);
    desc.finished = consider;
    desc.self = &choice;
    const char *path = gim_operand(arguments, 0);
    const char *const files[] = {path, NULL};
    gim_test_run *run = gim_test_run_create(target->session.context, &desc, files);
    bool finished = gim_test_run_all(run, err);
    gim_test_run_destroy(&run);
    target->test = choice.best;
    if (!finished)
        return false;
    if (!target->test && arguments->filter)
        return gim_fail(err, GIM_CODE_NO_TESTS, "no test function matches --filter %s",
                        arguments->filter);
    if (!target->test)
        return gim_fail(err, GIM_CODE_NO_TESTS, "'%s' has no test function to trace", path);
    if (target->test->kind == GIM_TEST_FILE)
        return refuse_broken_file(target->test, arguments->shader_errors, err);
    return true;
}

static bool open_test(gim_trace_target *target, const gim_arguments *arguments, gim_error *err) {
    if (!check_test_options(arguments, err))
        return false;
    target->session.context = gim_cli_context(arguments, err);
    if (!target->session.context)
        return false;
    if (!choose_test(target, arguments, err))
        return false;
    const gim_test_result *test = target->test;
    if (test->failed_cases)
        target->test_case = test->first_failed_case;
    else if (test->is_property)
        target->test_case = arguments->only_case.value;
    gim_test_desc desc = gim_cli_tests(arguments);
    target->trace = gim_trace_open_test(target->session.context, &desc, gim_operand(arguments, 0),
                                        test->name, target->test_case, err);
    return target->trace != NULL;
}

bool gim_trace_target_open(gim_trace_target *target, const gim_arguments *arguments,
                           gim_error *err) {
    if (gim_is_test_file(gim_operand(arguments, 0)))
        return open_test(target, arguments, err);
    return open_pixel(target, arguments, err);
}

void gim_trace_target_clear(gim_trace_target *target) {
    gim_trace_destroy(&target->trace);
    gim_result_free(target->test);
    gim_cli_session_clear(&target->session);
    *target = (gim_trace_target){0};
}

char *gim_trace_target_name(const gim_trace_target *target) {
    if (target->test && target->test->is_property)
        return g_strdup_printf("%s, case %d", target->test->name, target->test_case);
    if (target->test)
        return g_strdup(target->test->name);
    const gim_shader *shader = target->session.shader;
    g_autofree char *pass = gim_printable(gim_cli_pass_name(shader, target->area.pass), false);
    return g_strdup_printf("%s, frame %d, pixel %d,%d", pass, gim_shader_playback(shader).frame,
                           target->area.x, target->area.y);
}

void gim_append_trace_color(GString *text, const gim_trace_target *target,
                            const gim_trace_outcome *outcome) {
    g_autofree char *name = gim_trace_target_name(target);
    g_autofree char *color = gim_format_value(&outcome->color);
    g_string_append_printf(text, "%s: %s\n", name, outcome->is_discarded ? "discarded" : color);
}

void gim_append_trace_difference(GString *text, const gim_trace_outcome *outcome) {
    g_autofree char *color = gim_format_value(&outcome->frame_color);
    g_string_append_printf(text,
                           "This trace differs from the frame, whose pixel is %s.\n"
                           "Recording changes how the driver rounds, and this shader magnifies "
                           "that, so the traced values may not be the frame's.\n",
                           color);
}

void gim_append_trace_verdict(GString *text, const gim_trace_target *target) {
    const gim_test_result *test = target->test;
    g_autofree char *name = gim_trace_target_name(target);
    g_string_append_printf(text, "%s: %s\n", name, test->failure_count ? "failed" : "passed");
    for (size_t i = 0; i < test->failure_count; i++)
        gim_append_diagnostic(text, &test->failures[i].diagnostic);
}
