#include "inspect/test_run.h"

#include "playback/options.h"

void gim_test_run_clear(gim_test_run *run) {
    g_clear_pointer(&run->gpu, gim_gpu_free);
    g_clear_pointer(&run->inputs, gim_inputs_free);
    g_clear_pointer(&run->settled_goldens, gim_inputs_free);
}

bool gim_test_configure(const gim_test *test, gim_playback *playback, gim_error *err) {
    if (test->problem)
        *err = *test->problem;
    gim_playback_configure(playback, test->settings);
    return !test->problem;
}

gim_session *gim_test_load(gim_test_run *run, const char *path, const gim_test *test,
                           gim_error *err) {
    gim_shader_desc shader = run->shader;
    shader.path = path;
    g_autoptr(gim_session) session = gim_session_new();
    bool loaded = gim_session_load(session, &shader, run->options, err) &&
                  (!test || gim_test_configure(test, session->playback, err));
    for (guint i = 0; run->looked_at && i < session->project->store->dependencies->len; i++)
        g_ptr_array_add(run->looked_at, g_strdup(session->project->store->dependencies->pdata[i]));
    return loaded ? g_steal_pointer(&session) : NULL;
}

bool gim_test_start(gim_test_run *run, gim_session *session, const gim_scene_desc *desc,
                    gim_error *err) {
    bool started = gim_session_start(session, run->gpu, run->device, desc, err);
    run->gpu = session->gpu;
    session->owns_gpu = false;
    return started;
}

void gim_test_fail(json_t *result, const gim_test *test, gim_error *error) {
    if (test && !error->line)
        gim_error_locate(error, &test->at);
    json_array_append_new(json_object_get(result, "failures"), gim_error_json(error, "error"));
}

static json_t *new_result(const char *path, const gim_test *test) {
    return json_pack("{sososisfs[]}", "file", gim_json_text(path), "name",
                     gim_json_text(test ? test->name : "(file)"), "line",
                     test ? gim_token_line(&test->at) : 1, "seconds", 0.0, "failures");
}

static void finish(gim_test_run *run, json_t *result) {
    json_object_set_new(result, "passed",
                        json_boolean(!json_array_size(json_object_get(result, "failures"))));
    run->finished(run->self, result);
}

bool gim_test_is_chosen(const gim_test_run *run, const gim_test *test) {
    return !run->filter ||
           (strpbrk(run->filter, "*?") ? g_pattern_match_simple(run->filter, test->name)
                                       : strstr(test->name, run->filter) != NULL);
}

static bool run_golden(gim_test_run *run, const char *path, const gim_test *test, json_t *result,
                       gim_error *err) {
    double start = gim_now();
    bool updated = false;
    run->starting(run->self, path, test->name);
    if (!gim_test_golden(run, test, &updated, err)) {
        if (err->status == GIM_ERR_GL)
            return false;
        gim_test_fail(result, test, err);
    }
    json_object_update_new(result,
                           json_pack("{sfsb}", "seconds", gim_now() - start, "updated", updated));
    return true;
}

static bool run_tests(gim_test_run *run, const char *path, gim_error *err) {
    g_autoptr(gim_session) session = gim_test_load(run, path, NULL, err);
    g_autoptr(gim_test_plan) plan = session ? gim_test_plan_new(session->project, err) : NULL;
    if (!plan)
        return false;
    const GArray *tests = plan->tests;
    if (!tests->len)
        return gim_fail(err, GIM_CODE_NO_TESTS, "'%s' has no test_ function and no golden image",
                        path);

    g_autofree bool *chosen = g_new0(bool, tests->len);
    g_autoptr(json_t) results = json_array();
    for (guint i = 0; i < tests->len; i++) {
        const gim_test *test = gim_test_at(plan, i);
        chosen[i] = gim_test_is_chosen(run, test);
        json_array_append_new(results, new_result(path, test));
    }
    if (!gim_test_functions(run, session, plan, chosen, results, err))
        return false;
    for (guint i = 0; i < tests->len; i++) {
        const gim_test *test = gim_test_at(plan, i);
        if (chosen[i] && test->golden &&
            !run_golden(run, path, test, json_array_get(results, i), err))
            return false;
        if (chosen[i])
            finish(run, json_incref(json_array_get(results, i)));
    }
    return true;
}

bool gim_test_file(gim_test_run *run, const char *path, gim_error *err) {
    run->starting(run->self, path, NULL);
    if (run_tests(run, path, err))
        return true;
    if (err->status == GIM_ERR_GL)
        return false;
    json_t *result = new_result(path, NULL);
    gim_test_fail(result, NULL, err);
    finish(run, result);
    return true;
}
