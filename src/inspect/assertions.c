/* Test functions. One small program gives every verdict; only when something fails is a second one
 * compiled, from the failing tests, to record the values. */
#include "compile/build.h"
#include "inspect/probe.h"
#include "inspect/test_program.h"
#include "inspect/test_run.h"
#include "playback/options.h"

enum { CASES_A_ROW = 512, CASES_A_DRAW = CASES_A_ROW * 512, MOST_RECORDS = 4000, MOST_SHOWN = 10 };

/* A driver's compile time grows faster than the program. */
enum { TESTS_A_PROGRAM = 16 };

typedef struct {
    gim_test_run *run;
    gim_session *session;
    const gim_test_plan *plan;
    json_t *results;
    int case_side; /* of the square of pixels that draws each case */
} runner;

typedef struct {
    int cases, failed_cases, first_failed;
    bool discarded;
    json_int_t assertions;
} verdict;

/* Brings the scene to the test's frame, with `program` ready to run it. */
static bool set_up(const runner *r, guint index, gim_program *program, gim_error *err) {
    const gim_test *test = gim_test_at(r->plan, index);
    gim_session *session = r->session;
    r->run->starting(r->run->self, session->project->path, test->name);
    gim_playback_free(session->playback);
    gim_playback *playback = session->playback = gim_playback_new();
    session->drawn = -1;
    gim_playback_reset_camera(playback, session->project->camera, NULL);
    if (!gim_options_apply(playback, r->run->options, err) ||
        !gim_test_configure(test, playback, err) ||
        !gim_parameters_check_playback(session->scene->parameters, playback, err) ||
        !gim_session_draw(session, gim_playback_first_frame(playback), true, err) ||
        !gim_stage_feed(gim_scene_image(session->scene), program, playback, NULL, err))
        return false;
    GIM_SET(program, "gim_test", index);
    GIM_SET(program, "gim_case_side", r->case_side);
    GIM_SET(program, "gim_seed", r->run->seed);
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
    return (gim_region){.frame_width = side * CASES_A_ROW,
                        .frame_height = side * CASES_A_ROW,
                        .x = side * (first % CASES_A_ROW),
                        .y = side * (first / CASES_A_ROW),
                        .width = side * MIN(count, CASES_A_ROW),
                        .height = side * ((count + CASES_A_ROW - 1) / CASES_A_ROW)};
}

static bool judge(const runner *r, guint index, gim_program *program, verdict *v, gim_error *err) {
    const gim_test *test = gim_test_at(r->plan, index);
    const gim_stage *stage = gim_scene_image(r->session->scene);
    bool is_property = test->arguments->len, just_one = !is_property || r->run->only_case >= 0;
    int first = is_property ? MAX(r->run->only_case, 0) : 0;
    v->cases = just_one ? 1 : test->cases ? test->cases : r->run->cases;
    if (!set_up(r, index, program, err))
        return false;
    for (int done = 0; done < v->cases; done += CASES_A_DRAW) {
        int count = MIN(v->cases - done, CASES_A_DRAW);
        gim_region region = case_region(r, first + done, count);
        g_autofree gim_texel *texels = gim_instrument_draw(program, stage->pass, region);
        for (int i = 0; i < count; i++) {
            int corner = r->case_side * (i / CASES_A_ROW * region.width + i % CASES_A_ROW);
            const uint32_t *words = texels[corner].words;
            v->assertions += words[1];
            v->discarded |= !words[2];
            if (words[0] && !v->failed_cases++)
                v->first_failed = first + done + i;
        }
    }
    return gim_gpu_check(r->session->gpu, false, err) &&
           (!v->discarded || gim_fail(err, GIM_CODE_BAD_TEST,
                                      "the test discards its fragment, so it has no result")) &&
           (v->assertions || gim_fail(err, GIM_CODE_BAD_TEST, "the test ran no assertion"));
}

static void add_to_failure(json_t *failure, const gim_record *record) {
    static const char *const KEYS[] = {[GIM_ROLE_ACTUAL] = "actual", "expected", "tolerance"};
    static const char *const PHRASES[] = {
        [GIM_ROLE_ACTUAL] = " failed: actual ", ", expected ", " within "};
    gim_type type = gim_value_type(&record->value);
    g_autofree char *text = gim_value_text(type, record->value.data);
    json_object_set_new(failure, KEYS[record->role], gim_value_json(type, record->value.data));
    json_object_set_new(failure, "message",
                        json_sprintf("%s%s%s",
                                     json_string_value(json_object_get(failure, "message")),
                                     PHRASES[record->role], text));
}

static json_t *new_failure(const gim_assembly *assembly, int site) {
    json_t *failure = gim_site_json(assembly, site);
    g_autofree char *expression = gim_site_text(assembly, site, false);
    json_object_update_new(failure, json_pack("{ssssss}", "severity", "error", "expression",
                                              expression, "message", expression));
    return failure;
}

static void add_records(const gim_test *test, const gim_assembly *assembly, const GArray *records,
                        json_t *result) {
    json_t *failures = json_object_get(result, "failures"), *prints = json_array(),
           *inputs = json_array();
    json_object_update_new(result, json_pack("{soso}", "inputs", inputs, "prints", prints));
    GIM_EACH (gim_record, record, records) {
        if (record->role == GIM_ROLE_ACTUAL && json_array_size(failures) == MOST_SHOWN)
            break;
        if (record->role == GIM_ROLE_ACTUAL)
            json_array_append_new(failures, new_failure(assembly, record->site));
        if (record->role == GIM_ROLE_PRINTED)
            json_array_append_new(prints, gim_print_json(assembly, record));
        else if (record->role == GIM_ROLE_INPUT)
            json_array_append_new(
                inputs,
                gim_value_describe(
                    json_pack("{ss}", "name",
                              g_array_index(test->arguments, gim_test_argument, record->site).name),
                    &record->value));
        else
            add_to_failure(json_array_get(failures, json_array_size(failures) - 1), record);
    }
}

