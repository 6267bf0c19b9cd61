#include "cli/print.h"

#include "advice.h"
#include "base/value.h"
#include "cli/documents.h"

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

/* The line, and a caret under the column. */
static void append_source(GString *text, const char *source, int column) {
    append_safely(text, source);
    g_string_append_c(text, '\n');
    if (column < 1 || column > g_utf8_strlen(source, -1))
        return;
    const char *caret = g_utf8_offset_to_pointer(source, column - 1);
    for (const char *at = source; at < caret; at = g_utf8_next_char(at))
        g_string_append_c(text, *at == '\t' ? '\t' : ' ');
    g_string_append(text, "^\n");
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

void gim_append_diagnostic(GString *text, const gim_diagnostic *diagnostic) {
    const gim_range *range = &diagnostic->range;
    g_autofree char *message = gim_advised_message(diagnostic);
    if (diagnostic->severity == GIM_SEVERITY_NOTE) {
        append_note(text, range, message);
        return;
    }
    append_safely(text, *range->path ? range->path : "gimbal");
    if (range->line)
        g_string_append_printf(text, ":%d", range->line);
    if (range->column)
        g_string_append_printf(text, ":%d", range->column);
    g_string_append_printf(text, ": %s: ", gim_severity_name(diagnostic->severity));
    append_safely(text, message);
    g_string_append_c(text, '\n');
    if (*range->source_line)
        append_source(text, range->source_line, range->column);
}

void gim_print_diagnostic(const gim_diagnostic *diagnostic) {
    g_autoptr(GString) text = g_string_new(NULL);
    gim_append_diagnostic(text, diagnostic);
    fflush(stdout);
    fputs(text->str, stderr);
}

void gim_print_error(const gim_error *error, gim_severity severity) {
    gim_diagnostic diagnostic = gim_error_diagnostic(error, severity);
    gim_print_diagnostic(&diagnostic);
}

void gim_print_failure(const gim_error *error, bool as_json) {
    gim_print_error(error, GIM_SEVERITY_ERROR);
    if (as_json)
        gim_document_error(error);
}

char *gim_format_value(const gim_value *value) {
    return gim_value_text(gim_value_type(value), value->data);
}

void gim_append_print(GString *text, const gim_print *print) {
    g_autofree char *value = gim_format_value(&print->value);
    append_safely(text, print->range.path);
    g_string_append_printf(text, ":%d: %s = %s\n", print->range.line, print->expression, value);
}
