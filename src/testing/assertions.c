/* Test functions. One small program gives every verdict. Only when something fails is a second one
 * compiled, from the failing tests, to record the values. */
#include "compile/test_program.h"
#include "inspect/line_counts.h"
#include "inspect/prints.h"
#include "render/statement_counts.h"
#include "testing/test_run.h"

enum {
    CASES_PER_ROW = 512,
    CASES_PER_DRAW = CASES_PER_ROW * 512,
    MAX_RECORDS = 4000,
    MAX_FAILURES = 10
};

/* A driver's compile time grows faster than the program. */
enum { TESTS_PER_PROGRAM = 16 };

static const char UNEXPLAINED[] = "an assertion failed, but its values could not be recorded";

/* The words that GIM_INSTRUMENT_VERDICT writes. */
enum { FAILED_ASSERTIONS = 0, ASSERTIONS = 1, WAS_WRITTEN = 2 };

typedef struct {
    const gim_test_run *run;
    gim_shader *shader;
    const gim_test_plan *plan;
    gim_test_result **results;
    int case_side; /* of the square of pixels that draws each case */
} runner;

/* Brings the shader to the test's frame, with `program` ready to run the test. */
static bool set_up(const runner *r, guint index, gim_program *program, gim_error *err) {
    const gim_test *test = gim_test_at(r->plan, index);
    gim_shader *shader = r->shader;
    gim_test_starting(r->run, shader->project->path, test->name);
    gim_session_reset_playback(shader);
    if (!gim_test_configure(shader, test, err))
        return false;
    if (!gim_session_draw_at(shader, gim_playback_first_frame(shader->playback),
                             &(gim_frame_desc){.skip_image = true}, err))
        return false;
    if (!gim_gpu_pass_use(gim_scene_image(shader->scene), program, shader->playback, err))
        return false;
    GIM_SET(program, "gim_test", index);
    GIM_SET(program, "gim_case_side", r->case_side);
    GIM_SET(program, "gim_seed", r->run->desc.seed);
    GIM_SET(program, "gim_range", test->range[0], test->range[1]);
    return true;
}

/* Derivatives are taken across a square of four pixels. Where a file may take any, all four get the
 * same case, or a function would be compared with itself on unrelated inputs. */
static int choose_case_side(const gim_unit *unit) {
    GIM_EACH (gim_token, token, unit->tokens)
        if (g_str_has_prefix(token->text, "dFd") || g_str_has_prefix(token->text, "fwidth") ||
            g_str_has_prefix(token->text, "texture"))
            return 2;
    return 1;
}

static gim_region case_region(const runner *r, int first, int count) {
    int side = r->case_side;
    return (gim_region){.frame_width = side * CASES_PER_ROW,
                        .frame_height = side * CASES_PER_ROW,
                        .x = side * (first % CASES_PER_ROW),
                        .y = side * (first / CASES_PER_ROW),
                        .width = side * MIN(count, CASES_PER_ROW),
                        .height = side * ((count + CASES_PER_ROW - 1) / CASES_PER_ROW)};
}

bool gim_test_use(const gim_test_run *run, gim_shader *shader, const gim_test_plan *plan,
                  guint index, gim_program *program, gim_error *err) {
    runner r = {
        .run = run, .shader = shader, .plan = plan, .case_side = choose_case_side(plan->unit)};
    return set_up(&r, index, program, err);
}

gim_region gim_test_case_pixel(const gim_test_plan *plan, int test_case) {
    return case_region(&(runner){.case_side = choose_case_side(plan->unit)}, test_case, 1);
}

static int count_cases(const runner *r, const gim_test *test) {
    if (!test->arguments->len || r->run->desc.has_only_case)
        return 1;
    return test->cases ? test->cases : r->run->desc.cases;
}

static int first_case(const runner *r, const gim_test_result *result) {
    return result->is_property && r->run->desc.has_only_case ? r->run->desc.only_case : 0;
}

/* Adds the verdicts of some cases to the result. Says whether all of them had one. */
static bool tally(const runner *r, gim_program *program, int first, int count,
                  gim_test_result *result) {
    gim_region region = case_region(r, first, count);
    g_autofree gim_texel *texels =
        gim_instrument_draw(program, gim_project_image(r->shader->project), region);
    bool is_complete = true;
    for (int i = 0; i < count; i++) {
        int corner = r->case_side * (i / CASES_PER_ROW * region.width + i % CASES_PER_ROW);
        const uint32_t *words = texels[corner].words;
        result->assertions += words[ASSERTIONS];
        is_complete &= words[WAS_WRITTEN] != 0;
        if (!words[FAILED_ASSERTIONS])
            continue;
        if (!result->failed_cases)
            result->first_failed_case = first + i;
        result->failed_cases++;
    }
    return is_complete;
}

