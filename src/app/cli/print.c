#include "cli/print.h"

#include "advice.h"
#include "base/value.h"
#include "cli/documents.h"
#include "error_list.h"

char *gim_printable(const char *text, bool keep_newlines) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_control = g_unichar_iscntrl(letter) || letter == 0xFFFE || letter == 0xFFFF;
        bool is_kept = letter == '\t' || (keep_newlines && letter == '\n');
        if (is_control && !is_kept)
            g_string_append_printf(safe, "\\x%02x", letter);
        else
            g_string_append_unichar(safe, letter);
    }
    return g_string_free(safe, false);
}

void gim_print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = gim_printable(text, false);
    /* MinGW's fprintf writes a byte at a time, which splits characters on a console. */
    g_autofree char *line = g_strconcat(safe, "\n", NULL);
    fputs(line, stream);
    fflush(stream);
}

const char *gim_severity_name(gim_severity severity) {
    static const char *const NAMES[] = {[GIM_SEVERITY_ERROR] = "error",
                                        [GIM_SEVERITY_WARNING] = "warning",
                                        [GIM_SEVERITY_NOTE] = "note"};
    return NAMES[severity];
}

static void append_safely(GString *text, const char *part) {
    g_autofree char *safe = gim_printable(part, false);
    g_string_append(text, safe);
}

/* A terminal's codes for each part of a diagnostic. */
typedef struct {
    const char *place, *error, *warning, *marks, *plain;
} palette;

static const palette NO_COLORS = {
    .place = "", .error = "", .warning = "", .marks = "", .plain = ""};
static const palette COLORS = {.place = "\033[1m",
                               .error = "\033[1;31m",
                               .warning = "\033[1;35m",
                               .marks = "\033[1;32m",
                               .plain = "\033[0m"};

static const palette *palette_for(FILE *stream) {
    const char *no_color = g_getenv("NO_COLOR");
    bool is_refused = (no_color && *no_color) || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    return !is_refused && g_log_writer_supports_color(fileno(stream)) ? &COLORS : &NO_COLORS;
}

static void append_place(GString *text, const gim_range *range, const palette *colors) {
    g_string_append(text, colors->place);
    append_safely(text, *range->path ? range->path : "gimbal");
    if (range->line)
        g_string_append_printf(text, ":%d", range->line);
    if (range->column)
        g_string_append_printf(text, ":%d", range->column);
    g_string_append_printf(text, ":%s ", colors->plain);
}

static void append_source(GString *text, const gim_range *range, const palette *colors) {
    append_safely(text, range->source_line);
    g_string_append_c(text, '\n');
    g_autofree char *marks = gim_underline(range);
    if (*marks)
        g_string_append_printf(text, "%s%s%s\n", colors->marks, marks, colors->plain);
}

static void append_remark(GString *text, const gim_remark *remark, const palette *colors) {
    if (remark->range.line)
        append_place(text, &remark->range, colors);
    g_string_append(text, remark->range.line ? "note: " : "  ");
    append_safely(text, remark->message);
    g_string_append_c(text, '\n');
}

static void append_note(GString *text, const gim_range *range, const char *message) {
    g_string_append(text, "gimbal: note: ");
    if (range->line) {
        append_safely(text, range->path);
        g_string_append_printf(text, ":%d: ", range->line);
    }
    append_safely(text, message);
    g_string_append_c(text, '\n');
}

static void append_diagnostic(GString *text, const gim_diagnostic *diagnostic,
                              const palette *colors) {
    const gim_range *range = &diagnostic->range;
    g_autofree char *message = gim_advised_message(diagnostic);
    if (diagnostic->severity == GIM_SEVERITY_NOTE) {
        append_note(text, range, message);
        return;
    }
    append_place(text, range, colors);
    g_string_append_printf(text, "%s%s:%s ",
                           diagnostic->severity == GIM_SEVERITY_ERROR ? colors->error
                                                                      : colors->warning,
                           gim_severity_name(diagnostic->severity), colors->plain);
    append_safely(text, message);
    g_string_append_c(text, '\n');
    if (*range->source_line)
        append_source(text, range, colors);
    for (size_t i = 0; i < diagnostic->remark_count; i++)
        append_remark(text, &diagnostic->remarks[i], colors);
}

void gim_append_diagnostic(GString *text, const gim_diagnostic *diagnostic) {
    append_diagnostic(text, diagnostic, &NO_COLORS);
}

void gim_print_diagnostic(const gim_diagnostic *diagnostic) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_diagnostic(text, diagnostic, palette_for(stderr));
    fflush(stdout);
    fputs(text->str, stderr);
}

void gim_print_error(const gim_error *error, gim_severity severity) {
    gim_diagnostic diagnostic = gim_error_diagnostic(error, severity);
    gim_print_diagnostic(&diagnostic);
}

void gim_print_errors(const gim_diagnostics *errors, bool as_json) {
    for (size_t i = 0; gim_diagnostics_at(errors, i); i++)
        gim_print_diagnostic(gim_diagnostics_at(errors, i));
    if (as_json)
        gim_document_errors(errors);
}

void gim_print_failure(const gim_error *error, bool as_json) {
    g_autoptr(gim_diagnostics) errors = gim_errors_of_failure(error, NULL);
    gim_print_errors(errors, as_json);
}

char *gim_format_value(const gim_value *value) {
    return gim_value_text(gim_value_type(value), value->data);
}

void gim_append_print(GString *text, const gim_print *print) {
    g_autofree char *value = gim_format_value(&print->value);
    append_safely(text, print->range.path);
    g_string_append_printf(text, ":%d: %s = %s\n", print->range.line, print->expression, value);
}
