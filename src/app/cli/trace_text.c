/* `gimbal trace` for people. A step is a line, indented by its depth of calls. A loop that holds no
 * other loop is a table, and the calls made in it are left out unless the trace is narrowed. */
#include "cli/trace.h"
#include "cli/trace_table.h"

enum {
    INDENT = 2,
    MAX_PATH_LENGTH = 24, /* a longer path loses its folders */
    MAX_PLACE_WIDTH = 32,
    SOURCE_WIDTH = 48,      /* the values line up after this, where they can */
    MAX_SOURCE_LENGTH = 96, /* in characters */
    MAX_TABLE_ROWS = 100,   /* a longer loop is printed in parts, to bound the memory */
};

typedef struct {
    char *place, *source; /* as they are printed */
    bool is_hidden;       /* as part of the library */

    /* Of a loop: */
    bool is_table;
    int64_t iteration;
    GArray *counters; /* gim_variable: the scalars that its header last wrote. It owns the names. */
} statement_view;

typedef struct {
    const gim_statement *statements;
    statement_view *views;
    size_t count;
    gim_trace_filter *filter;
    bool is_narrowed;
    int place_width;

    gim_trace_table *table;
    int loop, loop_depth;  /* of the table; `loop` is -1 when there is none */
    int64_t row_iteration; /* of its last row */
    bool row_is_test;      /* nothing of the loop has run since that row's header */

    int skipped_depth;            /* of the call that is being left out, or G_MAXINT */
    GPtrArray *skipped_functions; /* the names of those that the table's loop called */
    bool has_skipped_library, has_output;
} printer;

static const char *after_characters(const char *text, int count) {
    for (int i = 0; i < count && *text; i++)
        text = g_utf8_find_next_char(text, NULL);
    return text;
}

/* The statement's text, as far as its first line has it. */
static char *source_of(const gim_range *range) {
    const char *start = after_characters(range->source_line, range->column - 1);
    bool has_more_lines = range->end_line > range->line;
    int length = has_more_lines ? G_MAXINT : range->end_column - range->column;
    const char *end = after_characters(start, MIN(length, MAX_SOURCE_LENGTH));
    bool is_cut = length > MAX_SOURCE_LENGTH;
    g_autofree char *part = g_strndup(start, end - start);
    g_autofree char *safe = gim_printable(g_strchomp(g_strdelimit(part, "\t", ' ')), false);
    return g_strconcat(safe, is_cut ? " ..." : "", NULL);
}

static char *place_of(const gim_statement *statement) {
    const char *path = statement->range.path;
    bool is_whole = statement->is_in_library || strlen(path) <= MAX_PATH_LENGTH;
    g_autofree char *name = is_whole ? g_strdup(path) : g_path_get_basename(path);
    g_autofree char *safe = gim_printable(name, false);
    return g_strdup_printf("%s:%d", safe, statement->range.line);
}

/* The end of a loop's header reads best as part of the whole header. */
static const gim_range *range_to_show(const printer *p, const gim_statement *statement) {
    if (statement->kind != GIM_STATEMENT_ITERATION)
        return &statement->range;
    const gim_range *header = &p->statements[statement->loop].range;
    bool is_in_header = header->end_line == statement->range.end_line &&
                        header->end_column == statement->range.end_column;
    return is_in_header ? header : &statement->range;
}

static int margin_of(const printer *p, int depth) {
    return p->place_width + INDENT * (1 + depth);
}

static void print_line(printer *p, const gim_step *step) {
    const statement_view *view = &p->views[step->statement];
    int indent = INDENT * step->depth;
    printf("%-*s%*s%s", p->place_width, view->place, INDENT + indent, "", view->source);
    int padding = MAX(SOURCE_WIDTH - indent - (int)g_utf8_strlen(view->source, -1), 0);
    for (size_t i = 0; i < step->write_count; i++) {
        if (i == 0)
            printf("%*s  // ", padding, "");
        else
            fputs(", ", stdout);
        g_autofree char *value = gim_variable_text(&step->writes[i]);
        printf("%s = %s", step->writes[i].name, value);
    }
    putchar('\n');
    p->has_output = true;
}

