#include "cli/test_report.h"

#include "advice.h"
#include "base/file.h"
#include "cli/json.h"
#include "cli/print.h"

void gim_test_report_init(gim_test_report *report, const gim_arguments *arguments) {
    *report = (gim_test_report){.arguments = arguments,
                                .junit_cases = g_string_new(NULL),
                                .document = gim_test_document_new()};
}

void gim_test_report_clear(gim_test_report *report) {
    g_string_free(report->junit_cases, true);
    gim_test_document_free(report->document);
}

/* The command that runs a property test's first failed case again; NULL for any other result. */
static char *repeat_command(const gim_test_report *report, const gim_test_result *result) {
    /* The self-test's files are built in, so no command could name them. */
    if (!result->is_property || !result->failed_cases || report->arguments->check)
        return NULL;
    g_autofree char *path = g_utf8_make_valid(result->file, -1);
    g_autofree char *quoted = g_shell_quote(path);
    return g_strdup_printf("gimbal test %s --filter %s --seed %d --case %d", quoted, result->name,
                           report->arguments->seed.value, result->first_failed_case);
}

/* Everything that is known about a failure, as whole lines that are safe to print. */
static char *describe_failure(const gim_test_result *result, const char *repeat) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < result->print_count; i++)
        gim_append_print(text, &result->prints[i]);
    for (size_t i = 0; i < result->failure_count; i++)
        gim_append_diagnostic(text, &result->failures[i].diagnostic);
    for (size_t i = 0; i < result->input_count; i++) {
        g_autofree char *value = gim_format_value(&result->inputs[i].value);
        g_string_append_printf(text, "input: %s = %s\n", result->inputs[i].name, value);
    }
    if (repeat) {
        g_autofree char *safe = gim_printable(repeat, false);
        g_string_append_printf(text, "%d of %d cases failed. Repeat this one with: %s\n",
                               result->failed_cases, result->cases, safe);
    }
    return g_string_free(text, false);
}

static char *escape_xml(const char *text) {
    g_autofree char *safe = gim_printable(text, true);
    return g_markup_escape_text(safe, -1);
}

static void append_junit_case(GString *xml, const gim_test_result *result, const char *details) {
    g_autofree char *file = escape_xml(result->file);
    g_autofree char *name = escape_xml(result->name);
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.4f\">", file,
                           name, result->seconds);
    if (result->failure_count) {
        g_autofree char *advised = gim_advised_message(&result->failures[0].diagnostic);
        g_autofree char *message = escape_xml(advised);
        g_autofree char *body = escape_xml(details);
        g_string_append_printf(xml, "<failure message=\"%s\">%s</failure>", message, body);
    }
    g_string_append(xml, "</testcase>\n");
}

static bool write_junit(const char *path, const GString *cases, int passed, int failed,
                        gim_error *err) {
    g_autofree char *xml =
        g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                        "<testsuites>\n"
                        "  <testsuite name=\"gimbal\" tests=\"%d\" failures=\"%d\">\n"
                        "%s"
                        "  </testsuite>\n"
                        "</testsuites>\n",
                        passed + failed, failed, cases->str);
    return gim_file_write(path, xml, strlen(xml), true, err);
}

static void print_tap(const gim_test_result *result, int number, const char *details) {
    g_autofree char *title = g_strdup_printf("%s: %s", result->file, result->name);
    /* A '#' would start a directive, such as SKIP. */
    g_strdelimit(title, "#", '_');
    gim_print_line(stdout, "%s %d - %s", result->failure_count ? "not ok" : "ok", number, title);
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    for (char **line = lines; *line && line[1]; line++)
        printf("# %s\n", *line);
}

static const char *verdict(const gim_test_result *result) {
    if (result->failure_count)
        return "FAIL";
    return result->was_updated ? "wrote" : "ok";
}

void gim_test_report_begin(const gim_test_report *report) {
    if (report->arguments->tap)
        puts("TAP version 13");
}

void gim_test_report_add(gim_test_report *report, const gim_test_result *result) {
    const gim_arguments *arguments = report->arguments;
    if (result->failure_count)
        report->failed++;
    else
        report->passed++;
    g_autofree char *repeat = repeat_command(report, result);
    g_autofree char *details = describe_failure(result, repeat);
    if (arguments->junit)
        append_junit_case(report->junit_cases, result, details);
    if (arguments->tap) {
        print_tap(result, report->passed + report->failed, details);
        return;
    }
    if (arguments->json)
        gim_test_document_add(report->document, result, repeat);
    else
        gim_print_line(stdout, "%-5s %s: %s", verdict(result), result->file, result->name);
    fputs(details, stderr);
}

/* The result points to its arguments. */
static gim_test_result failed_result(const char *file, const char *name,
                                     const gim_test_failure *failure) {
    return (gim_test_result){
        .kind = GIM_TEST_FILE, .file = file, .name = name, .failures = failure, .failure_count = 1};
}

void gim_test_report_add_error(gim_test_report *report, const char *file, const char *name,
                               const gim_error *error) {
    gim_test_failure failure = {.diagnostic = gim_error_diagnostic(error, GIM_SEVERITY_ERROR)};
    gim_test_result result = failed_result(file, name, &failure);
    gim_test_report_add(report, &result);
}

bool gim_test_report_write_stopped(const gim_test_report *report, const gim_error *error,
                                   gim_error *err) {
    if (!report->arguments->junit)
        return true;
    gim_test_failure failure = {.diagnostic = gim_error_diagnostic(error, GIM_SEVERITY_ERROR)};
    gim_test_result result = failed_result("gimbal", "(run)", &failure);
    g_autofree char *details = describe_failure(&result, NULL);
    g_autoptr(GString) cases = g_string_new(report->junit_cases->str);
    append_junit_case(cases, &result, details);
    return write_junit(report->arguments->junit, cases, report->passed, report->failed + 1, err);
}

bool gim_test_report_end(const gim_test_report *report, gim_error *err) {
    const gim_arguments *arguments = report->arguments;
    bool written = true;
    if (arguments->junit)
        written =
            write_junit(arguments->junit, report->junit_cases, report->passed, report->failed, err);
    /* With --json, the error of a report that was not written is the one document. */
    if (arguments->tap)
        gim_print_line(stdout, "1..%d", report->passed + report->failed);
    else if (!arguments->json)
        gim_print_line(stdout, "%d passed, %d failed", report->passed, report->failed);
    else if (written)
        gim_json_print(gim_test_document_json(report->document, report->passed, report->failed));
    return written;
}
