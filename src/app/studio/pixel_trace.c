#include "studio/pixel_trace.h"

#include "base/value.h"

enum { MAX_LINES = 2000, MAX_VALUE_BYTES = 400, MAX_RUNS_IN_ALL = 20000, MAX_PRINT_RECORDS = 512 };

/* What one statement, or one call of gim_print, gave. */
typedef struct {
    int count;
    GPtrArray *first; /* strings, by run; NULL until it has run */
    char *last;
} history;

typedef struct {
    history *histories; /* by statement */
    int steps, kept_runs;
} listing;

/* A text that grows too long ends after a whole word, so that no number loses digits. */
static void append_part(GString *text, const char *separator, const char *part) {
    if (!*part || g_str_has_suffix(text->str, GIM_ELLIPSIS))
        return;
    if (text->len > 0)
        g_string_append(text, separator);
    g_string_append(text, part);
    if (text->len <= MAX_VALUE_BYTES)
        return;
    const char *space = g_strrstr_len(text->str, MAX_VALUE_BYTES, " ");
    g_string_truncate(text, space ? (gsize)(space - text->str) : 0);
    g_string_append(text, GIM_ELLIPSIS);
}

static char *describe_step(const gim_step *step) {
    GString *text = g_string_new(step->discards ? "discarded" : NULL);
    for (size_t i = 0; i < step->write_count; i++) {
        const gim_variable *variable = &step->writes[i];
        char *value = gim_variable_text(variable);
        const char *joint = gim_equal(variable->name, "return") ? " " : " = ";
        g_autofree char *write = g_strconcat(variable->name, joint, value, NULL);
        gim_free(value);
        append_part(text, ", ", write);
    }
    return g_string_free(text, false);
}

static bool note_step(void *self, const gim_step *step) {
    listing *list = self;
    if (list->steps == GIM_MAX_FOLLOWED_STEPS) {
        list->steps++;
        return false;
    }
    list->steps++;
    history *runs = &list->histories[step->statement];
    g_free(runs->last);
    runs->last = describe_step(step);
    runs->count++;
    if (!runs->first)
        runs->first = g_ptr_array_new_with_free_func(g_free);
    if (runs->count <= GIM_MAX_KEPT_RUNS && list->kept_runs < MAX_RUNS_IN_ALL) {
        g_ptr_array_add(runs->first, g_strdup(runs->last));
        list->kept_runs++;
    }
    return true;
}

static void free_string(void *text) {
    g_string_free(text, true);
}

static void add_history(gim_traced_line *line, const history *runs) {
    if (runs->count == 0)
        return;
    line->runs = MAX(line->runs, runs->count);
    append_part(line->values, "; ", runs->last);
    if (runs->count == 1 || !*runs->last)
        return;
    if (!line->values_by_run)
        line->values_by_run = g_ptr_array_new_with_free_func(free_string);
    for (guint run = 0; run < runs->first->len; run++) {
        if (run == line->values_by_run->len)
            g_ptr_array_add(line->values_by_run, g_string_new(NULL));
        append_part(line->values_by_run->pdata[run], "; ", runs->first->pdata[run]);
    }
}

static gim_traced_line *find_line(const gim_pixel_trace *pixel, const gim_range *range) {
    g_autofree char *path = g_utf8_make_valid(range->path, -1);
    GIM_EACH (gim_traced_line, line, pixel->lines)
        if (line->line == range->line && gim_equal(line->path, path))
            return line;
    return NULL;
}

/* Splitting a file for each of its functions would take quadratic time. */
static char **lines_of(GHashTable *files, const gim_trace *trace, const char *path) {
    char **lines = g_hash_table_lookup(files, path);
    if (!lines) {
        const char *text = gim_trace_source(trace, path);
        lines = g_strsplit(text ? text : "", "\n", -1);
        g_hash_table_insert(files, (char *)path, lines);
    }
    return lines;
}

/* Adds those of the range's lines that are not there yet. */
static void add_lines(gim_pixel_trace *pixel, char **source, gim_range range) {
    int last = MIN(range.end_line, (int)g_strv_length(source));
    for (int first = range.line; range.line <= last && pixel->lines->len < MAX_LINES;
         range.line++) {
        if (find_line(pixel, &range))
            continue;
        gim_traced_line line = {.path = g_utf8_make_valid(range.path, -1),
                                .line = range.line,
                                .source = g_strchomp(g_utf8_make_valid(source[range.line - 1], -1)),
                                .starts_function = range.line == first,
                                .values = g_string_new(NULL)};
        g_array_append_val(pixel->lines, line);
    }
}

/* The index after the statements of the function or the global that starts at `first`. */
static size_t end_of_function(const gim_statement *statements, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && statements[end].kind != GIM_STATEMENT_ENTRY &&
           statements[end].kind != GIM_STATEMENT_GLOBAL)
        end++;
    return end;
}

/* The last function comes first, since it calls the others. */
static void lay_out(gim_pixel_trace *pixel, const gim_trace *trace, const history *histories) {
    size_t count;
    const gim_statement *statements = gim_trace_statements(trace, &count);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    for (size_t first = count; first-- > 0;) {
        gim_statement_kind kind = statements[first].kind;
        bool is_top_level = kind == GIM_STATEMENT_ENTRY || kind == GIM_STATEMENT_GLOBAL;
        if (!is_top_level || statements[first].is_in_library || !histories[first].count)
            continue;
        gim_range range = statements[first].range;
        size_t end = end_of_function(statements, count, first);
        for (size_t i = first; i < end; i++)
            if (gim_equal(statements[i].range.path, range.path))
                range.end_line = MAX(range.end_line, statements[i].range.end_line);
        add_lines(pixel, lines_of(files, trace, range.path), range);
    }
    for (size_t i = 0; i < count; i++) {
        if (!histories[i].count || statements[i].is_in_library)
            continue;
        /* A function may include part of its body from another file. */
        const gim_range *range = &statements[i].range;
        if (!find_line(pixel, range))
            add_lines(pixel, lines_of(files, trace, range->path), *range);
        gim_traced_line *line = find_line(pixel, range);
        if (line)
            add_history(line, &histories[i]);
    }
}

