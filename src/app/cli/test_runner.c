#include "cli/test_runner.h"

#include "cli/commands.h"
#include "cli/test_coverage.h"
#include "cli/test_report.h"
#include "cli/watchdog.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

/* Runs on the watchdog's thread. The main thread is stuck in a draw, or stops at its next call to
 * the watchdog. */
static void on_timeout(void *self, const gim_error *error) {
    const gim_test_runner *runner = self;
    runner->receive(runner->self, gim_test_message(GIM_TEST_STOPPED, gim_encode_error(error)));
}

/* Each step has the whole timeout. The watchdog is kept from the receiver while that is busy. */
static void tell(gim_test_runner *runner, gim_test_message_kind kind, json_t *content) {
    const gim_number_argument *given = &runner->arguments->timeout;
    double timeout = given->is_given ? given->value : DEFAULT_TIMEOUT_SECONDS;
    /* A worker may have to wait for its reader, which is no fault of the test. */
    gim_watchdog_arm(runner->arguments->worker ? 0 : timeout, NULL, NULL);
    runner->receive(runner->self, gim_test_message(kind, content));
    gim_watchdog_arm(timeout, on_timeout, runner);
}

static void on_starting(void *self, const char *file, const char *name) {
    tell(self, GIM_TEST_STARTING, gim_json_text(name ? name : "(file)"));
}

static void on_judged(void *self, const gim_test_result *result) {
    gim_test_runner *runner = self;
    tell(runner, GIM_TEST_JUDGED, gim_test_entry(runner->arguments, result));
}

static void on_finished(void *self, gim_test_result *result) {
    gim_test_runner *runner = self;
    if (result->golden && !result->failure_count)
        tell(runner, GIM_TEST_PASSED_GOLDEN, gim_encode_path(result->golden));
    tell(runner, GIM_TEST_FINISHED, gim_test_entry(runner->arguments, result));
    gim_result_free(result);
}

static void on_counted(void *self, const gim_line_report *report, const gim_error *problem) {
    if (report)
        tell(self, GIM_TEST_COUNTED, gim_coverage_encode(report));
    else
        tell(self, GIM_TEST_UNCOUNTED, gim_encode_error(problem));
}

void gim_test_runner_open(gim_test_runner *runner, gim_context *context,
                          const gim_settings *settings, const char *const *files) {
    const gim_arguments *arguments = runner->arguments;
    gim_test_desc desc = gim_cli_tests(arguments);
    desc.settings = settings;
    desc.starting = on_starting;
    desc.finished = on_finished;
    desc.self = runner;
    runner->run = gim_test_run_create(context, &desc, files);
    gim_test_run_on_verdict(runner->run, on_judged);
    if (arguments->coverage)
        gim_test_run_count_lines(runner->run, on_counted);
}

json_t *gim_test_runner_run(gim_test_runner *runner, const char *file) {
    gim_error error;
    bool can_go_on = gim_test_run_file(runner->run, file, &error);
    gim_watchdog_arm(0, NULL, NULL);
    return gim_test_message(GIM_TEST_DONE, can_go_on ? json_null() : gim_encode_error(&error));
}
