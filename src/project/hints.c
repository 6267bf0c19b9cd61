#include "project/hints.h"

#include "base/value.h"

/* Of "1..2", only "1" is the first number. */
#define NUMBER "([-+]?(?:\\d+(?:\\.(?!\\.)\\d*)?|\\.\\d+)(?:e[-+]?\\d+)?)f?"
#define AFTER_WORD "\\s*[:=]?\\s*(?:from\\s+)?[[({]?\\s*"
#define RANGE_START "(?:\\brange" AFTER_WORD "|\\bin\\s*\\{\\s*)"

static const char RANGE[] =
    RANGE_START NUMBER "(?:\\s*(?:\\.\\.+|[,:;~]|to|-\\s|-(?<=\\S-))\\s*|\\s+)" NUMBER;
static const char BEGUN_RANGE[] = RANGE_START "[-+]?\\.?\\d";
static const char MISSPELT_RANGE[] =
    "\\b(?:rnage|ragne|raneg|rang|rage|rane|rnge|ranges)" AFTER_WORD NUMBER "\\W+" NUMBER;
static const char STEP[] = "\\bstep" AFTER_WORD NUMBER;
/* The word must stand by itself between punctuation, so that it is not part of a sentence. */
static const char COLOR[] = "(?:^|[/*,;:.(\\[@-])\\s*(?:rgba?\\s+)?colou?r\\s*(?:$|[/*,;:.()\\]-])";

static bool matches(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

/* Stores the number in each of the pattern's groups, if it matches. */
static bool match_numbers(const char *text, const char *pattern, double *const *numbers,
                          int count) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return false;
    for (int i = 0; i < count; i++) {
        g_autofree char *digits = g_match_info_fetch(match, i + 1);
        if (!gim_number_read(digits, -1e30, 1e30, numbers[i], NULL))
            return false;
    }
    return true;
}

static void note(const gim_parameter *parameter, gim_diagnostics *notes, const char *problem) {
    g_autofree char *message = g_strdup_printf("'%s' %s", parameter->name, problem);
    gim_diagnostics_add(notes, &(gim_diagnostic){.severity = GIM_SEVERITY_NOTE,
                                                 .code = GIM_CODE_BAD_HINT,
                                                 .message = message,
                                                 .range = parameter->range});
}

static void read_comment(gim_parameter *parameter, const char *comment, gim_diagnostics *notes) {
    double min = 0;
    double max = 0;
    bool has_range = match_numbers(comment, RANGE, (double *[]){&min, &max}, 2);
    if (has_range && min < max) {
        parameter->min = min;
        parameter->max = max;
    } else if (has_range) {
        note(parameter, notes, "has a range that does not go from a lower number to a higher one");
    } else if (matches(comment, BEGUN_RANGE) || matches(comment, MISSPELT_RANGE)) {
        note(parameter, notes, "has a range that cannot be read; write it as in \"// range 0 1\"");
    }
    double step = 0;
    if (match_numbers(comment, STEP, (double *[]){&step}, 1) && step <= 0)
        note(parameter, notes, "has a step that is not above zero");
    parameter->step = MAX(step, 0);
    if (matches(comment, COLOR))
        parameter->hint = GIM_HINT_COLOR;
}

static void apply_stated(gim_parameter *parameter, const gim_parameter_hints *stated) {
    if (stated->min < stated->max) {
        parameter->min = stated->min;
        parameter->max = stated->max;
    }
    if (stated->step != 0)
        parameter->step = stated->step;
    if (stated->hint != GIM_HINT_NONE)
        parameter->hint = stated->hint;
}

static bool has_default_outside_range(const gim_parameter *parameter) {
    /* The defaults have been through 32-bit floats, so the limits must too. */
    for (size_t i = 0;
         parameter->has_default && parameter->min < parameter->max && i < parameter->count; i++)
        if ((float)parameter->defaults[i] < (float)parameter->min ||
            (float)parameter->defaults[i] > (float)parameter->max)
            return true;
    return false;
}

void gim_read_hints(gim_parameter *parameter, const gim_token *declaration,
                    const gim_project *project, gim_diagnostics *notes) {
    const char *line = parameter->range.source_line;
    const char *comment = strstr(line, "//");
    if (!comment)
        comment = strstr(line, "/*");
    /* The line that stands for a wrapper's declaration is not GLSL. */
    if (comment && !declaration->source->wrapped)
        read_comment(parameter, comment, notes);
    g_autofree char *name = g_ascii_strdown(parameter->name, -1);
    if (strstr(name, "color") || strstr(name, "colour"))
        parameter->hint = GIM_HINT_COLOR;
    const gim_parameter_hints *stated = g_hash_table_lookup(project->hints, declaration->text);
    if (stated)
        apply_stated(parameter, stated);
    if (has_default_outside_range(parameter))
        note(parameter, notes, "has a default that is outside its range");

    /* A vector with a range gets sliders, whatever it is called. */
    gim_type type = parameter->type;
    bool can_be_color = type.scalar == GIM_FLOAT && type.rows >= 3 && type.columns == 1;
    if (!can_be_color || parameter->min < parameter->max)
        parameter->hint = GIM_HINT_NONE;
}
