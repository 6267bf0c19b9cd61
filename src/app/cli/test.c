#include "base/file.h"
#include "cli/commands.h"
#include "cli/test_files.h"
#include "cli/test_runner.h"
#include "cli/test_workers.h"
#include "watcher.h"

enum { WATCH_QUIET_MS = 50 };

/* One run of the tests. */
typedef struct {
    const gim_arguments *arguments;
    GPtrArray *files;    /* NULL-terminated */
    GPtrArray *searched; /* the paths in which they were looked for */
    gim_test_runner runner;
    gim_test_report report;
    gim_test_progress progress;
} tester;

static bool write_coverage(const tester *t, gim_error *err) {
    const char *path = t->arguments->coverage;
    if (!path)
        return true;
    if (t->progress.uncounted.status == GIM_OK)
        return gim_coverage_write(t->progress.coverage, path, err);
    *err = t->progress.uncounted;
    gim_error_prefix(err, "--coverage");
    return false;
}

/* Coverage that cannot be written takes nothing from the other reports. */
static bool end_reports(const tester *t, gim_exit_status *status, gim_error *err) {
    gim_error problem;
    if (!write_coverage(t, &problem)) {
        gim_print_error(&problem, GIM_SEVERITY_ERROR);
        gim_cli_raise_status(status, problem.code);
    }
    if (t->report.failed)
        *status = MAX(*status, GIM_EXIT_FAILED);
    return gim_test_report_end(&t->report, err);
}

/* For the one file that runs in this process, which ends if that file is stopped. */
static void receive(void *self, json_t *message) {
    tester *t = self;
    gim_exit_status status = GIM_EXIT_FAILED;
    if (gim_test_progress_add(&t->progress, 0, message) == GIM_TEST_STOPPED)
        end_reports(t, &status, NULL);
}

/* Finds the files and all that they read. After a failure the tester is still whole, and knows of
 * as many as were found. */
static bool tester_init(tester *t, const gim_arguments *arguments, const gim_settings *settings,
                        gim_context *context, gim_error *err) {
    *t = (tester){.arguments = arguments,
                  .files = g_ptr_array_new_null_terminated(1, g_free, true),
                  .searched = g_ptr_array_new_with_free_func(g_free),
                  .runner = {.arguments = arguments, .receive = receive, .self = t}};
    gim_test_report_init(&t->report, arguments);
    bool found = gim_find_test_files(arguments->operands, t->files, t->searched, err);
    gim_test_progress_init(&t->progress, &t->report, t->files);
    gim_test_runner_open(&t->runner, context, settings, (const char *const *)t->files->pdata);
    return found;
}

static void tester_clear(tester *t) {
    gim_test_run_destroy(&t->runner.run);
    gim_test_progress_clear(&t->progress);
    gim_test_report_clear(&t->report);
    g_ptr_array_unref(t->files);
    g_ptr_array_unref(t->searched);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tester, tester_clear)

/* Checks that the JUnit report may be written, and at once replaces an earlier one with a report of
 * `reason`, so that it cannot pass for this run's. */
