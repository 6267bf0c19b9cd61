#include "studio/readouts.h"

#include "advice.h"
#include "base/value.h"
#include "error_list.h"
#include "studio/keys.h"

/* Before scaling. */
enum { HELP_LABEL_WIDTH = 110, CURSOR_GAP = 16, AXIS_LENGTH = 36 };

static void draw_remark(const gim_remark *remark, float width) {
    const gim_range *range = &remark->range;
    g_autofree char *text =
        range->line ? g_strdup_printf("%s:%d: %s", range->path, range->line, remark->message)
                    : g_strdup(remark->message);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gim_ui_wrapped_text(GIM_DIM_INK, valid, width);
}

static void draw_diagnostic(const gim_diagnostic *diagnostic, float width) {
    const gim_range *range = &diagnostic->range;
    if (range->line > 0) {
        g_autofree char *path = g_utf8_make_valid(range->path, -1);
        g_autofree char *place = g_strdup_printf("%s:%d", path, range->line);
        gim_ui_wrapped_text(GIM_ACCENT_INK, place, width);
    }
    g_autofree char *message = gim_advised_message(diagnostic);
    gim_ui_wrapped_text(GIM_INK, message, width);
    if (*range->source_line) {
        g_autofree char *line = g_utf8_make_valid(range->source_line, -1);
        g_strdelimit(line, "\t", ' ');
        g_autofree char *marks = g_strdelimit(gim_underline(range), "\t", ' ');
        gim_widget_text(GIM_ERROR_INK, "%s\n%s", line, marks);
    }
    for (size_t i = 0; i < diagnostic->remark_count; i++)
        draw_remark(&diagnostic->remarks[i], width);
}

/* The errors on show, and then each operation that made NaN or infinity. */
static GArray *list_errors(const gim_messages *messages, const gim_nan_report *nan) {
    GArray *errors = GIM_ARRAY(gim_diagnostic);
    for (size_t i = 0; messages->errors && gim_diagnostics_at(messages->errors, i); i++)
        g_array_append_vals(errors, gim_diagnostics_at(messages->errors, i), 1);
    for (size_t i = 0; nan && i < nan->finding_count; i++)
        if (nan->findings[i].diagnostic.severity == GIM_SEVERITY_ERROR)
            g_array_append_val(errors, nan->findings[i].diagnostic);
    return errors;
}

void gim_readout_messages(gim_canvas *canvas, const gim_messages *messages,
                          const gim_inspector *inspector) {
    g_autoptr(GArray) errors = list_errors(messages, inspector->nan);
    bool is_searching =
        inspector->search == GIM_SEARCH_OWED || inspector->search == GIM_SEARCH_RUNNING;
    if (errors->len == 0 && messages->recent->len == 0 && !is_searching)
        return;

    float margin = GIM_PANEL_MARGIN * canvas->scale;
    gim_ui_panel panel = {.x = margin,
                          .y = canvas->height - margin,
                          .anchor_y = 1,
                          .max_width = canvas->width - 2 * margin,
                          .max_height = canvas->height * 0.4F,
                          .background = GIM_PANEL_COLOR,
                          .is_passive = true};
    if (errors->len > 0) {
        panel.min_width = panel.max_width;
        panel.background = GIM_ERROR_PANEL_COLOR;
    }
    float text_width = panel.max_width - 2 * margin;
    gim_ui_begin_panel("bottom", &panel);
    GIM_EACH (gim_diagnostic, error, errors)
        draw_diagnostic(error, text_width);
    if (is_searching)
        gim_ui_wrapped_text(GIM_ACCENT_INK, "Searching for the cause of NaN...", text_width);
    GIM_EACH_POINTER (char, message, messages->recent)
        gim_ui_wrapped_text(GIM_DIM_INK, message, text_width);
    canvas->free_height -= MIN(gim_ui_used_height(), panel.max_height) + margin;
    gim_ui_end_panel();
}

