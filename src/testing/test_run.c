/* A run of tests: finding what it reads, then running file after file. */
#include "testing/test_run.h"

#include "base/file.h"
#include "inspect/line_counts.h"

enum { DEFAULT_CASES = 4096 };

gim_shader *gim_test_open(const gim_test_run *run, const char *path) {
    gim_shader_desc desc = run->desc.shader;
    desc.path = path;
    desc.source = NULL;
    gim_shader_options options = {.provider = run->desc.provider,
                                  .settings = run->desc.settings,
                                  .max_iterations = run->desc.max_iterations};
    return gim_shader_open(run->context, &desc, &options);
}

bool gim_test_configure(gim_shader *shader, const gim_test *test, gim_error *err) {
    if (test->problem) {
        *err = *test->problem;
        return false;
    }
    return gim_shader_set_all(shader, test->settings, err);
}

void gim_test_starting(const gim_test_run *run, const char *file, const char *name) {
    if (run->desc.starting)
        run->desc.starting(run->desc.self, file, name);
}

void gim_test_counted(const gim_test_run *run, gim_line_report *report, const gim_test *test,
                      gim_error *problem) {
    if (!report) {
        g_autofree char *context = g_strdup_printf("cannot count the lines of %s", test->name);
        gim_error_prefix(problem, context);
        if (!problem->line)
            gim_error_locate(problem, &test->at);
    }
    run->counted(run->desc.self, report, report ? NULL : problem);
    gim_result_free(report);
}

static bool is_chosen(const gim_test_run *run, const gim_test *test) {
    const char *filter = run->desc.filter;
    if (!filter)
        return true;
    return strpbrk(filter, "*?") ? g_pattern_match_simple(filter, test->name)
                                 : strstr(test->name, filter) != NULL;
}

static void note_read(gim_test_run *run, const char *path) {
    gim_read_files_add(run->read_files, path);
    g_ptr_array_add(run->dependencies, g_strdup(path));
}

/* A shader that does not load counts as far as it got. Running its test reports the error. */
static gim_shader *survey_shader(gim_test_run *run, const char *path) {
    gim_shader *shader = gim_test_open(run, path);
    for (const char *const *each = shader->files.dependencies; *each; each++)
        note_read(run, *each);
    return shader;
}

/* Appends the file's golden images to `goldens`, and those that may be rewritten to `updated`. */
static void survey_file(gim_test_run *run, const char *path, GPtrArray *goldens,
                        GPtrArray *updated) {
    g_autoptr(gim_shader) shader = survey_shader(run, path);
    g_autoptr(gim_test_plan) plan =
        gim_shader_is_loaded(shader, NULL) ? gim_test_plan_new(shader->project, NULL) : NULL;
    if (!plan)
        return;
    GIM_EACH_POINTER (char, events, plan->event_files)
        note_read(run, events);
    GIM_EACH (gim_test, test, plan->tests) {
        if (!test->is_golden)
            continue;
        gim_shader_free(survey_shader(run, test->shader));
        g_ptr_array_add(goldens, g_strdup(test->golden));
        if (run->desc.update && is_chosen(run, test))
            g_ptr_array_add(updated, g_strdup(test->golden));
    }
}

/* Notes that `file`, which counts from 1, uses the golden image that `key` stands for. Takes the
 * key, and returns the last other file that does so, or 0. */
static size_t note_user(GHashTable *last_users, char *key, size_t file) {
    size_t last = GPOINTER_TO_SIZE(g_hash_table_lookup(last_users, key));
    g_hash_table_insert(last_users, key, GSIZE_TO_POINTER(file));
    return last == file ? 0 : last;
}

/* An image that does not exist yet has no identity, and its name may be one with others that differ
 * only in letter case. */
static size_t note_golden(GHashTable *last_users, const char *golden, size_t file) {
    g_autofree char *resolved = gim_file_resolve(golden);
    g_autofree char *valid = g_utf8_make_valid(resolved, -1);
    size_t by_name = note_user(last_users, g_utf8_casefold(valid, -1), file);
    char *identity = gim_file_identity(golden);
    size_t by_identity = identity ? note_user(last_users, identity, file) : 0;
    return MAX(by_name, by_identity);
}

static void note_settings(gim_test_run *run, const gim_settings *settings) {
    if (settings->script)
        note_read(run, settings->script->path);
    GIM_EACH_POINTER (gim_script, preset, settings->presets)
        note_read(run, preset->path);
}