static void end_table(printer *p) {
    if (p->loop < 0)
        return;
    int margin = margin_of(p, p->loop_depth + 1);
    gim_trace_table_print(p->table, margin, p->row_is_test);
    if (p->skipped_functions->len) {
        g_autofree char *names = g_strjoinv(", ", (char **)p->skipped_functions->pdata);
        printf("%*s(--function or --flat shows the calls of %s)\n", margin, "", names);
        g_ptr_array_set_size(p->skipped_functions, 0);
    }
    p->loop = -1;
}

/* The loop whose table holds the statement, or -1. */
static int table_of(const printer *p, int statement) {
    const gim_statement *s = &p->statements[statement];
    int loop = s->kind == GIM_STATEMENT_LOOP ? statement : s->loop;
    return loop >= 0 && p->views[loop].is_table ? loop : -1;
}

static bool is_header(const gim_statement *statement) {
    return statement->kind == GIM_STATEMENT_LOOP || statement->kind == GIM_STATEMENT_ITERATION;
}

static void start_row(printer *p, int loop, int depth) {
    if (p->loop != loop) {
        end_table(p);
        print_line(p, &(gim_step){.statement = loop, .depth = depth});
        p->loop = loop;
        p->loop_depth = depth;
    } else if (gim_trace_table_row_count(p->table) == MAX_TABLE_ROWS) {
        gim_trace_table_print(p->table, margin_of(p, depth + 1), false);
    }
    p->row_iteration = p->views[loop].iteration;
    gim_trace_table_add_row(p->table, p->row_iteration);
}

static void add_to_table(printer *p, int loop, const gim_step *step) {
    const statement_view *view = &p->views[loop];
    bool is_from_header = is_header(&p->statements[step->statement]);
    if (p->loop != loop || p->row_iteration != view->iteration) {
        start_row(p, loop, step->depth);
        /* A narrowed table that lacks the header still says which iteration a row is. */
        for (guint i = 0; !is_from_header && i < view->counters->len; i++)
            gim_trace_table_add_write(p->table, loop,
                                      &g_array_index(view->counters, gim_variable, i));
    }
    p->row_is_test = is_from_header;
    for (size_t i = 0; i < step->write_count; i++)
        gim_trace_table_add_write(p->table, is_from_header ? loop : step->statement,
                                  &step->writes[i]);
}

static void clear_counter(void *self) {
    gim_variable *counter = self;
    g_free((char *)counter->name);
}

static void count_iteration(printer *p, int loop, const gim_step *header) {
    statement_view *view = &p->views[loop];
    view->iteration = header->statement == loop ? 0 : view->iteration + 1;
    if (header->statement == loop && p->loop == loop)
        end_table(p);
    g_array_set_size(view->counters, 0);
    for (size_t i = 0; i < header->write_count; i++) {
        const gim_variable *write = &header->writes[i];
        if (write->parts || write->value.rows > 1)
            continue;
        gim_variable counter = {.name = g_strdup(write->name), .value = write->value};
        g_array_append_val(view->counters, counter);
    }
}

/* Whether the step is in a call that the table's loop made. */
static bool is_skipped(printer *p, const gim_step *step) {
    const gim_statement *statement = &p->statements[step->statement];
    bool is_entry = statement->kind == GIM_STATEMENT_ENTRY;
    if (step->depth < p->skipped_depth || (is_entry && step->depth == p->skipped_depth))
        p->skipped_depth = G_MAXINT;
    if (p->is_narrowed || !is_entry || step->caller < 0 || p->loop < 0)
        return step->depth >= p->skipped_depth;
    if (p->statements[step->caller].loop == p->loop) {
        p->skipped_depth = step->depth;
        bool is_listed = g_ptr_array_find_with_equal_func(p->skipped_functions, statement->function,
                                                          g_str_equal, NULL);
        if (!is_listed && !p->views[step->statement].is_hidden)
            g_ptr_array_add(p->skipped_functions, (char *)statement->function);
    }
    return step->depth >= p->skipped_depth;
}