#define ADD_CAVEAT(pixel, ...) g_ptr_array_add((pixel)->caveats, g_strdup_printf(__VA_ARGS__))

static bool list_steps(gim_pixel_trace *pixel, gim_trace *trace, gim_error *err) {
    size_t count;
    gim_trace_statements(trace, &count);
    listing list = {.histories = g_new0(history, count)};
    bool is_listed = gim_trace_list(trace, note_step, &list, err);
    if (is_listed)
        lay_out(pixel, trace, list.histories);
    for (size_t i = 0; i < count; i++) {
        g_clear_pointer(&list.histories[i].first, g_ptr_array_unref);
        g_free(list.histories[i].last);
    }
    g_free(list.histories);
    if (list.steps > GIM_MAX_FOLLOWED_STEPS)
        ADD_CAVEAT(pixel, "These are the first %d steps; `gimbal trace` has the rest.",
                   GIM_MAX_FOLLOWED_STEPS);
    if (pixel->lines->len == MAX_LINES)
        ADD_CAVEAT(pixel, "These are the first %d lines; `gimbal trace` has the rest.", MAX_LINES);
    return is_listed;
}

static char *value_text(const gim_value *value) {
    return gim_value_text(gim_value_type(value), value->data);
}

static bool add_color(gim_pixel_trace *pixel, gim_trace *trace, gim_error *err) {
    gim_trace_outcome outcome;
    if (!gim_trace_verify(trace, &outcome, err))
        return false;
    pixel->color = outcome.is_discarded ? g_strdup("discarded") : value_text(&outcome.frame_color);
    if (outcome.differs) {
        g_autofree char *traced = value_text(&outcome.color);
        ADD_CAVEAT(pixel,
                   "The traced run ends in %s. This shader magnifies rounding, so the values below "
                   "may not be the frame's.",
                   traced);
    }
    return true;
}

static bool add_prints(gim_pixel_trace *pixel, gim_shader *shader, const gim_area *area,
                       gim_error *err) {
    gim_probe *probe = gim_shader_probe(shader, area, MAX_PRINT_RECORDS, err);
    if (!probe)
        return false;
    for (size_t i = 0; i < probe->print_count; i++) {
        const gim_print *print = &probe->prints[i];
        gim_traced_line *line = find_line(pixel, &print->range);
        g_autofree char *value = value_text(&print->value);
        g_autofree char *text = g_strdup_printf("prints %s = %s", print->expression, value);
        if (line)
            append_part(line->values, "; ", text);
    }
    if (probe->has_more_prints)
        ADD_CAVEAT(pixel, "There are more prints; `gimbal probe` has the rest.");
    gim_result_free(probe);
    return true;
}

static void clear_line(void *self) {
    gim_traced_line *line = self;
    g_free(line->path);
    g_free(line->source);
    g_string_free(line->values, true);
    g_clear_pointer(&line->values_by_run, g_ptr_array_unref);
}

gim_pixel_trace *gim_pixel_trace_new(gim_shader *shader, const gim_area *area, gim_error *err) {
    gim_pass_info pass = gim_shader_pass(shader, area->pass);
    gim_pixel_trace *pixel = g_new(gim_pixel_trace, 1);
    *pixel = (gim_pixel_trace){
        .pass = g_utf8_make_valid(pass.kind == GIM_PASS_IMAGE ? "Image" : pass.name, -1),
        .frame = gim_shader_playback(shader).frame,
        .x = area->x,
        .y = area->y,
        .lines = GIM_ARRAY(gim_traced_line),
        .caveats = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(pixel->lines, clear_line);

    gim_trace *trace = gim_trace_open(shader, area, err);
    bool is_whole = trace && add_color(pixel, trace, err) && list_steps(pixel, trace, err) &&
                    add_prints(pixel, shader, area, err);
    gim_trace_destroy(&trace);
    if (is_whole)
        *err = (gim_error){.status = GIM_OK};
    else
        ADD_CAVEAT(pixel, "%s", err->message);
    return pixel;
}

void gim_pixel_trace_free(gim_pixel_trace *trace) {
    if (!trace)
        return;
    g_free(trace->pass);
    g_free(trace->color);
    g_array_unref(trace->lines);
    g_ptr_array_unref(trace->caveats);
    g_free(trace);
}

/* Whole numbers keep all their digits, and so do names. */
static void append_rounded(GString *text, const char *values) {
    while (*values) {
        size_t length = MAX(strspn(values, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-"), 1);
        char *end;
        double number = g_ascii_strtod(values, &end);
        char rounded[G_ASCII_DTOSTR_BUF_SIZE];
        if (end == values + length && isfinite(number) && number != floor(number))
            g_string_append(text, g_ascii_formatd(rounded, sizeof rounded, "%.5g", number));
        else
            g_string_append_len(text, values, (gssize)length);
        values += length;
    }
}

char *gim_traced_line_summary(const gim_traced_line *line) {
    GString *text = g_string_new(NULL);
    if (line->runs > 1)
        g_string_printf(text, "(%dx) ", line->runs);
    append_rounded(text, line->values->str);
    return g_strchomp(g_string_free(text, false));
}
