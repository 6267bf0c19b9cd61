#include "cli/line_list.h"

#include <inttypes.h>

#include "cli/print.h"

enum { MAX_PRINTED_LINES = 20, MAX_SOURCE_CHARACTERS = 60 };

/* Lines that ran equally often stay in the order of the source, since GLib's sort is stable. */
static int compare_runs(const void *a, const void *b) {
    int64_t first = ((const gim_line_count *)a)->runs;
    int64_t second = ((const gim_line_count *)b)->runs;
    return (first < second) - (first > second);
}

static GArray *sort_lines(const gim_line_report *report) {
    GArray *lines = GIM_ARRAY(gim_line_count);
    for (size_t i = 0; i < report->line_count; i++)
        if (report->lines[i].runs)
            g_array_append_vals(lines, &report->lines[i], 1);
    g_array_sort(lines, compare_runs);
    return lines;
}

static void print_row(FILE *stream, const gim_line_count *line, int64_t pixels) {
    g_autofree char *source = g_strstrip(g_strdup(line->source_line));
    g_autofree char *shown = g_utf8_strlen(source, -1) > MAX_SOURCE_CHARACTERS
                                 ? g_utf8_substring(source, 0, MAX_SOURCE_CHARACTERS)
                                 : g_strdup(source);
    gim_print_line(stream, "%14" PRId64 " %10.2f  %s:%d: %s%s", line->runs,
                   (double)line->runs / (double)pixels, line->path, line->line, shown,
                   gim_equal(shown, source) ? "" : "...");
}

void gim_print_line_list(FILE *stream, const gim_line_report *report, int frame) {
    g_autoptr(GArray) lines = sort_lines(report);
    gim_print_line(stream, "%14s %10s  line, in frame %d", "runs", "a pixel", frame);
    for (guint i = 0; i < MIN(lines->len, MAX_PRINTED_LINES); i++)
        print_row(stream, &g_array_index(lines, gim_line_count, i), report->pixels);
    if (lines->len > MAX_PRINTED_LINES)
        gim_print_line(stream, "and %u more; --json lists them all",
                       lines->len - MAX_PRINTED_LINES);
}

json_t *gim_json_line_list(const gim_line_report *report, int frame) {
    g_autoptr(GArray) lines = sort_lines(report);
    json_t *list = json_array();
    GIM_EACH (gim_line_count, line, lines)
        json_array_append_new(
            list, json_pack("{s:o, s:i, s:o, s:o, s:I}", "file", gim_json_text(line->path), "line",
                            line->line, "function", gim_json_text(line->function), "source",
                            gim_json_text(line->source_line), "runs", (json_int_t)line->runs));
    return json_pack("{s:i, s:I, s:o}", "frame", frame, "pixels", (json_int_t)report->pixels,
                     "lines", list);
}
