#include "cli/trace_table.h"

#include <stdio.h>

#include "cli/trace_filter.h"

/* A member of a struct leaves the table if it has one value in at least this many rows. */
enum { MIN_CONSTANT_ROWS = 3 };

typedef struct {
    int statement;
    char *name;
    bool is_member;
    bool only_repeats; /* it is a member that its statement has so far left as it was */
    GPtrArray *cells;  /* by row; NULL or missing where nothing was written */
} column;

struct gim_trace_table {
    const gim_statement *statements;
    GArray *iterations; /* int64_t, by row */
    GPtrArray *columns; /* in the order of their statements */
    GHashTable *latest; /* a member's name to the text of its last value */
};

static void free_column(void *self) {
    column *c = self;
    g_free(c->name);
    g_ptr_array_unref(c->cells);
    g_free(c);
}

gim_trace_table *gim_trace_table_new(const gim_statement *statements) {
    gim_trace_table *table = g_new(gim_trace_table, 1);
    *table =
        (gim_trace_table){.statements = statements,
                          .iterations = GIM_ARRAY(int64_t),
                          .columns = g_ptr_array_new_with_free_func(free_column),
                          .latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return table;
}

void gim_trace_table_free(gim_trace_table *table) {
    g_array_unref(table->iterations);
    g_ptr_array_unref(table->columns);
    g_hash_table_unref(table->latest);
    g_free(table);
}

guint gim_trace_table_row_count(const gim_trace_table *table) {
    return table->iterations->len;
}

void gim_trace_table_add_row(gim_trace_table *table, int64_t iteration) {
    g_array_append_val(table->iterations, iteration);
}

static column *column_for(gim_trace_table *table, int statement, const char *name) {
    int index = 0;
    GIM_EACH_POINTER (column, c, table->columns) {
        if (c->statement == statement && gim_equal(c->name, name))
            return c;
        if (c->statement <= statement)
            index++;
    }
    column *added = g_new(column, 1);
    *added = (column){.statement = statement,
                      .name = g_strdup(name),
                      .cells = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_insert(table->columns, index, added);
    return added;
}

/* Takes the text. It follows any that the cell has. */
static void add_cell(const gim_trace_table *table, column *c, char *text) {
    guint row = table->iterations->len - 1;
    g_ptr_array_set_size(c->cells, (int)row + 1);
    g_autofree char *before = c->cells->pdata[row];
    g_autofree char *added = text;
    c->cells->pdata[row] = before ? g_strjoin(", ", before, added, NULL) : g_steal_pointer(&added);
}

static void add_value(gim_trace_table *table, int statement, const char *name,
                      const gim_variable *value) {
    if (value->parts && !value->is_array) {
        for (size_t i = 0; i < value->part_count; i++) {
            g_autofree char *member = g_strjoin(".", name, value->parts[i].name, NULL);
            add_value(table, statement, member, &value->parts[i]);
        }
        return;
    }
    column *c = column_for(table, statement, name);
    char *text = gim_variable_text(value);
    if (strchr(name, '.')) {
        bool repeats = g_strcmp0(g_hash_table_lookup(table->latest, name), text) == 0;
        c->only_repeats = repeats && (c->only_repeats || !c->cells->len);
        c->is_member = true;
        g_hash_table_insert(table->latest, g_strdup(name), g_strdup(text));
    }
    add_cell(table, c, text);
}

void gim_trace_table_add_write(gim_trace_table *table, int statement, const gim_variable *write) {
    if (!strchr(write->name, '[')) {
        add_value(table, statement, write->name, write);
        return;
    }
    /* The elements of a large array share a column, since each iteration may write another. */
    size_t length = gim_written_name_length(write);
    g_autofree char *name = g_strndup(write->name, length);
    g_autofree char *value = gim_variable_text(write);
    add_cell(table, column_for(table, statement, name),
             g_strdup_printf("%s = %s", write->name + length, value));
}

static const char *cell_at(const column *c, guint row) {
    const char *text = row < c->cells->len ? c->cells->pdata[row] : NULL;
    return text ? text : "";
}

/* The name, with the line if another column has that name too. */
static char *heading_of(const gim_trace_table *table, const column *c) {
    GIM_EACH_POINTER (column, other, table->columns)
        if (other != c && gim_equal(other->name, c->name))
            return g_strdup_printf("%s:%d", c->name, table->statements[c->statement].range.line);
    return g_strdup(c->name);
}

static bool is_constant_member(const column *c) {
    if (!c->is_member || c->cells->len < MIN_CONSTANT_ROWS)
        return false;
    for (guint row = 1; row < c->cells->len; row++)
        if (!gim_equal(cell_at(c, row), cell_at(c, 0)))
            return false;
    return true;
}

/* `lines` has the headings, and then the rows. */
static void append_column(GPtrArray *lines, const char *heading, const column *c) {
    size_t width = strlen(heading);
    for (guint row = 0; row < c->cells->len; row++)
        width = MAX(width, strlen(cell_at(c, row)));
    g_string_append_printf(lines->pdata[0], "  %-*s", (int)width, heading);
    for (guint row = 0; row + 1 < lines->len; row++)
        g_string_append_printf(lines->pdata[row + 1], "  %-*s", (int)width, cell_at(c, row));
}

static void free_line(void *line) {
    g_string_free(line, true);
}

static GPtrArray *start_lines(const gim_trace_table *table, bool ends_with_test) {
    guint count = table->iterations->len;
    const int64_t *iterations = (const int64_t *)(void *)table->iterations->data;
    int64_t highest = 0;
    for (guint row = 0; row < count; row++)
        highest = MAX(highest, iterations[row]);
    g_autofree char *longest = g_strdup_printf("%" G_GINT64_FORMAT, (gint64)highest);
    int width = (int)MAX(strlen(longest), strlen("end"));

    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);
    for (guint i = 0; i <= count; i++) {
        GString *line = g_string_new(NULL);
        if (i == 0)
            g_string_printf(line, "%*s", width, "#");
        else if (i == count && ends_with_test)
            g_string_printf(line, "%*s", width, "end");
        else
            g_string_printf(line, "%*" G_GINT64_FORMAT, width, (gint64)iterations[i - 1]);
        g_ptr_array_add(lines, line);
    }
    return lines;
}

/* A statement that writes one member of a struct is reported with all of them. */
static void drop_repeats(gim_trace_table *table) {
    for (guint i = table->columns->len; i > 0; i--) {
        const column *c = table->columns->pdata[i - 1];
        if (c->only_repeats)
            g_ptr_array_remove_index(table->columns, i - 1);
    }
    g_hash_table_remove_all(table->latest);
}

static bool last_row_is_empty(const gim_trace_table *table) {
    GIM_EACH_POINTER (column, c, table->columns)
        if (c->cells->len == table->iterations->len)
            return false;
    return true;
}

void gim_trace_table_print(gim_trace_table *table, int margin, bool ends_with_test) {
    if (!table->iterations->len)
        return;
    drop_repeats(table);
    if (ends_with_test && last_row_is_empty(table) && table->iterations->len > 1) {
        g_array_set_size(table->iterations, table->iterations->len - 1);
        ends_with_test = false;
    }
    g_autoptr(GPtrArray) lines = start_lines(table, ends_with_test);
    g_autoptr(GString) constants = g_string_new(NULL);
    GIM_EACH_POINTER (column, c, table->columns) {
        g_autofree char *heading = heading_of(table, c);
        if (is_constant_member(c))
            g_string_append_printf(constants, "%*sin every row: %s = %s\n", margin, "", heading,
                                   cell_at(c, 0));
        else
            append_column(lines, heading, c);
    }
    GIM_EACH_POINTER (GString, line, lines)
        printf("%*s%s\n", margin, "", g_strchomp(line->str));
    fputs(constants->str, stdout);
    g_array_set_size(table->iterations, 0);
    g_ptr_array_set_size(table->columns, 0);
}