static void survey(gim_test_run *run) {
    if (run->desc.settings)
        note_settings(run, run->desc.settings);
    g_autoptr(GPtrArray) goldens = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) updated = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) last_users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; run->files[i]; i++) {
        guint first = goldens->len;
        survey_file(run, run->files[i], goldens, updated);
        size_t files_before = 0;
        for (guint golden = first; golden < goldens->len; golden++) {
            size_t last = note_golden(last_users, goldens->pdata[golden], i + 1);
            files_before = MAX(files_before, last);
        }
        g_array_append_val(run->files_before, files_before);
    }

    /* The goldens count as read only afterwards, since an update is meant to replace them. */
    gim_error problem;
    GIM_EACH_POINTER (char, golden, updated)
        if (run->refusal.status == GIM_OK &&
            !gim_overwrite_check(golden, GIM_FILE_PNG, run->read_files, &problem))
            run->refusal = problem;
    GIM_EACH_POINTER (char, golden, goldens)
        note_read(run, golden);
}

gim_test_run *gim_test_run_create(gim_context *context, const gim_test_desc *desc,
                                  const char *const *files) {
    gim_test_run *run = g_new(gim_test_run, 1);
    *run = (gim_test_run){.context = context,
                          .desc = *desc,
                          .files = files ? g_strdupv((char **)files) : g_new0(char *, 1),
                          .dependencies = g_ptr_array_new_null_terminated(8, g_free, true),
                          .read_files = gim_read_files_new(),
                          .passed_goldens = gim_read_files_new(),
                          .files_before = GIM_ARRAY(size_t)};
    if (!desc->cases)
        run->desc.cases = DEFAULT_CASES;
    survey(run);
    return run;
}

static void free_run(gim_test_run *run) {
    gim_read_files_free(run->read_files);
    gim_read_files_free(run->passed_goldens);
    g_ptr_array_unref(run->dependencies);
    g_array_unref(run->files_before);
    g_strfreev(run->files);
    g_free(run);
}

void gim_test_run_destroy(gim_test_run **run) {
    g_clear_pointer(run, free_run);
}

const char *const *gim_test_run_dependencies(const gim_test_run *run) {
    return (const char *const *)run->dependencies->pdata;
}

bool gim_test_run_check_report(const gim_test_run *run, const char *path, gim_error *err) {
    return gim_overwrite_rehearse(path, GIM_FILE_JUNIT, run->read_files, err);
}

bool gim_test_run_check_coverage(const gim_test_run *run, const char *path, gim_error *err) {
    return gim_overwrite_rehearse(path, GIM_FILE_LCOV, run->read_files, err);
}

void gim_test_run_on_verdict(gim_test_run *run,
                             void (*judged)(void *self, const gim_test_result *result)) {
    run->judged = judged;
}

void gim_test_run_count_lines(gim_test_run *run,
                              void (*counted)(void *self, const gim_line_report *report,
                                              const gim_error *problem)) {
    run->counted = counted;
}

size_t gim_test_run_files_before(const gim_test_run *run, size_t file) {
    return file < run->files_before->len ? g_array_index(run->files_before, size_t, file) : 0;
}

void gim_test_run_add_dependency(gim_test_run *run, const char *path) {
    note_read(run, path);
}

void gim_test_run_keep_golden(gim_test_run *run, const char *path) {
    gim_read_files_add(run->passed_goldens, path);
}

/* A NULL test stands for the whole file. */
static gim_test_result *new_result(const char *path, const gim_test *test) {
    gim_test_result *result = gim_result_new(sizeof *result);
    gim_arena *arena = gim_result_arena(result);
    *result = (gim_test_result){
        .kind = GIM_TEST_FILE, .file = gim_arena_text(arena, path), .name = "(file)", .line = 1};
    if (test) {
        result->kind = test->is_golden ? GIM_TEST_GOLDEN : GIM_TEST_FUNCTION;
        result->name = gim_arena_text(arena, test->name);
        result->line = gim_token_line(&test->at);
        result->is_property = test->arguments->len;
        result->golden = gim_arena_text(arena, test->golden);
    }
    return result;
}

/* A result has few failures, so the list is simply copied to grow. */
void gim_test_add_failure(gim_test_result *result, gim_test_failure failure) {
    GArray *failures =
        g_array_append_vals(GIM_ARRAY(gim_test_failure), result->failures, result->failure_count);
    g_array_append_val(failures, failure);
    result->failures =
        gim_arena_take_array(gim_result_arena(result), failures, &result->failure_count);
}