/* Fails if the test gave no verdict. A verdict of failure is left in its result. */
static bool judge(const runner *r, guint index, gim_program *program, gim_error *err) {
    gim_test_result *result = r->results[index];
    int first = first_case(r, result);
    result->cases = count_cases(r, gim_test_at(r->plan, index));
    if (!set_up(r, index, program, err))
        return false;
    bool is_complete = true;
    for (int done = 0; done < result->cases; done += CASES_PER_DRAW)
        is_complete &=
            tally(r, program, first + done, MIN(result->cases - done, CASES_PER_DRAW), result);
    if (!gim_session_check_gpu(r->shader, err))
        return false;
    if (!is_complete)
        return gim_fail(err, GIM_CODE_BAD_TEST,
                        "the test discards its fragment, so it has no result");
    return result->assertions || gim_fail(err, GIM_CODE_BAD_TEST, "the test ran no assertion");
}

/* If the next record has that role, takes its value and adds it to the message after `phrase`. */
static const gim_value *take_value(const GArray *records, guint *next, gim_role role,
                                   const char *phrase, GString *message, gim_arena *arena) {
    const gim_record *record =
        *next < records->len ? &g_array_index(records, gim_record, *next) : NULL;
    if (!record || record->role != role)
        return NULL;
    *next += 1;
    g_autofree char *text = gim_value_text(gim_value_type(&record->value), record->value.data);
    g_string_append_printf(message, "%s%s", phrase, text);
    return gim_arena_copy(arena, &record->value, sizeof record->value);
}

/* Reads the assertion whose actual value is the record at `first`. */
static gim_test_failure read_failure(const gim_assembly *assembly, const GArray *records,
                                     guint first, gim_arena *arena) {
    int site = g_array_index(records, gim_record, first).site;
    gim_test_failure failure = {.expression = gim_call_text(assembly, site, arena)};
    GString *message = g_string_new(failure.expression);
    guint next = first;
    failure.actual =
        take_value(records, &next, GIM_ROLE_ACTUAL, " failed: actual ", message, arena);
    failure.expected = take_value(records, &next, GIM_ROLE_EXPECTED, ", expected ", message, arena);
    failure.tolerance = take_value(records, &next, GIM_ROLE_TOLERANCE, " within ", message, arena);
    failure.diagnostic =
        (gim_diagnostic){.severity = GIM_SEVERITY_ERROR,
                         .code = GIM_CODE_ASSERTION,
                         .message = gim_arena_take(arena, g_string_free(message, false)),
                         .range = gim_call_range(assembly, site, arena)};
    return failure;
}

static void add_records(const gim_test *test, const gim_assembly *assembly, const GArray *records,
                        gim_test_result *result) {
    gim_arena *arena = gim_result_arena(result);
    GArray *prints = GIM_ARRAY(gim_print);
    GArray *inputs = GIM_ARRAY(gim_test_input);
    for (guint i = 0; i < records->len; i++) {
        const gim_record *record = &g_array_index(records, gim_record, i);
        if (record->role == GIM_ROLE_ACTUAL) {
            if (result->failure_count == MAX_FAILURES)
                break;
            gim_test_add_failure(result, read_failure(assembly, records, i, arena));
        } else if (record->role == GIM_ROLE_PRINTED) {
            gim_print print = gim_print_of(assembly, record, arena);
            g_array_append_val(prints, print);
        } else if (record->role == GIM_ROLE_INPUT && (guint)record->site < test->arguments->len) {
            const char *name = g_array_index(test->arguments, gim_test_argument, record->site).name;
            gim_test_input input = {.name = gim_arena_text(arena, name), .value = record->value};
            g_array_append_val(inputs, input);
        }
    }
    result->prints = gim_arena_take_array(arena, prints, &result->print_count);
    result->inputs = gim_arena_take_array(arena, inputs, &result->input_count);
}

/* Shows a result that is not yet finished. A failure may still lack its values. */
static void show_verdict(const runner *r, guint index) {
    if (!r->run->judged)
        return;
    gim_test_result shown = *r->results[index];
    gim_error error;
    gim_test_failure failure;
    if (shown.failed_cases && !shown.failure_count) {
        gim_error_set(&error, GIM_CODE_ASSERTION, "%s", UNEXPLAINED);
        gim_error_locate(&error, &gim_test_at(r->plan, index)->at);
        failure =
            (gim_test_failure){.diagnostic = gim_error_diagnostic(&error, GIM_SEVERITY_ERROR)};
        shown.failures = &failure;
        shown.failure_count = 1;
    }
    r->run->judged(r->run->desc.self, &shown);
}

/* Runs the first failed case again, to give the result its failures. */
static void explain(const runner *r, guint index, const gim_build *build) {
    const gim_test *test = gim_test_at(r->plan, index);
    gim_test_result *result = r->results[index];
    gim_error problem;
    if (set_up(r, index, build->program, &problem)) {
        bool is_cut_short;
        gim_region pixel = case_region(r, result->first_failed_case, 1);
        g_autoptr(GArray) records = gim_records_read(build->program, build->assembly->pass, pixel,
                                                     MAX_RECORDS, &is_cut_short);
        /* Recording adds to a loop's work, but the verdict was reached with no loop cut. */
        gim_gpu_check(r->shader->scene->gpu, NULL);
        add_records(test, build->assembly, records, result);
        gim_error_set(&problem, GIM_CODE_ASSERTION, "%s", UNEXPLAINED);
    }
    if (!result->failure_count)
        gim_test_fail(result, test, &problem);
    show_verdict(r, index);
}

