#include "dap/breakpoint.h"

#include "base/value.h"
#include "dap/sources.h"

static const gim_choice HIT_RULES[] = {
    {.name = "", .value = GIM_HITS_EQUAL},
    {.name = "=", .value = GIM_HITS_EQUAL},
    {.name = "==", .value = GIM_HITS_EQUAL},
    {.name = ">=", .value = GIM_HITS_AT_LEAST},
    {.name = ">", .value = GIM_HITS_MORE},
    {.name = "<=", .value = GIM_HITS_AT_MOST},
    {.name = "<", .value = GIM_HITS_FEWER},
    {.name = "%", .value = GIM_HITS_MULTIPLE},
    {.name = NULL},
};

static void clear_sites(gim_breakpoint *breakpoint) {
    for (int i = 0; i < breakpoint->site_count; i++)
        gim_result_free(breakpoint->sites[i].condition);
    breakpoint->site_count = 0;
}

void gim_breakpoint_free(void *breakpoint) {
    gim_breakpoint *b = breakpoint;
    clear_sites(b);
    g_free(b->file);
    g_free(b->condition);
    g_free(b->hit_condition);
    g_free(b);
}

static bool read_hit_condition(gim_breakpoint *breakpoint, gim_error *err) {
    const char *text = breakpoint->hit_condition;
    breakpoint->rule = GIM_HITS_ANY;
    if (!*text)
        return true;
    size_t length = strspn(text, "<>=% ");
    g_autofree char *sign = g_strndup(text, length);
    int rule = gim_choice_find(HIT_RULES, g_strstrip(sign), -1);
    int min = rule == GIM_HITS_MULTIPLE ? 1 : 0;
    if (rule < 0 || !gim_integer_read(text + length, min, G_MAXINT, &breakpoint->rule_count, NULL))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "a hit count is a number, perhaps after >, >=, <, <= or %%; got '%s'",
                        text);
    breakpoint->rule = rule;
    return true;
}

/* The indices of the file's statements that can be stopped at. */
static GArray *statements_in(const gim_statement *statements, size_t count, const char *file) {
    GArray *indices = GIM_ARRAY(int);
    const char *path = NULL;
    bool is_in_file = false;
    for (int i = 0; i < (int)count; i++) {
        if (!path || !gim_equal(path, statements[i].range.path)) {
            path = statements[i].range.path;
            g_autofree char *key = gim_source_key(path);
            is_in_file = gim_equal(key, file);
        }
        if (is_in_file && statements[i].kind != GIM_STATEMENT_ENTRY)
            g_array_append_val(indices, i);
    }
    return indices;
}

/* The line that the breakpoint moves to, or 0. */
static int choose_line(const gim_statement *statements, const GArray *indices, int wanted) {
    int spanning = 0;
    int following = 0;
    GIM_EACH (int, index, indices) {
        const gim_range *range = &statements[*index].range;
        if (range->line == wanted)
            return wanted;
        if (range->line < wanted && wanted <= range->end_line)
            spanning = range->line;
        if (range->line > wanted && (!following || range->line < following))
            following = range->line;
    }
    return spanning ? spanning : following;
}

static bool add_site(gim_breakpoint *breakpoint, gim_trace *trace, int statement) {
    gim_breakpoint_site site = {.statement = statement};
    if (*breakpoint->condition) {
        site.condition =
            gim_trace_test(trace, statement, breakpoint->condition, &breakpoint->problem);
        if (!site.condition)
            return false;
    }
    breakpoint->sites[breakpoint->site_count] = site;
    breakpoint->site_count++;
    return true;
}

static bool ends_before(const gim_range *range, int line, int column) {
    return range->end_line == line && range->end_column <= column;
}

/* Takes the line's first statement at which the condition compiles, since it may name what an
 * earlier one declares. At a loop's start it also takes the later tests. */
static void add_sites(gim_breakpoint *breakpoint, gim_trace *trace, const gim_statement *statements,
                      const GArray *indices, int line) {
    GIM_EACH (int, index, indices) {
        const gim_statement *statement = &statements[*index];
        if (statement->range.line != line)
            continue;
        if (ends_before(&statement->range, breakpoint->line, breakpoint->column))
            continue;
        bool goes_with_first = breakpoint->site_count == 1 &&
                               statement->kind == GIM_STATEMENT_ITERATION &&
                               statement->loop == breakpoint->sites[0].statement;
        if (breakpoint->site_count == 0 || goes_with_first)
            add_site(breakpoint, trace, *index);
    }
}

void gim_breakpoint_place(gim_breakpoint *breakpoint, gim_trace *trace) {
    clear_sites(breakpoint);
    if (!read_hit_condition(breakpoint, &breakpoint->problem))
        return;
    size_t count;
    const gim_statement *statements = gim_trace_statements(trace, &count);
    g_autoptr(GArray) indices = statements_in(statements, count, breakpoint->file);
    gim_error_set(&breakpoint->problem, GIM_CODE_ARGUMENT, "the pass has no statement %s",
                  indices->len ? "here or later in this file" : "in this file");
    int line = choose_line(statements, indices, breakpoint->line);
    add_sites(breakpoint, trace, statements, indices, line);
}

static bool fits_rule(const gim_breakpoint *breakpoint) {
    int64_t hits = breakpoint->hits;
    int count = breakpoint->rule_count;
    switch (breakpoint->rule) {
    case GIM_HITS_ANY: return true;
    case GIM_HITS_EQUAL: return hits == count;
    case GIM_HITS_AT_LEAST: return hits >= count;
    case GIM_HITS_MORE: return hits > count;
    case GIM_HITS_AT_MOST: return hits <= count;
    case GIM_HITS_FEWER: return hits < count;
    case GIM_HITS_MULTIPLE: return hits % count == 0;
    }
    return true;
}

static bool holds(const gim_condition *condition, int64_t visit) {
    if (!condition)
        return true;
    return (uint64_t)visit < condition->count && condition->holds[visit];
}

bool gim_breakpoint_visit(gim_breakpoint *breakpoint, const gim_trace_position *at) {
    for (int i = 0; i < breakpoint->site_count; i++) {
        const gim_breakpoint_site *site = &breakpoint->sites[i];
        if (site->statement == at->statement && holds(site->condition, at->visit)) {
            breakpoint->hits++;
            return fits_rule(breakpoint);
        }
    }
    return false;
}
