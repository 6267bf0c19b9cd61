/* What a run of tests will read and write, found before any test runs. */
#include "formats/format.h"
#include "inspect/test_run.h"

/* A shader that does not load counts as far as it got. Running its test reports the error. */
static gim_project *survey_shader(gim_test_run *run, const char *path) {
    gim_shader_desc shader = run->shader;
    shader.path = path;
    g_autoptr(gim_project) project = gim_project_new(&shader, NULL);
    gim_error ignored;
    bool loaded = gim_project_load(project, &shader, &ignored);
    gim_inputs_add_project(run->inputs, project);
    return loaded ? g_steal_pointer(&project) : NULL;
}

static void survey_file(gim_test_run *run, const char *path, GPtrArray *goldens,
                        GPtrArray *updated) {
    g_autoptr(gim_project) project = survey_shader(run, path);
    gim_error ignored;
    g_autoptr(gim_test_plan) plan = project ? gim_test_plan_new(project, &ignored) : NULL;
    if (!plan)
        return;
    GIM_EACH_POINTER (char, events, plan->event_files)
        gim_inputs_add(run->inputs, events);
    GIM_EACH (gim_test, test, plan->tests) {
        if (!test->golden)
            continue;
        gim_project_unref(survey_shader(run, test->shader));
        g_ptr_array_add(goldens, g_strdup(test->golden));
        if (run->update && gim_test_is_chosen(run, test))
            g_ptr_array_add(updated, g_strdup(test->golden));
    }
}

bool gim_test_survey(gim_test_run *run, const GPtrArray *files, gim_error *err) {
    gim_inputs_free(run->inputs);
    gim_inputs_free(run->settled_goldens);
    run->inputs = gim_inputs_new();
    run->settled_goldens = gim_inputs_new();
    gim_inputs_add_events(run->inputs, run->options);
    g_autoptr(GPtrArray) goldens = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) updated = g_ptr_array_new_with_free_func(g_free);
    GIM_EACH_POINTER (char, file, files)
        survey_file(run, file, goldens, updated);

    /* The goldens join the inputs last, since an update is meant to replace them. */
    bool allowed = true;
    GIM_EACH_POINTER (char, golden, updated)
        allowed = allowed && gim_overwrite_check(golden, GIM_FILE_PNG, run->inputs, err);
    GIM_EACH_POINTER (char, golden, goldens)
        gim_inputs_add(run->inputs, golden);
    return allowed;
}