static void explain(const runner *r, guint index, const gim_build *build, const verdict *v,
                    json_t *result) {
    const gim_test *test = gim_test_at(r->plan, index);
    g_autoptr(json_t) found = json_pack("{s[]}", "failures");
    gim_error error;
    bool cut_short;
    if (set_up(r, index, build->program, &error)) {
        g_autoptr(GArray) records =
            gim_records_read(build->program, build->assembly->pass,
                             case_region(r, v->first_failed, 1), MOST_RECORDS, &cut_short);
        gim_gpu_take_cut(r->session->gpu);
        add_records(test, build->assembly, records, found);
        gim_error_set(&error, GIM_CODE_BAD_TEST,
                      "an assertion failed, but its values could not be recorded");
    }
    if (!json_array_size(json_object_get(found, "failures")))
        gim_test_fail(found, test, &error);
    json_object_update(result, found);
    g_autofree char *path = g_utf8_make_valid(r->session->project->path, -1);
    g_autofree char *quoted = g_shell_quote(path);
    if (test->arguments->len)
        json_object_update_new(
            result, json_pack("{sisiso}", "failed_cases", v->failed_cases, "case", v->first_failed,
                              "repeat",
                              json_sprintf("gimbal test %s --filter %s --seed %d --case %d", quoted,
                                           test->name, r->run->seed, v->first_failed)));
}

/* Moves one program's worth of the tests that are `waiting` to a new batch; NULL if none is. */
static bool *take_batch(const runner *r, bool *waiting) {
    guint count = r->plan->tests->len;
    if (!memchr(waiting, true, count))
        return NULL;
    bool *batch = g_new0(bool, count);
    for (guint i = 0, taken = 0; i < count && taken < TESTS_A_PROGRAM; i++) {
        batch[i] = waiting[i];
        taken += waiting[i];
        waiting[i] = false;
    }
    return batch;
}

static bool explain_all(const runner *r, const verdict *verdicts, const bool *failed,
                        gim_error *err) {
    if (!memchr(failed, true, r->plan->tests->len))
        return true;
    g_autoptr(gim_test_program) source =
        gim_test_program_new(r->plan, failed, &GIM_INSTRUMENT_RECORDS);
    g_auto(gim_build) build = {0};
    if (!gim_stage_build(gim_scene_image(r->session->scene), &source->variant, &build, err))
        return false;
    for (guint i = 0; i < r->plan->tests->len; i++)
        if (failed[i])
            explain(r, i, &build, &verdicts[i], json_array_get(r->results, i));
    return true;
}

/* The first program starts the scene, and is its Image pass. A later one is built into `own`. */
static gim_program *build_batch(const runner *r, const gim_variant *variant, gim_build *own,
                                gim_error *err) {
    if (r->session->scene)
        return gim_stage_build(gim_scene_image(r->session->scene), variant, own, err) ? own->program
                                                                                      : NULL;
    gim_scene_desc desc = {.image_variant = variant};
    return gim_test_start(r->run, r->session, &desc, err)
               ? gim_scene_image(r->session->scene)->build.program
               : NULL;
}

/* Runs the tests of `batch` as one program. */
static bool run_batch(const runner *r, const bool *batch, gim_error *err) {
    g_autoptr(gim_test_program) source =
        gim_test_program_new(r->plan, batch, &GIM_INSTRUMENT_VERDICT);
    g_auto(gim_build) build = {0};
    gim_program *program = build_batch(r, &source->variant, &build, err);
    if (!program)
        return false;

    guint count = r->plan->tests->len;
    g_autofree verdict *verdicts = g_new0(verdict, count);
    g_autofree bool *failed = g_new0(bool, count);
    for (guint i = 0; i < count; i++) {
        json_t *result = json_array_get(r->results, i);
        if (!batch[i])
            continue;
        double start = gim_now();
        bool judged = judge(r, i, program, &verdicts[i], err);
        failed[i] = judged && verdicts[i].failed_cases;
        if (!judged)
            gim_test_fail(result, gim_test_at(r->plan, i), err);
        json_object_update_new(result,
                               json_pack("{sfsisI}", "seconds", gim_now() - start, "cases",
                                         verdicts[i].cases, "assertions", verdicts[i].assertions));
    }
    return explain_all(r, verdicts, failed, err);
}

bool gim_test_functions(gim_test_run *run, gim_session *session, const gim_test_plan *plan,
                        const bool *chosen, json_t *results, gim_error *err) {
    g_autofree bool *waiting = g_new(bool, plan->tests->len);
    for (guint i = 0; i < plan->tests->len; i++)
        waiting[i] = chosen[i] && !gim_test_at(plan, i)->is_golden;
    runner r = {.run = run,
                .session = session,
                .plan = plan,
                .results = results,
                .case_side = choose_case_side(plan->unit)};
    for (;;) {
        g_autofree bool *batch = take_batch(&r, waiting);
        if (!batch)
            return true;
        if (!run_batch(&r, batch, err))
            return false;
    }
}
