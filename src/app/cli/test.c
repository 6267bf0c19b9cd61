#include "cli/commands.h"
#include "cli/test_files.h"
#include "cli/test_report.h"
#include "cli/watchdog.h"
#include "watcher.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60, WATCH_QUIET_MS = 50 };

/* One run of the tests. */
typedef struct {
    const gim_arguments *arguments;
    GPtrArray *files;    /* NULL-terminated */
    GPtrArray *searched; /* the paths in which they were looked for */
    gim_test_desc desc;
    gim_test_run *run;
    gim_test_report report;
    double timeout;
    char *file, *name; /* of the step under way */
} tester;

/* Runs on the watchdog's thread. The main thread is stuck in a draw, or stops at its next call to
 * the watchdog. */
static void on_timeout(void *self, const gim_error *error) {
    tester *t = self;
    gim_test_report_add_error(&t->report, t->file, t->name, error);
    gim_test_report_end(&t->report, NULL);
}

/* These two first take on_timeout away from the watchdog, since they change what it reads. */
static void on_starting(void *self, const char *file, const char *name) {
    tester *t = self;
    gim_watchdog_arm(t->timeout, NULL, NULL);
    g_free(t->file);
    g_free(t->name);
    t->file = g_strdup(file);
    t->name = g_strdup(name ? name : "(file)");
    gim_watchdog_arm(t->timeout, on_timeout, t);
}

static void on_finished(void *self, gim_test_result *result) {
    tester *t = self;
    gim_watchdog_arm(t->timeout, NULL, NULL);
    gim_test_report_add(&t->report, result);
    gim_result_free(result);
}

/* Finds the files and all that they read. After a failure the tester is still whole, and knows of
 * as many as were found. */
static bool tester_init(tester *t, const gim_arguments *arguments, const gim_settings *settings,
                        gim_context *context, gim_error *err) {
    *t = (tester){
        .arguments = arguments,
        .files = g_ptr_array_new_null_terminated(1, g_free, true),
        .searched = g_ptr_array_new_with_free_func(g_free),
        .desc = {.shader = gim_cli_shader(arguments, NULL),
                 .settings = settings,
                 .filter = arguments->filter,
                 .seed = arguments->seed.value,
                 .cases = arguments->cases.value,
                 .has_only_case = arguments->only_case.is_given,
                 .only_case = arguments->only_case.value,
                 .update = arguments->update,
                 .max_iterations = arguments->max_iterations.value,
                 .starting = on_starting,
                 .finished = on_finished,
                 .self = t},
        .timeout = arguments->timeout.is_given ? arguments->timeout.value : DEFAULT_TIMEOUT_SECONDS,
    };
    gim_test_report_init(&t->report, arguments);
    bool found = gim_find_test_files(arguments->operands, t->files, t->searched, err);
    t->run = gim_test_run_create(context, &t->desc, (const char *const *)t->files->pdata);
    return found;
}

static void tester_clear(tester *t) {
    gim_test_run_destroy(&t->run);
    gim_test_report_clear(&t->report);
    g_ptr_array_unref(t->files);
    g_ptr_array_unref(t->searched);
    g_free(t->file);
    g_free(t->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tester, tester_clear)

/* Checks that the JUnit report may be written, and at once replaces an earlier one with a report of
 * `reason`, so that it cannot pass for this run's. */
static bool claim_junit(const tester *t, const gim_error *reason, gim_error *err) {
    const char *path = t->arguments->junit;
    if (!path)
        return true;
    if (!gim_test_run_check_report(t->run, path, err)) {
        gim_error_prefix(err, "--junit");
        return false;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    return gim_test_report_write_stopped(&t->report, reason, err);
}

void gim_test_report_usage_error(const gim_arguments *arguments, const gim_error *error) {
    if (!g_file_test(arguments->junit, G_FILE_TEST_IS_REGULAR))
        return;
    g_auto(tester) t = {0};
    tester_init(&t, arguments, arguments->settings, NULL, NULL);
    claim_junit(&t, error, NULL);
}

static bool run_files(tester *t, gim_error *err) {
    gim_test_report_begin(&t->report);
    bool finished = gim_test_run_all(t->run, err);
    gim_watchdog_arm(0, NULL, NULL);
    if (!finished)
        return false;
    if (t->report.passed + t->report.failed == 0)
        return gim_fail(err, GIM_CODE_NO_TESTS, "no test matches --filter %s", t->desc.filter);
    return true;
}

/* Unless `is_ready`, `err` says why no test can run, and only the JUnit report is written. */
static bool run_and_report(tester *t, bool is_ready, gim_error *err) {
    gim_error unfinished;
    gim_error_set(&unfinished, GIM_CODE_INTERRUPTED, "the run did not finish");
    if (!claim_junit(t, &unfinished, err))
        return false;
    if (is_ready && run_files(t, err))
        return gim_test_report_end(&t->report, err);
    gim_error problem;
    if (!gim_test_report_write_stopped(&t->report, err, &problem))
        gim_print_error(&problem, GIM_SEVERITY_ERROR);
    return false;
}

typedef struct {
    const gim_arguments *arguments;
    gim_context *context;
} watch_state;

/* Settings hold an events file as it was when they were made, and a copy reads it again. */
static gim_settings *reread_settings(const gim_settings *settings, gim_error *err) {
    gim_settings *copy = gim_settings_create();
    for (size_t i = 0; copy && gim_settings_at(settings, i); i++)
        if (!gim_settings_add(copy, gim_settings_at(settings, i), err))
            gim_settings_destroy(&copy);
    return copy;
}

static void watch_inputs(const tester *t, gim_watcher *watcher) {
    for (const char *const *path = gim_test_run_dependencies(t->run); *path; path++)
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
    if (!run_and_report(&t, found && settings, &error))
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
    if (!run_and_report(&t, found, err))
        return false;
    if (t.report.failed)
        *status = GIM_EXIT_FAILED;
    return true;
}

bool gim_command_test(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    gim_context *context = gim_cli_context(arguments, err);
    if (!context)
        return false;
    bool finished = arguments->watch ? watch(arguments, context, err)
                                     : run_once(arguments, context, status, err);
    gim_context_destroy(&context);
    return finished;
}