void gim_test_fail(gim_test_result *result, const gim_test *test, gim_error *error) {
    if (test && !error->line)
        gim_error_locate(error, &test->at);
    gim_diagnostic diagnostic = gim_arena_diagnostic(
        gim_result_arena(result), gim_error_diagnostic(error, GIM_SEVERITY_ERROR));
    gim_test_add_failure(result, (gim_test_failure){.diagnostic = diagnostic});
}

/* Fails only if there is no OpenGL. */
static bool run_golden(gim_test_run *run, const gim_test *test, gim_test_result *result,
                       gim_error *err) {
    double start = gim_now();
    gim_test_starting(run, result->file, test->name);
    if (!gim_test_golden(run, test, &result->was_updated, err)) {
        if (err->status == GIM_ERR_GL)
            return false;
        gim_test_fail(result, test, err);
    }
    result->seconds = gim_now() - start;
    return true;
}

static bool run_file(gim_test_run *run, const char *path, gim_shader *shader, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return false;
    g_autoptr(gim_test_plan) plan = gim_test_plan_new(shader->project, err);
    if (!plan) {
        /* Code that is too broken to find its tests in has all its errors listed by a check. */
        gim_shader_check(shader, NULL);
        return false;
    }
    if (!plan->tests->len)
        return gim_fail(err, GIM_CODE_NO_TESTS, "'%s' has no test_ function and no golden image",
                        path);

    if (run->counted) {
        gim_line_report *all_lines = gim_list_lines(plan->outline);
        run->counted(run->desc.self, all_lines, NULL);
        gim_result_free(all_lines);
    }
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(gim_result_free);
    GIM_EACH (gim_test, test, plan->tests)
        g_ptr_array_add(results, is_chosen(run, test) ? new_result(path, test) : NULL);
    if (!gim_test_functions(run, shader, plan, (gim_test_result **)results->pdata, err))
        return false;
    for (guint i = 0; i < results->len; i++) {
        const gim_test *test = gim_test_at(plan, i);
        if (!results->pdata[i])
            continue;
        if (test->is_golden && !run_golden(run, test, results->pdata[i], err))
            return false;
        run->desc.finished(run->desc.self, g_steal_pointer(&results->pdata[i]));
    }
    return true;
}

/* A file that does not compile has all its errors listed. */
static void fail_file(gim_test_result *result, const gim_shader *shader, gim_error *error) {
    for (size_t i = 0; gim_shader_diagnostic(shader, i); i++) {
        const gim_diagnostic *each = gim_shader_diagnostic(shader, i);
        if (each->severity == GIM_SEVERITY_ERROR)
            gim_test_add_failure(result, (gim_test_failure){.diagnostic = gim_arena_diagnostic(
                                                                gim_result_arena(result), *each)});
    }
    if (!result->failure_count)
        gim_test_fail(result, NULL, error);
}

bool gim_test_run_check(const gim_test_run *run, gim_error *err) {
    const gim_test_desc *desc = &run->desc;
    if (desc->cases < 1 || desc->cases > GIM_MAX_CASES || desc->only_case < 0 ||
        desc->only_case > GIM_MAX_CASES || desc->seed < 0 || !desc->finished)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "a run needs `finished`, a seed from 0, and cases from 0 to %d",
                        GIM_MAX_CASES);
    if (err && run->refusal.status != GIM_OK)
        *err = run->refusal;
    return run->refusal.status == GIM_OK;
}

bool gim_test_run_file(gim_test_run *run, const char *path, gim_error *err) {
    if (!gim_test_run_check(run, err))
        return false;
    gim_test_starting(run, path, NULL);
    g_autoptr(gim_shader) shader = gim_test_open(run, path);
    gim_error problem;
    if (run_file(run, path, shader, &problem))
        return true;
    if (problem.status == GIM_ERR_GL) {
        if (err)
            *err = problem;
        return false;
    }
    gim_test_result *result = new_result(path, NULL);
    fail_file(result, shader, &problem);
    run->desc.finished(run->desc.self, result);
    return true;
}

bool gim_test_run_all(gim_test_run *run, gim_error *err) {
    if (!gim_test_run_check(run, err))
        return false;
    for (char **file = run->files; *file; file++)
        if (!gim_test_run_file(run, *file, err))
            return false;
    return true;
}
