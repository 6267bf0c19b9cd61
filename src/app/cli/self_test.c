#include "cli/self_test.h"

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/test_report.h"
#include "cli/watchdog.h"

enum { SECONDS_FOR_A_TEST = 60 };

/* What has been printed stays, should the driver hang or crash in the next test. */
static void on_starting(void *self, const char *file, const char *name) {
    fflush(stdout);
    gim_watchdog_arm(SECONDS_FOR_A_TEST, NULL, NULL);
}

static void on_finished(void *report, gim_test_result *result) {
    gim_test_report_add(report, result);
    gim_result_free(result);
}

static void print_precision(const gim_precision *precision) {
    for (int i = 0; i < GIM_MEASURED_FUNCTIONS && precision->functions[i].expression; i++) {
        const gim_function_error *measured = &precision->functions[i];
        printf("largest %s error of %s: %.1e\n", measured->is_relative ? "relative" : "absolute",
               measured->expression, measured->error);
    }
    printf("tolerance factor: %.4g\n", precision->tolerance_factor);
}

static json_t *errors_json(const gim_precision *precision) {
    const gim_type number = {.scalar = GIM_FLOAT, .rows = 1, .columns = 1};
    json_t *array = json_array();
    for (int i = 0; i < GIM_MEASURED_FUNCTIONS && precision->functions[i].expression; i++) {
        const gim_function_error *measured = &precision->functions[i];
        json_array_append_new(array,
                              json_pack("{s:s, s:o, s:b}", "expression", measured->expression,
                                        "error", gim_json_numbers(number, &measured->error),
                                        "relative", measured->is_relative));
    }
    return array;
}

static void print_document(const gim_info_summary *info, const gim_test_report *report,
                           const gim_precision *precision) {
    json_t *check = gim_test_document_json(report->document, report->passed, report->failed);
    json_object_set_new(check, "precision", errors_json(precision));
    json_object_set_new(check, "tolerance_factor", json_real(precision->tolerance_factor));
    json_t *document = gim_info_json(info);
    json_object_set_new(document, "check", check);
    gim_json_print(document);
}

bool gim_cli_self_test(const gim_arguments *arguments, const gim_info_summary *info,
                       gim_exit_status *status, gim_error *err) {
    g_auto(gim_cli_session) session = {.context = gim_cli_context(arguments, err)};
    if (!session.context)
        return false;
    g_auto(gim_test_report) report = {0};
    gim_test_report_init(&report, arguments);
    gim_test_report_begin(&report);
    gim_self_test_desc desc = {.starting = on_starting, .finished = on_finished, .self = &report};
    gim_precision precision;
    bool finished = gim_self_test(session.context, &desc, &precision, err);
    gim_watchdog_arm(0, NULL, NULL);
    if (!finished)
        return false;
    if (report.failed)
        *status = GIM_EXIT_FAILED;
    if (arguments->json) {
        print_document(info, &report, &precision);
        return true;
    }
    if (!arguments->tap)
        print_precision(&precision);
    return gim_test_report_end(&report, err);
}
