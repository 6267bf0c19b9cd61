#include "studio/parameter_panel.h"

#include "snap.h"

/* Of one array or matrix. */
enum { MAX_ROWS = 16 };
/* How far a unit of dragging moves a number that has no range. */
static const double MIN_FLOAT_DRAG_SPEED = 0.01, INTEGER_DRAG_SPEED = 0.2;

void gim_parameter_panel_clear(gim_parameter_panel *panel) {
    g_clear_pointer(&panel->edited_values, g_free);
    gim_preset_list_clear(&panel->presets);
    g_clear_pointer(&panel->pointed_name, g_free);
}

bool gim_parameter_panel_has_controls(const gim_shader *shader) {
    for (size_t i = 0; gim_shader_parameter(shader, i); i++)
        if (gim_shader_parameter(shader, i)->is_used)
            return true;
    return false;
}

/* Only the last has the label. ImGui hides what follows "##", but tells widgets apart by it. */
static bool draw_checkboxes(const char *label, double *values, int count) {
    bool has_changed = false;
    for (int i = 0; i < count; i++) {
        bool is_last = i == count - 1;
        g_autofree char *name = is_last ? g_strdup(label) : g_strdup_printf("##%s %d", label, i);
        bool is_checked = values[i] != 0;
        if (gim_ui_checkbox(name, &is_checked))
            has_changed = true;
        values[i] = is_checked;
        if (!is_last)
            gim_ui_same_line(0);
    }
    return has_changed;
}

static bool draw_color(const char *label, double *values, int count) {
    float color[4];
    for (int i = 0; i < count; i++)
        color[i] = (float)values[i];
    if (!gim_ui_color(label, color, count))
        return false;
    for (int i = 0; i < count; i++)
        values[i] = color[i];
    return true;
}

static bool draw_numbers(const gim_canvas *canvas, const gim_parameter *parameter,
                         const char *label, double *values) {
    bool is_float = parameter->type.scalar == GIM_FLOAT;
    double speed = is_float ? MAX(parameter->step, MIN_FLOAT_DRAG_SPEED) : INTEGER_DRAG_SPEED;
    int count = parameter->type.rows;
    gim_ui_next_width(GIM_SLIDER_WIDTH * canvas->scale);
    if (!gim_ui_numbers(label, values, count, parameter->min, parameter->max, speed,
                        is_float ? "%.4g" : "%.0f"))
        return false;
    for (int i = 0; i < count; i++)
        values[i] = gim_parameter_snap(parameter, values[i]);
    return true;
}

/* One vector, or one column of a matrix. Says whether the user changed it. */
static bool draw_row(const gim_canvas *canvas, const gim_parameter *parameter, const char *label,
                     double *values) {
    if (parameter->type.scalar == GIM_BOOL)
        return draw_checkboxes(label, values, parameter->type.rows);
    if (parameter->hint == GIM_HINT_COLOR)
        return draw_color(label, values, parameter->type.rows);
    return draw_numbers(canvas, parameter, label, values);
}

static void draw_mark(gim_canvas *canvas, const gim_parameter *parameter) {
    g_autofree char *label = g_strconcat("Revert##", parameter->name, NULL);
    gim_event reset = {.kind = GIM_EVENT_RESET_PARAMETER, .parameter = {.name = parameter->name}};
    gim_ui_same_line(0);
    gim_ui_text(GIM_ACCENT_INK, "*");
    gim_ui_same_line(0);
    gim_widget_button(canvas, label, (gim_action){.kind = GIM_ACTION_SEND, .event = reset});
}

static void draw_parameter(gim_parameter_panel *panel, gim_canvas *canvas, const gim_shader *shader,
                           const gim_parameter *parameter) {
    g_autofree double *values = g_new(double, parameter->count);
    gim_shader_parameter_value(shader, parameter, values);

    size_t row_length = parameter->type.rows;
    size_t rows = parameter->count / row_length;
    bool has_changed = false;
    for (size_t row = 0; row < MIN(rows, MAX_ROWS); row++) {
        /* The suffix keeps a parameter called "time" apart from the slider of that name. */
        g_autofree char *label = rows > 1 ? g_strdup_printf("%s[%zu]", parameter->name, row)
                                          : g_strconcat(parameter->name, "##parameter", NULL);
        if (draw_row(canvas, parameter, label, values + row * row_length))
            has_changed = true;
        if (gim_ui_is_hovered())
            panel->hovered = (gim_parameter_row){.name = parameter->name, .row = row};
        if (row == 0 && gim_shader_parameter_is_changed(shader, parameter))
            draw_mark(canvas, parameter);
    }
    if (!has_changed)
        return;

    g_free(panel->edited_values);
    panel->edited_values = g_steal_pointer(&values);
    gim_event event = {.kind = GIM_EVENT_SET,
                       .parameter = {.name = parameter->name,
                                     .values = panel->edited_values,
                                     .count = parameter->count}};
    canvas->action = (gim_action){.kind = GIM_ACTION_SEND, .event = event};
}

/* Only a change is an action, so that a pointer at rest leaves the window idle. */
static void report_hovered_row(gim_parameter_panel *panel, gim_canvas *canvas) {
    bool is_same = g_strcmp0(panel->hovered.name, panel->pointed_name) == 0 &&
                   panel->hovered.row == panel->pointed_row;
    if (is_same || canvas->action.kind != GIM_ACTION_NONE)
        return;
    g_free(panel->pointed_name);
    panel->pointed_name = g_strdup(panel->hovered.name);
    panel->pointed_row = panel->hovered.row;
    canvas->action = (gim_action){.kind = GIM_ACTION_POINT_AT, .parameter_row = panel->hovered};
}

void gim_parameter_panel_draw(gim_parameter_panel *panel, gim_canvas *canvas,
                              const gim_shader *shader) {
    panel->hovered = (gim_parameter_row){.name = NULL};
    for (size_t i = 0; gim_shader_parameter(shader, i); i++) {
        const gim_parameter *parameter = gim_shader_parameter(shader, i);
        if (parameter->is_used)
            draw_parameter(panel, canvas, shader, parameter);
    }
    report_hovered_row(panel, canvas);
    gim_widget_button(canvas, "Copy as --set", (gim_action){.kind = GIM_ACTION_COPY_PARAMETERS});
    gim_ui_same_line(0);
    gim_widget_button(canvas, "Reset", (gim_action){.kind = GIM_ACTION_RESET_PARAMETERS});
}

void gim_parameter_panel_draw_keeping(gim_parameter_panel *panel, gim_canvas *canvas,
                                      const gim_shader *shader) {
    gim_widget_button(canvas, "Write to source", (gim_action){.kind = GIM_ACTION_WRITE_BACK});
    gim_ui_same_line(0);
    gim_widget_button(canvas, "Save preset", (gim_action){.kind = GIM_ACTION_SAVE_PRESET});

    gim_preset_list_update(&panel->presets, shader);
    if (panel->presets.paths->len == 0 || !gim_ui_section("Presets", true))
        return;
    GIM_EACH_POINTER (char, path, panel->presets.paths) {
        g_autofree char *stem = gim_path_stem(path);
        g_autofree char *name = g_utf8_make_valid(stem, -1);
        gim_widget_button(canvas, name, (gim_action){.kind = GIM_ACTION_OPEN, .path = path});
    }
}
