/* Sliders, colour pickers and checkboxes for parameters, from the lines that declare them. */
#include "compile/build.h"
#include "imgui_bridge.h"
#include "playback/options.h"
#include "studio/state.h"

enum { MOST_ROWS = 16 };

typedef struct {
    const gim_parameter *uniform;
    double low, high, step; /* zero where not stated */
    bool is_color;
} control;

GArray *gim_controls_find(const gim_scene *scene) {
    GArray *controls = GIM_ARRAY(control);
    for (size_t i = 0; gim_parameters_at(scene->parameters, i); i++) {
        const gim_parameter *p = gim_parameters_at(scene->parameters, i);
        control found = {.uniform = p,
                         .low = p->min,
                         .high = p->max,
                         .step = p->step,
                         .is_color = p->hint == GIM_HINT_COLOR};
        if (p->is_used)
            g_array_append_val(controls, found);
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

static void set_parameter(gim_studio *s, const gim_parameter *p, const double *values) {
    gim_studio_send(
        s, (gim_event){.kind = GIM_EVENT_SET,
                       .parameter = {.name = p->name, .values = values, .count = p->count}});
}

static void draw_control(gim_studio *s, const control *c) {
    const gim_parameter *uniform = c->uniform;
    int count = gim_type_components(uniform->type), rows = count / uniform->type.rows;
    g_autofree double *values = g_new(double, count);
    gim_parameter_read(s->playback, uniform->name, uniform->type, uniform->defaults, values);
    for (int row = 0; row < MIN(rows, MOST_ROWS); row++) {
        g_autofree char *label = rows > 1 ? g_strdup_printf("%s[%d]", uniform->name, row)
                                          : g_strconcat(uniform->name, "##parameter", NULL);
        if (draw_row(s, c, label, values + (size_t)row * uniform->type.rows))
            set_parameter(s, uniform, values);
    }
}

static void reset(gim_studio *s) {
    GIM_EACH (control, c, s->controls)
        gim_studio_send(
            s, (gim_event){.kind = GIM_EVENT_RESET_PARAMETER, .parameter.name = c->uniform->name});
}

void gim_controls_draw(gim_studio *s) {
    GIM_EACH (control, c, s->controls)
        draw_control(s, c);
    if (gim_ui_button("Copy as --set")) {
        g_autofree char *options = gim_playback_describe_parameters(s->playback);
        glfwSetClipboardString(s->window, options);
        gim_studio_tell(s, *options ? "parameters" : "note", "%s",
                        *options ? options : "every parameter is at its default");
    }
    gim_ui_same_line(0);
    if (gim_ui_button("Reset"))
        reset(s);
}