/* `failed` is by test. */
static bool explain_all(const runner *r, const bool *failed, gim_error *err) {
    if (!memchr(failed, true, r->plan->tests->len))
        return true;
    g_autoptr(gim_test_program) source =
        gim_test_program_new(r->plan, failed, &GIM_INSTRUMENT_RECORDS);
    g_auto(gim_build) build = {0};
    if (!gim_gpu_pass_build(gim_scene_image(r->shader->scene), &source->variant, NULL, &build, err))
        return false;
    for (guint i = 0; i < r->plan->tests->len; i++)
        if (r->results[i] && failed[i])
            explain(r, i, &build);
    return gim_gpu_check_reset(r->shader->scene->gpu, err);
}

/* The lines that a test's cases run, or NULL. */
static gim_line_report *count_test(const runner *r, guint index, const gim_build *build,
                                   gim_error *err) {
    const gim_test_result *result = r->results[index];
    if (!set_up(r, index, build->program, err))
        return NULL;
    g_autofree int64_t *runs = g_new0(int64_t, build->assembly->fragment.statements->len);
    for (int done = 0; done < result->cases;) {
        int count = MIN(result->cases - done, CASES_PER_DRAW);
        /* A region is a rectangle, so a last row that is not full needs one of its own. */
        if (count > CASES_PER_ROW)
            count -= count % CASES_PER_ROW;
        gim_count_desc desc = {.region = case_region(r, first_case(r, result) + done, count),
                               .stride = r->case_side,
                               .skips_library = true};
        if (!gim_count_statements(build, &desc, runs, err))
            return NULL;
        done += count;
    }
    return gim_report_lines(build->assembly, runs, false);
}

/* `has_verdict` is by test. */
static void count_all(const runner *r, const bool *has_verdict) {
    g_autoptr(gim_test_program) source =
        gim_test_program_new(r->plan, has_verdict, &GIM_INSTRUMENT_COUNTS);
    gim_gpu_pass *image = gim_scene_image(r->shader->scene);
    g_auto(gim_build) build = {0};
    for (guint i = 0; i < r->plan->tests->len; i++) {
        if (!has_verdict[i])
            continue;
        gim_error problem;
        bool is_built =
            build.program || gim_gpu_pass_build(image, &source->variant, NULL, &build, &problem);
        gim_line_report *report = is_built ? count_test(r, i, &build, &problem) : NULL;
        gim_test_counted(r->run, report, gim_test_at(r->plan, i), &problem);
        if (!is_built)
            return;
    }
}

/* The first program compiles the shader, and is its Image pass. A later one is built into `own`. */
static gim_program *build_batch(const runner *r, const gim_variant *variant, gim_build *own,
                                gim_error *err) {
    gim_shader *shader = r->shader;
    if (shader->scene)
        return gim_gpu_pass_build(gim_scene_image(shader->scene), variant, NULL, own, err)
                   ? own->program
                   : NULL;
    return gim_session_compile(shader, variant, err) ? gim_scene_image(shader->scene)->build.program
                                                     : NULL;
}

/* Runs the tests that `batch` marks as one program. */
static bool run_batch(const runner *r, const bool *batch, gim_error *err) {
    g_autoptr(gim_test_program) source =
        gim_test_program_new(r->plan, batch, &GIM_INSTRUMENT_VERDICT);
    g_auto(gim_build) build = {0};
    gim_program *program = build_batch(r, &source->variant, &build, err);
    if (!program)
        return false;
    g_autofree bool *failed = g_new0(bool, r->plan->tests->len);
    g_autofree bool *has_verdict = g_new0(bool, r->plan->tests->len);
    for (guint i = 0; i < r->plan->tests->len; i++) {
        gim_test_result *result = r->results[i];
        if (!result || !batch[i])
            continue;
        double start = gim_now();
        has_verdict[i] = judge(r, i, program, err);
        if (!has_verdict[i]) {
            if (err->code == GIM_CODE_DEVICE_RESET)
                return false;
            result->failed_cases = 0;
            gim_test_fail(result, gim_test_at(r->plan, i), err);
        }
        failed[i] = result->failed_cases;
        result->seconds = gim_now() - start;
        show_verdict(r, i);
    }
    if (!explain_all(r, failed, err))
        return false;
    if (r->run->counted)
        count_all(r, has_verdict);
    return true;
}

bool gim_test_functions(const gim_test_run *run, gim_shader *shader, const gim_test_plan *plan,
                        gim_test_result **results, gim_error *err) {
    runner r = {.run = run,
                .shader = shader,
                .plan = plan,
                .results = results,
                .case_side = choose_case_side(plan->unit)};
    for (guint next = 0; next < plan->tests->len;) {
        g_autofree bool *batch = g_new0(bool, plan->tests->len);
        int size = 0;
        for (; next < plan->tests->len && size < TESTS_PER_PROGRAM; next++) {
            batch[next] = results[next] && !gim_test_at(plan, next)->is_golden;
            size += batch[next];
        }
        if (size && !run_batch(&r, batch, err))
            return false;
    }
    return true;
}
