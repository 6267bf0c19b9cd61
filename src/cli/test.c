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

/* Hidden folders, and links to folders, are passed over. */
static void find_files(const char *folder, GPtrArray *files, GPtrArray *folders) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_ptr_array_add(folders, g_build_filename(folder, "/", NULL));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path =
            gim_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
        if (*name == '.')
            continue;
        if (gim_is_test_file(name))
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            find_files(path, files, folders);
    }
}

static bool collect(const tester *t, GPtrArray *files, gim_error *err) {
    for (guint i = 0; i < MAX(t->arguments->operands->len, 1); i++) {
        const char *path = t->arguments->operands->len ? gim_operand(t->arguments, i) : ".";
        g_ptr_array_add(t->run.looked_at, g_strdup(path));
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return gim_fail(err, GIM_ERR_FILE, "'%s' does not exist", path);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            find_files(path, files, t->run.looked_at);
        else
            g_ptr_array_add(files, g_strdup(path));
    }
    g_ptr_array_sort(files, compare_paths);
    GIM_EACH_POINTER (char, file, files)
        if (t->report.junit_path && gim_file_same(file, t->report.junit_path))
            return gim_fail(err, GIM_ERR_USAGE, "'%s' is a test, so --junit will not replace it",
                            file);
    return files->len || gim_fail(err, GIM_ERR_SHADER, "no *.test.glsl file was found");
}

static int run_once(tester *t, gim_error *err) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(t->run.looked_at, 0);
    if (!collect(t, files, err))
        return -1;
    gim_report_begin(&t->report);
    bool ran = true;
    for (guint i = 0; ran && i < files->len; i++)
        ran = gim_test_file(&t->run, files->pdata[i], err);
    gim_watchdog_arm(0, NULL, NULL);
    ran = ran &&
          (json_array_size(t->report.results) ||
           gim_fail(err, GIM_ERR_SHADER, "no test matches --filter %s", t->run.filter)) &&
          gim_report_end(&t->report, err);
    g_clear_pointer(&t->report.results, json_decref);
    return ran ? t->report.failed > 0 : -1;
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
    gim_gpu_free(t.run.gpu);
    g_free(t.file);
    g_free(t.name);
    return status;
}
