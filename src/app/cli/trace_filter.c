#include "cli/trace_filter.h"

#include "base/file.h"
#include "base/value.h"

typedef struct {
    const gim_statement *all;
    size_t count;
} statement_list;

/* A file may be named by any path to it or by the end of its path, and one of the library without
 * its angle brackets. */
static bool names_file(const char *name, const char *path) {
    g_autofree char *ending = g_strconcat("/", name, NULL);
    g_autofree char *bracketed = g_strdup_printf("<%s>", name);
    if (gim_equal(path, name) || gim_equal(path, bracketed) || g_str_has_suffix(path, ending))
        return true;
    g_autofree char *named = gim_file_identity(name);
    g_autofree char *actual = gim_file_identity(path);
    return named && actual && gim_equal(named, actual);
}

/* The file that a line with no path is in: the operand if it is part of the pass, and otherwise the
 * file that the pass ends with. */
static const char *default_file(statement_list list, const char *operand) {
    const char *last = operand;
    for (size_t i = 0; i < list.count; i++) {
        if (gim_equal(list.all[i].range.path, operand))
            return operand;
        if (!list.all[i].is_in_library)
            last = list.all[i].range.path;
    }
    return last;
}

static bool mark_line(statement_list list, const char *text, const char *operand, bool *marks,
                      gim_error *err) {
    const char *colon = strrchr(text, ':');
    int line;
    if (!gim_integer_read(colon ? colon + 1 : text, 1, G_MAXINT, &line, NULL))
        return gim_fail(err, GIM_CODE_ARGUMENT, "--line: expected N or PATH:N, got '%s'", text);
    g_autofree char *file =
        colon ? g_strndup(text, colon - text) : g_strdup(default_file(list, operand));
    bool is_found = false;
    for (size_t i = 0; i < list.count; i++) {
        const gim_range *range = &list.all[i].range;
        if (range->line <= line && line <= range->end_line && names_file(file, range->path)) {
            marks[i] = true;
            is_found = true;
        }
    }
    if (!is_found)
        return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "--line: the pass has no statement at %s:%d",
                        file, line);
    return true;
}

static bool mark_function(statement_list list, const char *name, bool *marks, gim_error *err) {
    bool is_found = false;
    for (size_t i = 0; *name && i < list.count; i++) {
        if (gim_equal(list.all[i].function, name)) {
            marks[i] = true;
            is_found = true;
        }
    }
    if (!is_found)
        return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "--function: the pass has no function '%s'",
                        name);
    return true;
}

bool gim_trace_filter_init(gim_trace_filter *filter, const gim_arguments *arguments,
                           const gim_trace *trace, gim_error *err) {
    statement_list list;
    list.all = gim_trace_statements(trace, &list.count);
    *filter = (gim_trace_filter){.is_chosen = g_new0(bool, list.count),
                                 .variables = arguments->variable,
                                 .names_places = arguments->line->len || arguments->function->len,
                                 .writes = GIM_ARRAY(gim_variable)};
    g_autofree bool *on_line = g_new0(bool, list.count);
    GIM_EACH_POINTER (char, line, arguments->line)
        if (!mark_line(list, line, gim_operand(arguments, 0), on_line, err))
            return false;
    g_autofree bool *in_function = g_new0(bool, list.count);
    GIM_EACH_POINTER (char, name, arguments->function)
        if (!mark_function(list, name, in_function, err))
            return false;
    GIM_EACH_POINTER (char, name, arguments->variable)
        if (!gim_equal(name, "return") && !gim_trace_has_variable(trace, name))
            return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "--variable: the pass has no variable '%s'",
                            name);
    for (size_t i = 0; i < list.count; i++) {
        bool fits_lines = on_line[i] || !arguments->line->len;
        bool fits_functions = in_function[i] || !arguments->function->len;
        filter->is_chosen[i] = fits_lines && fits_functions;
    }
    return true;
}

void gim_trace_filter_clear(gim_trace_filter *filter) {
    g_clear_pointer(&filter->is_chosen, g_free);
    g_clear_pointer(&filter->writes, g_array_unref);
}

size_t gim_written_name_length(const gim_variable *write) {
    return strcspn(write->name, "[.");
}

static bool is_chosen_write(const gim_trace_filter *filter, const gim_variable *write) {
    size_t length = gim_written_name_length(write);
    GIM_EACH_POINTER (char, name, filter->variables)
        if (strlen(name) == length && g_str_has_prefix(write->name, name))
            return true;
    return false;
}

bool gim_trace_filter_narrow(gim_trace_filter *filter, const gim_step *step, gim_step *narrowed) {
    if (!filter->is_chosen[step->statement])
        return false;
    *narrowed = *step;
    if (!filter->variables->len)
        return true;
    g_array_set_size(filter->writes, 0);
    for (size_t i = 0; i < step->write_count; i++)
        if (is_chosen_write(filter, &step->writes[i]))
            g_array_append_vals(filter->writes, &step->writes[i], 1);
    narrowed->writes = (const gim_variable *)(void *)filter->writes->data;
    narrowed->write_count = filter->writes->len;
    return narrowed->write_count > 0;
}
