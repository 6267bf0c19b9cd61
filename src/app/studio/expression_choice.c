#include "studio/expression_choice.h"

void gim_expression_choice_set(gim_expression_choice *choice, const gim_expression *expression) {
    gim_expression wanted = expression ? *expression : (gim_expression){.text = NULL};
    g_mutex_lock(&choice->lock);
    g_free(choice->text);
    g_free(choice->path);
    g_clear_pointer(&choice->source, g_free);
    choice->text = g_strdup(wanted.text);
    choice->path = g_strdup(wanted.path);
    choice->line = wanted.line;
    choice->column = wanted.column;
    choice->is_after = wanted.is_after;
    choice->is_unapplied = true;
    g_mutex_unlock(&choice->lock);
}

void gim_expression_choice_prefer(gim_expression_choice *choice, int pass) {
    g_mutex_lock(&choice->lock);
    choice->preferred_pass = pass + 1;
    g_mutex_unlock(&choice->lock);
}

static GStrv split_stripped(const char *text, int *count) {
    GStrv lines = g_strsplit(text, "\n", -1);
    for (*count = 0; lines[*count]; (*count)++)
        g_strstrip(lines[*count]);
    return lines;
}

/* The share of the longer line that the two have alike at their starts and ends. */
static double likeness(const char *a, const char *b) {
    size_t length_a = strlen(a);
    size_t length_b = strlen(b);
    size_t shorter = MIN(length_a, length_b);
    size_t start = 0;
    while (start < shorter && a[start] == b[start])
        start++;
    size_t end = 0;
    while (start + end < shorter && a[length_a - 1 - end] == b[length_b - 1 - end])
        end++;
    return (double)(start + end) / (double)MAX(MAX(length_a, length_b), 1);
}

/* Where a line is after an edit. Among the lines that changed, it is the most alike, and of those
 * the nearest. Lines count from 0. */
static int follow_line(const char *old_text, const char *new_text, int line) {
    int old_end;
    int new_end;
    g_auto(GStrv) old = split_stripped(old_text, &old_end);
    g_auto(GStrv) new = split_stripped(new_text, &new_end);
    int first = 0;
    while (first < MIN(old_end, new_end) && gim_equal(old[first], new[first]))
        first++;
    if (line < first || line >= old_end)
        return line;
    while (MIN(old_end, new_end) > first && gim_equal(old[old_end - 1], new[new_end - 1])) {
        old_end--;
        new_end--;
    }
    if (line >= old_end)
        return line + new_end - old_end;

    int best = first;
    for (int i = first + 1; i < new_end; i++) {
        double gain = likeness(old[line], new[i]) - likeness(old[line], new[best]);
        if (gain > 0 || (gain == 0 && abs(i - line) < abs(best - line)))
            best = i;
    }
    return best;
}

static void follow_edit(gim_expression_choice *choice, const gim_shader *shader) {
    const char *source = gim_shader_source(shader, choice->path);
    /* An empty file is probably in the middle of a save. */
    if (!source || !*source)
        return;
    if (choice->source)
        choice->line = follow_line(choice->source, source, choice->line - 1) + 1;
    g_free(choice->source);
    choice->source = g_strdup(source);
}

static bool give_to(const gim_expression_choice *choice, gim_shader *shader, gim_error *err) {
    gim_expression expression = {.text = choice->text,
                                 .path = choice->path,
                                 .line = choice->line,
                                 .column = choice->column,
                                 .is_after = choice->is_after};
    gim_expression in_preferred = expression;
    in_preferred.pass = gim_shader_pass(shader, choice->preferred_pass - 1).name;
    /* With no path, the pass would also choose the file. */
    if (in_preferred.pass && choice->path && gim_shader_set_expression(shader, &in_preferred, NULL))
        return true;
    return gim_shader_set_expression(shader, &expression, err);
}

bool gim_expression_choice_apply(gim_expression_choice *choice, gim_shader *shader) {
    g_mutex_lock(&choice->lock);
    bool has_changed = choice->is_unapplied;
    choice->is_unapplied = false;
    choice->is_unseen |= has_changed;
    choice->problem.status = GIM_OK;
    if (choice->text) {
        follow_edit(choice, shader);
        gim_error problem;
        if (!give_to(choice, shader, &problem))
            choice->problem = problem;
    }
    g_mutex_unlock(&choice->lock);
    return has_changed;
}

bool gim_expression_choice_check(gim_expression_choice *choice, bool *is_new, gim_error *err) {
    g_mutex_lock(&choice->lock);
    *is_new = choice->is_unseen && choice->text;
    choice->is_unseen = false;
    *err = choice->problem;
    g_mutex_unlock(&choice->lock);
    return err->status == GIM_OK;
}