static bool claim_junit(const tester *t, const gim_error *reason, gim_error *err) {
    const char *path = t->arguments->junit;
    if (!path)
        return true;
    if (!gim_test_run_check_report(t->runner.run, path, err)) {
        gim_error_prefix(err, "--junit");
        return false;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    return gim_test_report_write_stopped(&t->report, reason, err);
}

void gim_test_report_usage_error(const gim_arguments *arguments, const gim_error *error) {
    if (arguments->worker || !g_file_test(arguments->junit, G_FILE_TEST_IS_REGULAR))
        return;
    g_auto(tester) t = {0};
    tester_init(&t, arguments, arguments->settings, NULL, NULL);
    claim_junit(&t, error, NULL);
}

static bool check_coverage_path(const tester *t, gim_error *err) {
    const gim_arguments *arguments = t->arguments;
    if (!arguments->coverage)
        return true;
    if (!gim_test_run_check_coverage(t->runner.run, arguments->coverage, err)) {
        gim_error_prefix(err, "--coverage");
        return false;
    }
    g_autofree char *coverage = gim_file_resolve(arguments->coverage);
    g_autofree char *junit = arguments->junit ? gim_file_resolve(arguments->junit) : NULL;
    if (g_strcmp0(coverage, junit) == 0 && !gim_file_is_special(coverage))
        return gim_fail(err, GIM_CODE_OVERWRITE, "--coverage and --junit both name '%s'",
                        arguments->coverage);
    return true;
}

static bool run_files(tester *t, gim_error *err) {
    if (!check_coverage_path(t, err))
        return false;
    gim_test_report_begin(&t->report);
    if (!gim_test_run_check(t->runner.run, err))
        return false;
    /* A single file has no other to hold up, so it is spared the start of a worker. */
    if (t->files->len == 1)
        receive(t, gim_test_runner_run(&t->runner, t->files->pdata[0]));
    else if (!gim_run_in_workers(t->runner.run, &t->progress, err))
        return false;
    if (t->progress.fatal.status != GIM_OK) {
        *err = t->progress.fatal;
        return false;
    }
    if (t->report.passed + t->report.failed == 0)
        return gim_fail(err, GIM_CODE_NO_TESTS, "no test matches --filter %s",
                        t->arguments->filter);
    return true;
}

/* Unless `is_ready`, `err` says why no test can run, and only the JUnit report is written. */
static bool run_and_report(tester *t, bool is_ready, gim_exit_status *status, gim_error *err) {
    gim_error unfinished;
    gim_error_set(&unfinished, GIM_CODE_INTERRUPTED, "the run did not finish");
    if (!claim_junit(t, &unfinished, err))
        return false;
    if (is_ready && run_files(t, err))
        return end_reports(t, status, err);
    gim_error problem;
    if (!gim_test_report_write_stopped(&t->report, err, &problem))
        gim_print_error(&problem, GIM_SEVERITY_ERROR);
    return false;
}

typedef struct {
    const gim_arguments *arguments;
    gim_context *context;
} watch_state;

/* Settings hold an events file or a preset as it was when they were made, and a copy reads it
 * again. */
static gim_settings *reread_settings(const gim_settings *settings, gim_error *err) {
    gim_settings *copy = gim_settings_create();
    for (size_t i = 0; copy && gim_settings_at(settings, i); i++)
        if (!gim_settings_add(copy, gim_settings_at(settings, i), err))
            gim_settings_destroy(&copy);
    return copy;
}

static void watch_inputs(const tester *t, gim_watcher *watcher) {
    for (const char *const *path = gim_test_run_dependencies(t->runner.run); *path; path++)
        g_ptr_array_add(t->searched, g_strdup(*path));
    gim_error error;
    if (gim_watcher_set(watcher, t->searched, &error))
        gim_print_line(stderr, "Waiting for a save. Ctrl-C quits.");
    else
        gim_print_error(&error, GIM_SEVERITY_WARNING);
}

static void run_again(void *self, gim_watcher *watcher) {
    const watch_state *state = self;
    const gim_arguments *arguments = state->arguments;
    gim_error error;
    gim_settings *settings = reread_settings(arguments->settings, &error);
    tester t;
    bool found = tester_init(&t, arguments, settings ? settings : arguments->settings,
                             state->context, &error);
    gim_exit_status status = GIM_EXIT_SUCCESS;
    if (!run_and_report(&t, found && settings, &status, &error))
        gim_print_error(&error, GIM_SEVERITY_ERROR);
    watch_inputs(&t, watcher);
    tester_clear(&t);
    gim_settings_destroy(&settings);
}

/* Runs until a signal ends the process. */
static bool watch(const gim_arguments *arguments, gim_context *context, gim_error *err) {
    uv_loop_t loop;
    int result = uv_loop_init(&loop);
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot watch for saves: %s", uv_strerror(result));
    watch_state state = {.arguments = arguments, .context = context};
    gim_watcher *watcher =
        gim_watcher_new(&loop, WATCH_QUIET_MS, gim_is_test_file, run_again, &state);
    run_again(&state, watcher);
    uv_run(&loop, UV_RUN_DEFAULT);
    gim_watcher_free(watcher);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return gim_fail(err, GIM_CODE_CANNOT_READ, "there is nothing that can be watched for saves");
}

static bool run_once(const gim_arguments *arguments, gim_context *context, gim_exit_status *status,
                     gim_error *err) {
    g_auto(tester) t = {0};
    bool found = tester_init(&t, arguments, arguments->settings, context, err);
    return run_and_report(&t, found, status, err);
}

bool gim_command_test(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    gim_context *context = gim_cli_context(arguments, err);
    if (!context)
        return false;
    bool finished;
    if (arguments->worker)
        finished = gim_serve_as_worker(arguments, context, err);
    else if (arguments->watch)
        finished = watch(arguments, context, err);
    else
        finished = run_once(arguments, context, status, err);
    gim_context_destroy(&context);
    return finished;
}
