#include <errno.h>
#include <glib/gstdio.h>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/test_report.h"
#include "cli/watchdog.h"
#include "inspect/test_run.h"
#include "playback/options.h"
#include "studio/watcher.h"

typedef struct {
    const gim_arguments *arguments;
    gim_test_run run;
    gim_report report;
    double timeout;
    char *file, *name; /* of the step under way */
} tester;

/* The main thread is stuck in a draw, or stops at its next call to the watchdog. */
static void timed_out(void *self, const gim_error *error) {
    tester *t = self;
    gim_report_add(&t->report, json_pack("{sososbs[o]}", "file", gim_json_text(t->file), "name",
                                         gim_json_text(t->name), "passed", false, "failures",
                                         gim_error_json(error, "error")));
    gim_report_end(&t->report, NULL);
}

static void starting(void *self, const char *file, const char *name) {
    tester *t = self;
    gim_watchdog_arm(t->timeout, NULL, NULL);
    g_free(t->file);
    g_free(t->name);
    t->file = g_strdup(file);
    t->name = g_strdup(name ? name : "(file)");
    gim_watchdog_arm(t->timeout, timed_out, t);
}

static void finished(void *self, json_t *result) {
    tester *t = self;
    gim_watchdog_arm(t->timeout, NULL, NULL);
    gim_report_add(&t->report, result);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden names, and links to folders, are passed over. Whatever cannot be looked at could hold a
 * test, so it is an error. */
static bool find_files(const char *folder, GPtrArray *files, GPtrArray *folders, gim_error *err) {
    g_ptr_array_add(folders, g_build_filename(folder, "/", NULL));
    g_autoptr(GPtrArray) names = gim_folder_list(folder, err);
    if (!names)
        return false;
    GIM_EACH_POINTER (char, name, names) {
        if (*name == '.')
            continue;
        g_autofree char *path =
            gim_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
        GStatBuf status = {0};
        if (gim_is_test_file(name))
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (g_lstat(path, &status) != 0 && errno != ENOENT)
            return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s': %s", path,
                            g_strerror(errno));
        else if (S_ISDIR(status.st_mode) && !find_files(path, files, folders, err))
            return false;
    }
    return true;
}

static bool collect(const tester *t, GPtrArray *files, gim_error *err) {
    for (guint i = 0; i < MAX(t->arguments->operands->len, 1); i++) {
        const char *path = t->arguments->operands->len ? gim_operand(t->arguments, i) : ".";
        g_ptr_array_add(t->run.looked_at, g_strdup(path));
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return gim_fail(err, GIM_CODE_CANNOT_READ, "'%s' does not exist", path);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(path));
        else if (!find_files(path, files, t->run.looked_at, err))
            return false;
    }
    g_ptr_array_sort(files, compare_paths);
    return files->len || gim_fail(err, GIM_CODE_NO_TESTS, "no *.test.glsl file was found");
}

/* An earlier report gives way at once to a failure, so that it cannot pass for this run's if the
 * process is killed. */
static bool claim_junit(const tester *t, gim_error *err) {
    const char *path = t->report.junit_path;
    if (!path)
        return true;
    if (!gim_overwrite_rehearse(path, GIM_FILE_JUNIT, t->run.inputs, err)) {
        gim_error_prefix(err, "--junit");
        return false;
    }
    gim_error unfinished;
    gim_error_set(&unfinished, GIM_CODE_INTERRUPTED, "the run did not finish");
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           gim_report_stopped(&t->report, &unfinished, err);
}

static bool run_files(tester *t, const GPtrArray *files, gim_error *err) {
    gim_report_begin(&t->report);
    bool ran = true;
    for (guint i = 0; ran && i < files->len; i++)
        ran = gim_test_file(&t->run, files->pdata[i], err);
    gim_watchdog_arm(0, NULL, NULL);
    return ran && (json_array_size(t->report.results) ||
                   gim_fail(err, GIM_CODE_NO_TESTS, "no test matches --filter %s", t->run.filter));
}

static int run_once(tester *t, gim_error *err) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(t->run.looked_at, 0);
    bool found = collect(t, files, err);
    bool may_update = gim_test_survey(&t->run, files, found ? err : NULL);
    if (!claim_junit(t, err))
        return -1;
    if (found && may_update && run_files(t, files, err))
        return gim_report_end(&t->report, err) ? t->report.failed > 0 : -1;
    gim_error problem;
    if (!gim_report_stopped(&t->report, err, &problem))
        gim_print_error(&problem, "error");
    g_clear_pointer(&t->report.results, json_decref);
    return -1;
}

static void run_again(void *self, gim_watcher *watcher) {
    tester *t = self;
    gim_error error;
    if (run_once(t, &error) < 0)
        gim_print_error(&error, "error");
    if (gim_watcher_set(watcher, t->run.looked_at, &error))
        gim_print_line(stderr, "Waiting for a save. Ctrl-C quits.");
    else
        gim_print_error(&error, "warning");
}

static void watch(tester *t) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    gim_watcher *watcher = gim_watcher_new(&loop, 50, gim_is_test_file, run_again, t);
    run_again(t, watcher);
    uv_run(&loop, UV_RUN_DEFAULT);
}

int gim_command_test(const gim_arguments *arguments, gim_error *err) {
    g_autoptr(GPtrArray) looked_at = g_ptr_array_new_with_free_func(g_free);
    tester t = {arguments, .timeout = 60};
    t.run = (gim_test_run){gim_cli_shader(arguments, NULL),
                           gim_playback_arguments(arguments),
                           .filter = gim_argument(arguments, "filter"),
                           .seed = 1,
                           .cases = 4096,
                           .only_case = -1,
                           .update = gim_argument(arguments, "update"),
                           .starting = starting,
                           .finished = finished,
                           .self = &t,
                           .looked_at = looked_at};
    t.report.format = gim_argument(arguments, "json")  ? GIM_REPORT_JSON
                      : gim_argument(arguments, "tap") ? GIM_REPORT_TAP
                                                       : GIM_REPORT_TEXT;
    t.report.junit_path = gim_argument(arguments, "junit");
    g_autoptr(gim_playback) rehearsal = gim_playback_new();
    if (!gim_options_apply(rehearsal, t.run.options, err) ||
        !gim_cli_device(arguments, &t.run.device, err) ||
        !gim_argument_integer(arguments, "seed", 0, G_MAXINT, &t.run.seed, err) ||
        !gim_argument_integer(arguments, "cases", 1, GIM_MAX_CASES, &t.run.cases, err) ||
        !gim_argument_integer(arguments, "case", 0, GIM_MAX_CASES, &t.run.only_case, err) ||
        !gim_argument_number(arguments, "timeout", 0, 1e9, &t.timeout, err))
        return -1;
    if (gim_argument(arguments, "watch"))
        watch(&t);
    int status = run_once(&t, err);
    gim_test_run_clear(&t.run);
    g_free(t.file);
    g_free(t.name);
    return status;
}
