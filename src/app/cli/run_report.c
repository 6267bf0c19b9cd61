#include "cli/run_report.h"

#include "cli/documents.h"
#include "cli/json.h"
#include "cli/print.h"
#include "edit_event.h"

static const char *const EVENT_NAMES[] = {
    [GIM_REPORT_RELOAD] = "reload",
    [GIM_REPORT_ERROR] = "diagnostic",
    [GIM_REPORT_WARNING] = "warning",
    [GIM_REPORT_NOTE] = "note",
    [GIM_REPORT_VIEW] = "view",
    [GIM_REPORT_PARAMETERS] = "parameters",
    [GIM_REPORT_BINDINGS] = "bindings",
    [GIM_REPORT_SCREENSHOT] = "screenshot",
    [GIM_REPORT_RECORDING] = "recording",
    [GIM_REPORT_PRESET] = "preset",
    [GIM_REPORT_WRITTEN] = "written",
    [GIM_REPORT_EDIT] = "edit",
    [GIM_REPORT_UNSAVED] = "unsaved",
    [GIM_REPORT_OPTIMIZED] = "optimized",
    [GIM_REPORT_ADJUSTABLE] = "adjustable",
    [GIM_REPORT_EXACT] = "exact",
    [GIM_REPORT_REFINED] = "refined",
    [GIM_REPORT_NAN] = "nan",
    [GIM_REPORT_PIN] = "pin",
    [GIM_REPORT_RATE] = "rate",
};

static json_t *traced_line_json(const gim_traced_line *line) {
    g_autofree char *text = gim_traced_line_summary(line);
    return json_pack("{ss si ss si ss ss}", "file", line->path, "line", line->line, "source",
                     line->source, "runs", line->runs, "values", line->values->str, "text", text);
}

static void add_trace(json_t *event, const gim_pixel_trace *trace) {
    json_t *lines = json_array();
    json_object_set_new(event, "lines", lines);
    if (!trace)
        return;
    GIM_EACH (gim_traced_line, line, trace->lines)
        if (line->values->len > 0)
            json_array_append_new(lines, traced_line_json(line));
    json_t *caveats = json_array();
    GIM_EACH_POINTER (char, caveat, trace->caveats)
        json_array_append_new(caveats, gim_json_text(caveat));
    json_object_update_new(event,
                           json_pack("{ss si si si so}", "pass", trace->pass, "frame", trace->frame,
                                     "x", trace->x, "y", trace->y, "caveats", caveats));
}

static void print_as_json(const gim_report *report) {
    json_t *event = json_object();
    json_object_set_new(event, "event", json_string(EVENT_NAMES[report->kind]));
    switch (report->kind) {
    case GIM_REPORT_RELOAD:
        json_object_set_new(event, "file", gim_json_text(report->reload.path));
        json_object_set_new(event, "ok", json_boolean(report->reload.is_good));
        json_object_set_new(event, "compiled", json_boolean(report->reload.is_compiled));
        json_object_set_new(event, "milliseconds", json_real(1000 * report->reload.seconds));
        break;
    case GIM_REPORT_ERROR: json_object_update_new(event, gim_json_diagnostic(report->error)); break;
    case GIM_REPORT_EDIT: json_object_update_new(event, gim_edit_event_json(report->edits)); break;
    case GIM_REPORT_PRESET:
    case GIM_REPORT_WRITTEN:
    case GIM_REPORT_UNSAVED:
    case GIM_REPORT_WARNING:
    case GIM_REPORT_NOTE:
    case GIM_REPORT_BINDINGS:
    case GIM_REPORT_VIEW:
    case GIM_REPORT_PARAMETERS:
    case GIM_REPORT_SCREENSHOT:
    case GIM_REPORT_RECORDING:
        json_object_set_new(event, "message", gim_json_text(report->text));
        break;
    case GIM_REPORT_OPTIMIZED:
    case GIM_REPORT_ADJUSTABLE:
    case GIM_REPORT_REFINED:
    case GIM_REPORT_EXACT: break;
    case GIM_REPORT_NAN: gim_document_add_nan(event, report->nan); break;
    case GIM_REPORT_PIN: add_trace(event, report->trace); break;
    case GIM_REPORT_RATE:
        json_object_set_new(event, "fps", json_real(report->rate.fps));
        json_object_set_new(event, "frame", json_integer(report->rate.frame));
        json_object_set_new(event, "time", json_real(report->rate.time));
        json_object_set_new(event, "coarseness", json_integer(report->rate.pixel_size));
        break;
    }
    gim_json_print(event);
}

static void print_as_text(const gim_report *report) {
    switch (report->kind) {
    case GIM_REPORT_RELOAD:
        if (report->reload.is_good)
            gim_print_line(stdout, "%s: loaded in %.0f ms", report->reload.path,
                           1000 * report->reload.seconds);
        break;
    case GIM_REPORT_WARNING: gim_print_line(stderr, "gimbal: warning: %s", report->text); break;
    case GIM_REPORT_NOTE: gim_print_line(stderr, "gimbal: note: %s", report->text); break;
    case GIM_REPORT_VIEW:
    case GIM_REPORT_UNSAVED:
    case GIM_REPORT_PARAMETERS:
    case GIM_REPORT_SCREENSHOT:
    case GIM_REPORT_PRESET:
    case GIM_REPORT_WRITTEN:
    case GIM_REPORT_RECORDING:
    case GIM_REPORT_BINDINGS:
        gim_print_line(stdout, "%s%s", gim_report_prefix(report->kind), report->text);
        break;
    /* This is for a program to read, even without --json. */
    case GIM_REPORT_EDIT: print_as_json(report); break;
    case GIM_REPORT_RATE: gim_print_line(stdout, "%.1f frames a second", report->rate.fps); break;
    case GIM_REPORT_ERROR:
    case GIM_REPORT_OPTIMIZED:
    case GIM_REPORT_ADJUSTABLE:
    case GIM_REPORT_EXACT:
    case GIM_REPORT_REFINED:
    case GIM_REPORT_NAN:
    case GIM_REPORT_PIN: break;
    }
}

static void print_report(void *self, const gim_report *report) {
    const gim_arguments *arguments = self;
    if (report->kind == GIM_REPORT_RATE && !arguments->stats)
        return;
    if (arguments->json)
        print_as_json(report);
    else
        print_as_text(report);
    /* Editors read errors from standard error, with or without --json. */
    if (report->kind == GIM_REPORT_ERROR)
        gim_print_diagnostic(report->error);
}

gim_reporter gim_run_reporter(const gim_arguments *arguments) {
    return (gim_reporter){.report = print_report, .self = (void *)arguments};
}