/* A row is an iteration once its loop runs anything after the header, be that shown or not. */
static void note_progress(printer *p, const gim_step *step) {
    const gim_statement *statement = &p->statements[step->statement];
    bool is_call = statement->kind == GIM_STATEMENT_ENTRY && step->caller >= 0;
    int loop = is_call ? p->statements[step->caller].loop : statement->loop;
    if (loop == p->loop)
        p->row_is_test = false;
}

static bool print_step(void *self, const gim_step *whole) {
    printer *p = self;
    note_progress(p, whole);
    if (is_skipped(p, whole))
        return true;
    int loop = table_of(p, whole->statement);
    if (loop >= 0 && is_header(&p->statements[whole->statement]))
        count_iteration(p, loop, whole);
    gim_step step;
    if (!gim_trace_filter_narrow(p->filter, whole, &step))
        return true;
    if (p->views[step.statement].is_hidden) {
        p->has_skipped_library = true;
    } else if (loop >= 0) {
        add_to_table(p, loop, &step);
    } else {
        end_table(p);
        print_line(p, &step);
    }
    return !ferror(stdout);
}

static void init_views(printer *p, const gim_arguments *arguments) {
    bool hides_library = !arguments->library && !p->filter->names_places;
    p->views = g_new0(statement_view, p->count);
    for (size_t i = 0; i < p->count; i++) {
        const gim_statement *statement = &p->statements[i];
        statement_view *view = &p->views[i];
        view->is_hidden = hides_library && statement->is_in_library;
        view->place = place_of(statement);
        view->source = source_of(range_to_show(p, statement));
        if (!view->is_hidden && p->filter->is_chosen[i])
            p->place_width = CLAMP((int)strlen(view->place), p->place_width, MAX_PLACE_WIDTH);
        if (statement->kind != GIM_STATEMENT_LOOP)
            continue;
        view->is_table = !arguments->flat;
        view->counters = GIM_ARRAY(gim_variable);
        g_array_set_clear_func(view->counters, clear_counter);
        if (statement->loop >= 0)
            p->views[statement->loop].is_table = false;
    }
}

static void clear_printer(printer *p) {
    for (size_t i = 0; i < p->count; i++) {
        g_free(p->views[i].place);
        g_free(p->views[i].source);
        g_clear_pointer(&p->views[i].counters, g_array_unref);
    }
    g_free(p->views);
    gim_trace_table_free(p->table);
    g_ptr_array_unref(p->skipped_functions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(printer, clear_printer)

static void print_ending(const printer *p, const gim_trace_target *target,
                         const gim_trace_outcome *outcome) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (p->has_skipped_library)
        g_string_append(text, "(--library shows the steps inside gimbal's library)\n");
    else if (!p->has_output)
        g_string_append(text, "(no such step ran)\n");
    if (outcome)
        gim_append_trace_color(text, target, outcome);
    else
        gim_append_trace_verdict(text, target);
    if (outcome && outcome->differs)
        gim_append_trace_difference(text, outcome);
    fputs(text->str, stdout);
}

bool gim_trace_print_text(const gim_trace_target *target, const gim_trace_outcome *outcome,
                          gim_trace_filter *filter, const gim_arguments *arguments,
                          gim_error *err) {
    g_auto(printer) p = {.filter = filter,
                         .is_narrowed = filter->names_places || filter->variables->len,
                         .loop = -1,
                         .skipped_depth = G_MAXINT,
                         .skipped_functions = g_ptr_array_new_null_terminated(1, NULL, true)};
    p.statements = gim_trace_statements(target->trace, &p.count);
    p.table = gim_trace_table_new(p.statements);
    init_views(&p, arguments);
    bool finished = gim_trace_list(target->trace, print_step, &p, err);
    end_table(&p);
    if (finished)
        print_ending(&p, target, outcome);
    return finished;
}
