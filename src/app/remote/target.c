#include "remote/target.h"

#include "base/value.h"
#include "snap.h"

static const char POSITION_LETTERS[] = "xyzw", COLOR_LETTERS[] = "rgba";

static bool is_one_row(const gim_remote_target *target) {
    return target->count == (size_t)target->parameter->type.rows;
}

/* Narrows the target to one of its rows, or to one component if it has a single row. */
static bool select_part(gim_remote_target *target, size_t index) {
    size_t length = is_one_row(target) ? 1 : (size_t)target->parameter->type.rows;
    if (index >= target->count / length)
        return false;
    target->first += index * length;
    target->count = length;
    return true;
}

static bool select_letter(gim_remote_target *target, char letter) {
    for (size_t i = 0; POSITION_LETTERS[i]; i++)
        if (letter == POSITION_LETTERS[i] || letter == COLOR_LETTERS[i])
            return is_one_row(target) && select_part(target, i);
    return false;
}

/* `suffix` is any number of [N], and then perhaps a dot and a letter. */
static bool select_suffix(gim_remote_target *target, const char *suffix) {
    while (suffix[0] == '[' && g_ascii_isdigit(suffix[1])) {
        char *end;
        guint64 index = g_ascii_strtoull(suffix + 1, &end, 10);
        if (*end != ']' || !select_part(target, MIN(index, target->count)))
            return false;
        suffix = end + 1;
    }
    if (suffix[0] == '.' && strlen(suffix) == 2)
        return select_letter(target, suffix[1]);
    return !*suffix;
}

bool gim_remote_target_find(const gim_shader *shader, const char *name, gim_remote_target *target,
                            gim_error *err) {
    for (size_t i = 0; gim_shader_parameter(shader, i); i++) {
        const gim_parameter *parameter = gim_shader_parameter(shader, i);
        *target = (gim_remote_target){.parameter = parameter, .count = parameter->count};
        if (g_str_has_prefix(name, parameter->name) &&
            select_suffix(target, name + strlen(parameter->name)))
            return true;
    }
    return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "there is no parameter '%s'", name);
}

char *gim_remote_target_name(const gim_remote_target *target) {
    const gim_parameter *parameter = target->parameter;
    size_t row_length = parameter->type.rows;
    GString *name = g_string_new(parameter->name);
    if (target->count < parameter->count && parameter->count > row_length)
        g_string_append_printf(name, "[%zu]", target->first / row_length);
    if (target->count < row_length) {
        const char *letters = parameter->hint == GIM_HINT_COLOR ? COLOR_LETTERS : POSITION_LETTERS;
        g_string_append_printf(name, ".%c", letters[target->first % row_length]);
    }
    return g_string_free(name, false);
}

char *gim_remote_name_of_address(const char *address) {
    g_auto(GStrv) parts = g_strsplit(address + 1, "/", -1);
    GString *name = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (part == parts)
            g_string_append(name, *part);
        else if (g_ascii_isdigit(**part))
            g_string_append_printf(name, "[%s]", *part);
        else
            g_string_append_printf(name, ".%s", *part);
    }
    return g_string_free(name, false);
}

double gim_remote_knob_value(const gim_parameter *parameter, double position) {
    position = CLAMP(position, 0, 1);
    if (parameter->type.scalar == GIM_BOOL)
        return position >= 0.5;
    if (parameter->min >= parameter->max)
        return gim_parameter_snap(parameter, position);
    double value = parameter->min + position * (parameter->max - parameter->min);
    double snapped = gim_parameter_snap(parameter, value);
    /* Where the range is not a whole number of steps, the nearest may lie outside it. */
    if (snapped > parameter->max && parameter->type.scalar == GIM_FLOAT)
        return parameter->max;
    return snapped > parameter->max ? floor(parameter->max) : snapped;
}
