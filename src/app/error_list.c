#include "error_list.h"

void gim_collect_errors(const gim_shader *shader, gim_diagnostics *list) {
    for (size_t i = 0; gim_shader_diagnostic(shader, i); i++)
        if (gim_shader_diagnostic(shader, i)->severity == GIM_SEVERITY_ERROR)
            gim_diagnostics_add(list, gim_shader_diagnostic(shader, i));
}

static bool includes(const gim_diagnostics *list, const gim_error *failure) {
    for (size_t i = 0; list && gim_diagnostics_at(list, i); i++) {
        const gim_diagnostic *each = gim_diagnostics_at(list, i);
        if (each->range.line == failure->line && g_str_has_prefix(each->message, failure->message))
            return true;
    }
    return false;
}

gim_diagnostics *gim_errors_of_failure(const gim_error *failure, const gim_diagnostics *collected) {
    gim_diagnostics *list = gim_diagnostics_new();
    if (includes(collected, failure))
        gim_diagnostics_append(list, collected);
    else
        gim_diagnostics_add_error(list, failure, GIM_SEVERITY_ERROR);
    return list;
}

char *gim_underline(const gim_range *range) {
    GString *marks = g_string_new(NULL);
    int length = (int)g_utf8_strlen(range->source_line, -1);
    if (range->column < 1 || range->column > length)
        return g_string_free(marks, false);
    const char *start = g_utf8_offset_to_pointer(range->source_line, range->column - 1);
    for (const char *at = range->source_line; at < start; at = g_utf8_next_char(at))
        g_string_append_c(marks, *at == '\t' ? '\t' : ' ');
    g_string_append_c(marks, '^');
    int end = range->end_line > range->line ? length + 1 : MIN(range->end_column, length + 1);
    for (int column = range->column + 1; column < end; column++)
        g_string_append_c(marks, '~');
    return g_string_free(marks, false);
}