/* `direction` is the axis as the camera sees it. */
static void draw_axis(const gim_canvas *canvas, const double *direction, const char *name,
                      unsigned color) {
    float scale = canvas->scale;
    float length = AXIS_LENGTH * scale;
    float x = canvas->width - 1.7F * length;
    float y = canvas->height - 1.7F * length;
    float dx = (float)direction[0] * length;
    float dy = (float)-direction[1] * length;
    /* A wider black line first, so that it shows on any picture. */
    gim_ui_line(x, y, x + dx, y + dy, 0x000000, 4.5F * scale);
    gim_ui_line(x, y, x + dx, y + dy, color, 2.5F * scale);
    gim_ui_label(x + 1.25F * dx - 4 * scale, y + 1.25F * dy - 8 * scale, color, name);
}

void gim_readout_axes(const gim_canvas *canvas, const gim_camera_info *camera) {
    draw_axis(canvas, &camera->view[0], "X", 0xFF5555);
    draw_axis(canvas, &camera->view[4], "Y", 0x55DD55);
    draw_axis(canvas, &camera->view[8], "Z", 0x6699FF);
}

static char *value_text(const gim_value *value) {
    return gim_value_text(gim_value_type(value), value->data);
}

/* The panel stays on the side of the pointer that has more room. */
void gim_readout_pixel(const gim_canvas *canvas, const gim_inspector *inspector, gim_point cursor) {
    const gim_probe *pixel = inspector->pixel;
    float gap = CURSOR_GAP * canvas->scale;
    bool is_left = cursor.x > canvas->width / 2;
    bool is_above = cursor.y > canvas->height / 2;
    gim_ui_begin_panel("pixel", &(gim_ui_panel){.x = (float)cursor.x + (is_left ? -gap : gap),
                                                .y = (float)cursor.y + (is_above ? -gap : gap),
                                                .anchor_x = is_left ? 1 : 0,
                                                .anchor_y = is_above ? 1 : 0,
                                                .max_width = canvas->width,
                                                .max_height = canvas->height,
                                                .background = GIM_PANEL_COLOR,
                                                .is_passive = true});
    gim_widget_text(GIM_DIM_INK, "%d,%d", pixel->x, pixel->y);
    g_autofree char *color = value_text(&pixel->color);
    gim_ui_text(GIM_INK, color);
    if (inspector->pixel_value)
        gim_ui_text(GIM_ACCENT_INK, inspector->pixel_value);
    for (size_t i = 0; i < pixel->print_count; i++) {
        const gim_print *print = &pixel->prints[i];
        g_autofree char *value = value_text(&print->value);
        gim_widget_text(GIM_ACCENT_INK, "line %d: %s = %s", print->range.line, print->expression,
                        value);
    }
    if (pixel->has_more_prints)
        gim_ui_text(GIM_DIM_INK, "`gimbal probe` shows the rest");
    gim_ui_end_panel();
}

static void draw_help_row(const gim_canvas *canvas, const char *label, const char *help) {
    gim_ui_text(GIM_ACCENT_INK, label);
    gim_ui_same_line(HELP_LABEL_WIDTH * canvas->scale);
    gim_ui_text(GIM_INK, help);
}

void gim_readout_help(const gim_canvas *canvas, const gim_layout *layout,
                      bool shader_reads_keyboard) {
    gim_ui_begin_panel("help", &(gim_ui_panel){.x = canvas->width / 2,
                                               .y = canvas->height / 2,
                                               .anchor_x = 0.5F,
                                               .anchor_y = 0.5F,
                                               .max_width = canvas->width,
                                               .max_height = canvas->height,
                                               .background = GIM_PANEL_COLOR});
    draw_help_row(canvas, "Drag", "Orbit");
    draw_help_row(canvas, "Shift+drag", "Pan; so does the middle button");
    draw_help_row(canvas, "Wheel", "Zoom");
    for (int i = 0; gim_key_binding_at(i); i++) {
        const gim_key_binding *binding = gim_key_binding_at(i);
        if (!binding->label)
            continue;
        g_autofree char *label = gim_layout_name_keys(layout, binding->label);
        g_autofree char *help = gim_layout_name_keys(layout, binding->help);
        draw_help_row(canvas, label, help);
    }
    if (shader_reads_keyboard)
        gim_ui_text(GIM_DIM_INK, "This shader reads the keyboard: hold Ctrl for these.");
    else
        gim_ui_text(GIM_DIM_INK, "Drop a file on the window to open it.");
    gim_ui_end_panel();
}
