#include "cli/print.h"

char *gim_printable(const char *text, bool keep_newlines) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_control = g_unichar_iscntrl(letter) || letter == 0xFFFE || letter == 0xFFFF;
        if (is_control && letter != '\t' && !(keep_newlines && letter == '\n'))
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
    fprintf(stream, "%s\n", safe);
    fflush(stream);
}

static void append_safely(GString *text, const char *part) {
    g_autofree char *safe = gim_printable(part, false);
    g_string_append(text, safe);
}

static void append_source(GString *text, const char *source, int column) {
    append_safely(text, source);
    g_string_append_c(text, '\n');
    if (column < 1 || column > g_utf8_strlen(source, -1))
        return;
    for (const char *at = source; --column; at = g_utf8_next_char(at))
        g_string_append_c(text, *at == '\t' ? '\t' : ' ');
    g_string_append(text, "^\n");
}

void gim_append_diagnostic(GString *text, const json_t *diagnostic) {
    int line = gim_json_int(diagnostic, "line"), column = gim_json_int(diagnostic, "column");
    const char *file = gim_json_string(diagnostic, "file");
    append_safely(text, *file ? file : "gimbal");
    if (line)
        g_string_append_printf(text, ":%d", line);
    if (column)
        g_string_append_printf(text, ":%d", column);
    g_string_append_printf(text, ": %s: ", gim_json_string(diagnostic, "severity"));
    append_safely(text, gim_json_string(diagnostic, "message"));
    g_string_append_c(text, '\n');
    if (*gim_json_string(diagnostic, "source"))
        append_source(text, gim_json_string(diagnostic, "source"), column);
}

void gim_print_diagnostic(const json_t *diagnostic) {
    g_autoptr(GString) text = g_string_new(NULL);
    gim_append_diagnostic(text, diagnostic);
    fflush(stdout);
    fputs(text->str, stderr);
}

void gim_print_error(const gim_error *error, const char *severity) {
    g_autoptr(json_t) diagnostic = gim_error_json(error, severity);
    gim_print_diagnostic(diagnostic);
}

void gim_print_document(const json_t *document) {
    /* Nine digits tell every float apart. */
    g_autofree char *text = json_dumps(document, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    puts(text);
    fflush(stdout);
}

void gim_print_failure(const gim_error *error, bool as_json) {
    g_autoptr(json_t) document = json_pack("{so}", "error", gim_error_json(error, "error"));
    gim_print_error(error, "error");
    if (as_json)
        gim_print_document(document);
}

void gim_append_print(GString *text, const json_t *print) {
    append_safely(text, gim_json_string(print, "file"));
    g_string_append_printf(text, ":%d: %s = %s\n", gim_json_int(print, "line"),
                           gim_json_string(print, "expression"), gim_json_string(print, "text"));
}
