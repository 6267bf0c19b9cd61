#include "project/hints.h"

#include "base/value.h"

#define NUMBER "([-+]?[.\\d]+(?:e[-+]?\\d+)?)"

static const char RANGE_PATTERN[] = "(?:\\brange\\s+|\\bin\\s*\\{\\s*)" NUMBER "[\\s,]+" NUMBER;
static const char STEP_PATTERN[] = "\\bstep\\s+" NUMBER;

/* Stores the number in each of the pattern's groups, if it matches. */
static void match_numbers(const char *text, const char *pattern, double *const *numbers,
                          int count) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return;
    for (int i = 0; i < count; i++) {
        g_autofree char *digits = g_match_info_fetch(match, i + 1);
        gim_number_read(digits, -1e30, 1e30, numbers[i], NULL);
    }
}

static gim_parameter_hints read_line(const char *line) {
    gim_parameter_hints hints = {0};
    const char *comment = strstr(line, "//");
    if (!comment)
        comment = strstr(line, "/*");
    if (comment) {
        match_numbers(comment, RANGE_PATTERN, (double *[]){&hints.min, &hints.max}, 2);
        match_numbers(comment, STEP_PATTERN, (double *[]){&hints.step}, 1);
    }
    g_autofree char *lower = g_ascii_strdown(line, -1);
    if (strstr(lower, "color") || strstr(lower, "colour"))
        hints.hint = GIM_HINT_COLOR;
    return hints;
}

gim_parameter_hints gim_hints_for(const gim_project *project, const gim_token *declaration,
                                  gim_type type, const char *line) {
    gim_parameter_hints hints = read_line(line);
    const gim_parameter_hints *stated = g_hash_table_lookup(project->hints, declaration->text);
    if (stated && stated->min < stated->max) {
        hints.min = stated->min;
        hints.max = stated->max;
    }
    if (stated && stated->step != 0)
        hints.step = stated->step;
    if (stated && stated->hint != GIM_HINT_NONE)
        hints.hint = stated->hint;

    /* A vector with a range gets sliders, whatever it is called. */
    bool can_be_color = type.scalar == GIM_FLOAT && type.rows >= 3 && type.columns == 1;
    if (hints.hint == GIM_HINT_COLOR && (!can_be_color || hints.min < hints.max))
        hints.hint = GIM_HINT_NONE;
    return hints;
}
