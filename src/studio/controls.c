/* Sliders, colour pickers and checkboxes for parameters, from the lines that declare them. */
#include "imgui_bridge.h"
#include "playback/options.h"
#include "render/parameters.h"
#include "studio/state.h"

enum { MOST_ROWS = 16 };

typedef struct {
    const gim_uniform *uniform;
    double low, high, step; /* zero where not stated */
    bool is_color;
} control;

/* The numbers that `pattern`'s groups catch in `line`. */
static void catch_numbers(const char *line, const char *pattern, double *first, double *second) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double *numbers[] = {first, second};
    for (int i = 0, found = g_regex_match(regex, line, 0, &match); found && i < 2 && numbers[i];
         i++) {
        g_autofree char *text = g_match_info_fetch(match, i + 1);
        gim_number_read(text, -1e30, 1e30, numbers[i], NULL);
    }
}

#define NUMBER "([-+]?[.\\d]+(?:e[-+]?\\d+)?)"

static control describe(const gim_uniform *uniform, const gim_token *declaration) {
    g_autofree char *line = gim_token_line_text(declaration);
    control c = {uniform};
    catch_numbers(line, "(?://.*\\brange\\s+|\\bin\\s*\\{\\s*)" NUMBER "[\\s,]+" NUMBER, &c.low,
                  &c.high);
    catch_numbers(line, "\\bstep\\s+" NUMBER, &c.step, NULL);
    c.is_color = uniform->type.scalar == GIM_FLOAT && uniform->type.rows >= 3 &&
                 uniform->type.columns == 1 && c.low >= c.high &&
                 g_regex_match_simple("colou?r", line, G_REGEX_CASELESS, 0);
    return c;
}

GArray *gim_controls_find(const gim_scene *scene) {
    GArray *controls = GIM_ARRAY(control);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = scene->count - 1; i >= 0; i--) {
        const gim_build *build = &scene->stages[i].build;
        GIM_EACH (gim_uniform, uniform, build->program->translation->uniforms) {
            if (!uniform->referenced || !gim_is_parameter(uniform) ||
                !g_hash_table_add(seen, uniform->name))
                continue;
            control found = describe(uniform, gim_assembly_uniform(build->assembly, uniform->name));
            g_array_append_val(controls, found);
        }
    }
    return controls;
}

static bool draw_checkboxes(const char *label, double *values, int count) {
    bool changed = false;
    for (int i = 0; i < count; i++) {
        g_autofree char *own =
            i + 1 < count ? g_strdup_printf("##%s %d", label, i) : g_strdup(label);
        bool value = values[i] != 0;
        if (i)
            gim_ui_same_line(0);
        changed |= gim_ui_checkbox(own, &value);
        values[i] = value;
    }
    return changed;
}

static bool draw_color(const char *label, double *values, int count) {
    float color[4];
    for (int i = 0; i < count; i++)
        color[i] = (float)values[i];
    bool changed = gim_ui_color(label, color, count);
    for (int i = 0; i < count; i++)
        values[i] = color[i];
    return changed;
}

/* One vector, or one column of a matrix. */
static bool draw_row(const gim_studio *s, const control *c, const char *label, double *values) {
    gim_type type = c->uniform->type;
    if (type.scalar == GIM_BOOL)
        return draw_checkboxes(label, values, type.rows);
    if (c->is_color)
        return draw_color(label, values, type.rows);
    bool is_float = type.scalar == GIM_FLOAT;
    double step = is_float ? c->step : MAX(c->step, 1);
    gim_ui_next_width(170 * s->scale);
    if (!gim_ui_numbers(label, values, type.rows, c->low, c->high, is_float ? MAX(step, 0.01) : 0.2,
                        is_float ? "%.4g" : "%.0f"))
        return false;
    for (int i = 0; i < type.rows; i++) {
        values[i] = step > 0 ? c->low + round((values[i] - c->low) / step) * step : values[i];
        values[i] =
            is_float ? values[i] : MAX(round(values[i]), type.scalar == GIM_UINT ? 0 : INT32_MIN);
    }
    return true;
}

static void set_parameter(gim_studio *s, const gim_uniform *uniform, const double *values) {
    g_autoptr(GString) assignment = g_string_new(uniform->name);
    gim_numbers_append(g_string_append_c(assignment, '='), uniform->type.scalar, values,
                       gim_type_components(uniform->type));
    gim_studio_set(s, "set", assignment->str);
}

static void draw_control(gim_studio *s, const control *c) {
    const gim_uniform *uniform = c->uniform;
    int count = gim_type_components(uniform->type), rows = count / uniform->type.rows;
    g_autofree double *values = g_new(double, count);
    gim_parameter_value(s->playback, uniform, values);
    for (int row = 0; row < MIN(rows, MOST_ROWS); row++) {
        g_autofree char *label = rows > 1 ? g_strdup_printf("%s[%d]", uniform->name, row)
                                          : g_strconcat(uniform->name, "##parameter", NULL);
        if (draw_row(s, c, label, values + (size_t)row * uniform->type.rows))
            set_parameter(s, uniform, values);
    }
}

static void reset(gim_studio *s) {
    g_autoptr(gim_playback) untouched = gim_playback_new();
    GIM_EACH (control, c, s->controls) {
        g_autofree double *values = g_new(double, gim_type_components(c->uniform->type));
        gim_parameter_value(untouched, c->uniform, values);
        /* As an event, so that a recording has it. */
        set_parameter(s, c->uniform, values);
    }
    g_hash_table_remove_all(s->playback->parameters);
}

void gim_controls_draw(gim_studio *s) {
    GIM_EACH (control, c, s->controls)
        draw_control(s, c);
    if (gim_ui_button("Copy as --set")) {
        g_autofree char *options = gim_options_describe_parameters(s->playback);
        glfwSetClipboardString(s->window, options);
        gim_studio_tell(s, *options ? "parameters" : "note", "%s",
                        *options ? options : "every parameter is at its default");
    }
    gim_ui_same_line(0);
    if (gim_ui_button("Reset"))
        reset(s);
}
