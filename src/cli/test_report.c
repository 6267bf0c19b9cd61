#include "cli/test_report.h"

#include "base/file.h"

static bool has_passed(const json_t *result) {
    return json_is_true(json_object_get(result, "passed"));
}

/* Everything that is known about a failure, safe to print. */
static char *describe_failure(const json_t *result) {
    GString *text = g_string_new(NULL);
    const json_t *inputs = json_object_get(result, "inputs"),
                 *prints = json_object_get(result, "prints");
    const json_t *failures = json_object_get(result, "failures");
    for (size_t i = 0; i < json_array_size(prints); i++)
        gim_append_print(text, json_array_get(prints, i));
    for (size_t i = 0; i < json_array_size(failures); i++)
        gim_append_diagnostic(text, json_array_get(failures, i));
    for (size_t i = 0; i < json_array_size(inputs); i++)
        g_string_append_printf(text, "input: %s = %s\n",
                               gim_json_string(json_array_get(inputs, i), "name"),
                               gim_json_string(json_array_get(inputs, i), "text"));
    g_autofree char *repeat = gim_printable(gim_json_string(result, "repeat"), false);
    if (*repeat)
        g_string_append_printf(text, "%d of %d cases failed. Repeat this one with: %s\n",
                               gim_json_int(result, "failed_cases"), gim_json_int(result, "cases"),
                               repeat);
    return g_string_free(text, false);
}

void gim_report_begin(gim_report *report) {
    report->results = json_array();
    report->failed = 0;
    if (report->format == GIM_REPORT_TAP)
        puts("TAP version 13");
}

static void print_tap(const gim_report *report, const json_t *result, const char *details) {
    g_autofree char *title =
        g_strdup_printf("%s: %s", gim_json_string(result, "file"), gim_json_string(result, "name"));
    /* A '#' would start a directive, such as SKIP. */
    gim_print_line(stdout, "%sok %zu - %s", has_passed(result) ? "" : "not ",
                   json_array_size(report->results), g_strdelimit(title, "#", '_'));
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    for (char **line = lines; *line && line[1]; line++)
        printf("# %s\n", *line);
}

void gim_report_add(gim_report *report, json_t *result) {
    json_array_append_new(report->results, result);
    report->failed += !has_passed(result);
    g_autofree char *details = describe_failure(result);
    if (report->format == GIM_REPORT_TAP) {
        print_tap(report, result, details);
        return;
    }
    const char *verdict = !has_passed(result)                                ? "FAIL"
                          : json_is_true(json_object_get(result, "updated")) ? "wrote"
                                                                             : "ok";
    if (report->format == GIM_REPORT_TEXT)
        gim_print_line(stdout, "%-5s %s: %s", verdict, gim_json_string(result, "file"),
                       gim_json_string(result, "name"));
    fputs(details, stderr);
}

static void append_escaped(GString *xml, const char *before, const char *text, const char *after) {
    g_autofree char *safe = gim_printable(text, true), *escaped = g_markup_escape_text(safe, -1);
    g_string_append_printf(xml, "%s%s%s", before, escaped, after);
}

static bool write_junit(const gim_report *report, gim_error *err) {
    g_autoptr(GString) xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(xml, "  <testsuite name=\"gimbal\" tests=\"%zu\" failures=\"%d\">\n",
                           json_array_size(report->results), report->failed);
    for (size_t i = 0; i < json_array_size(report->results); i++) {
        const json_t *result = json_array_get(report->results, i);
        append_escaped(xml, "    <testcase classname=\"", gim_json_string(result, "file"), "\"");
        append_escaped(xml, " name=\"", gim_json_string(result, "name"), "\"");
        g_string_append_printf(xml, " time=\"%.4f\">",
                               json_number_value(json_object_get(result, "seconds")));
        if (!has_passed(result)) {
            g_autofree char *details = describe_failure(result);
            append_escaped(
                xml, "<failure message=\"",
                gim_json_string(json_array_get(json_object_get(result, "failures"), 0), "message"),
                "\">");
            append_escaped(xml, "", details, "</failure>");
        }
        g_string_append(xml, "</testcase>\n");
    }
    g_string_append(xml, "  </testsuite>\n</testsuites>\n");
    return gim_file_write(report->junit_path, xml->str, xml->len, true, err);
}

bool gim_report_stopped(const gim_report *report, const gim_error *error, gim_error *err) {
    if (!report->junit_path)
        return true;
    g_autoptr(json_t) results = report->results ? json_copy(report->results) : json_array();
    int failed = report->results ? report->failed : 0;
    json_array_append_new(results, json_pack("{sssss[o]}", "file", "gimbal", "name", "(run)",
                                             "failures", gim_error_json(error, "error")));
    gim_report stopped = {
        .junit_path = report->junit_path, .results = results, .failed = failed + 1};
    return write_junit(&stopped, err);
}

bool gim_report_end(gim_report *report, gim_error *err) {
    int total = (int)json_array_size(report->results);
    bool written = !report->junit_path || write_junit(report, err);
    g_autoptr(json_t) document =
        json_pack("{sisiso}", "passed", total - report->failed, "failed", report->failed, "tests",
                  g_steal_pointer(&report->results));
    if (report->format == GIM_REPORT_TEXT)
        gim_print_line(stdout, "%d passed, %d failed", total - report->failed, report->failed);
    else if (report->format == GIM_REPORT_TAP)
        gim_print_line(stdout, "1..%d", total);
    else if (written)
        gim_print_document(document);
    return written;
}
