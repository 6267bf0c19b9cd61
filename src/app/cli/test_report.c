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
static char *repeat_command(const gim_arguments *arguments, const gim_test_result *result) {
    /* The self-test's files are built in, so no command could name them. */
    if (!result->is_property || !result->failed_cases || arguments->check)
        return NULL;
    g_autofree char *path = g_utf8_make_valid(result->file, -1);
    g_autofree char *quoted = g_shell_quote(path);
    return g_strdup_printf("gimbal test %s --filter %s --seed %d --case %d", quoted, result->name,
                           arguments->seed.value, result->first_failed_case);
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

static const char *verdict(const gim_test_result *result) {
    if (result->failure_count)
        return "FAIL";
    return result->was_updated ? "wrote" : "ok";
}

json_t *gim_test_entry(const gim_arguments *arguments, const gim_test_result *result) {
    g_autofree char *repeat = repeat_command(arguments, result);
    g_autofree char *details = describe_failure(result, repeat);
    json_t *entry = json_object();
    json_object_set_new(entry, "file", gim_json_text(result->file));
    json_object_set_new(entry, "name", gim_json_text(result->name));
    json_object_set_new(entry, "seconds", json_real(result->seconds));
    json_object_set_new(entry, "verdict", json_string(verdict(result)));
    json_object_set_new(entry, "details", gim_json_text(details));
    if (result->failure_count) {
        g_autofree char *message = gim_advised_message(&result->failures[0].diagnostic);
        json_object_set_new(entry, "failure", gim_json_text(message));
    }
    if (arguments->json)
        json_object_set_new(entry, "json", gim_test_result_json(result, repeat));
    return entry;
}

json_t *gim_test_error_entry(const gim_arguments *arguments, const char *file, const char *name,
                             const gim_error *error) {
    gim_test_failure failure = {.diagnostic = gim_error_diagnostic(error, GIM_SEVERITY_ERROR)};
    gim_test_result result = {.kind = GIM_TEST_FILE,
                              .file = file,
                              .name = name,
                              .failures = &failure,
                              .failure_count = 1};
    return gim_test_entry(arguments, &result);
}

static bool has_failed(const json_t *entry) {
    return json_object_get(entry, "failure") != NULL;
}

static char *escape_xml(const char *text) {
    g_autofree char *safe = gim_printable(text, true);
    return g_markup_escape_text(safe, -1);
}

static void append_junit_case(GString *xml, const json_t *entry) {
    g_autofree char *file = escape_xml(gim_json_string(entry, "file"));
    g_autofree char *name = escape_xml(gim_json_string(entry, "name"));
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.4f\">", file,
                           name, json_real_value(json_object_get(entry, "seconds")));
    if (has_failed(entry)) {
        g_autofree char *message = escape_xml(gim_json_string(entry, "failure"));
        g_autofree char *body = escape_xml(gim_json_string(entry, "details"));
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

static char *title_of(const json_t *entry) {
    return g_strdup_printf("%s: %s", gim_json_string(entry, "file"),
                           gim_json_string(entry, "name"));
}

static void print_tap(const json_t *entry, int number) {
    g_autofree char *title = title_of(entry);
    /* A '#' would start a directive, such as SKIP. */
    g_strdelimit(title, "#", '_');
    gim_print_line(stdout, "%s %d - %s", has_failed(entry) ? "not ok" : "ok", number, title);
    g_auto(GStrv) lines = g_strsplit(gim_json_string(entry, "details"), "\n", -1);
    for (char **line = lines; *line && line[1]; line++)
        printf("# %s\n", *line);
}

void gim_test_report_begin(const gim_test_report *report) {
    if (report->arguments->tap)
        puts("TAP version 13");
}

void gim_test_report_add_entry(gim_test_report *report, const json_t *entry) {
    const gim_arguments *arguments = report->arguments;
    if (has_failed(entry))
        report->failed++;
    else
        report->passed++;
    if (arguments->junit)
        append_junit_case(report->junit_cases, entry);
    if (arguments->tap) {
        print_tap(entry, report->passed + report->failed);
        return;
    }
    g_autofree char *title = title_of(entry);
    if (arguments->json)
        gim_test_document_add(report->document, json_object_get(entry, "json"));
    else
        gim_print_line(stdout, "%-5s %s", gim_json_string(entry, "verdict"), title);
    fputs(gim_json_string(entry, "details"), stderr);
}

void gim_test_report_add(gim_test_report *report, const gim_test_result *result) {
    g_autoptr(json_t) entry = gim_test_entry(report->arguments, result);
    gim_test_report_add_entry(report, entry);
}

bool gim_test_report_write_stopped(const gim_test_report *report, const gim_error *error,
                                   gim_error *err) {
    if (!report->arguments->junit)
        return true;
    g_autoptr(json_t) entry = gim_test_error_entry(report->arguments, "gimbal", "(run)", error);
    g_autoptr(GString) cases = g_string_new(report->junit_cases->str);
    append_junit_case(cases, entry);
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
