#include "studio/readouts.h"

#include "advice.h"
#include "base/value.h"
#include "error_list.h"
#include "studio/keys.h"

/* Before scaling. */
enum { HELP_WIDTH = 464, HELP_LABEL_WIDTH = 112, AXES_SIDE = 106, AXIS_LETTER_RADIUS = 8 };
/* Before scaling: the widths that the pixel's readout wraps to, until one finds room. */
static const int PIXEL_TEXT_WIDTHS[] = {600, 300, 200, 130, 95};
/* How far out an axis has its letter, in lengths of the axis. */
static const float AXIS_LETTER_DISTANCE = 1.25F;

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

static bool is_searching(const gim_inspector *inspector) {
    return inspector->search == GIM_SEARCH_OWED || inspector->search == GIM_SEARCH_RUNNING;
}

gim_extent gim_readout_messages_extent(const gim_canvas *canvas, const gim_messages *messages,
                                       const gim_inspector *inspector) {
    g_autoptr(GArray) errors = list_errors(messages, inspector->nan);
    if (errors->len > 0)
        return gim_canvas_extent(canvas, GIM_OVERLAY_MESSAGES, canvas->window.width);
    if (messages->recent->len == 0 && !is_searching(inspector))
        return (gim_extent){.width = 0, .height = 0};
    int width = canvas->needed[GIM_OVERLAY_MESSAGES].width +
                gim_canvas_length(canvas, GIM_SCROLL_BAR_WIDTH);
    return gim_canvas_extent(canvas, GIM_OVERLAY_MESSAGES, width);
}

void gim_readout_messages(gim_canvas *canvas, const gim_messages *messages,
                          const gim_inspector *inspector) {
    g_autoptr(GArray) errors = list_errors(messages, inspector->nan);
    /* A passing message is on the terminal too, and must not take the pointer from the picture. */
    gim_panel_style style = {.background = errors->len ? GIM_ERROR_PANEL_COLOR : GIM_PANEL_COLOR,
                             .is_passive = true,
                             .never_scrolls = errors->len == 0};
    if (!gim_panel_begin(canvas, GIM_OVERLAY_MESSAGES, style))
        return;
    float text_end = gim_panel_text_end(canvas, canvas->layout.area.width);
    GIM_EACH (gim_diagnostic, error, errors)
        draw_diagnostic(error, text_end);
    if (is_searching(inspector))
        gim_ui_wrapped_text(GIM_ACCENT_INK, "Searching for the cause of NaN...", text_end);
    GIM_EACH_POINTER (char, message, messages->recent)
        gim_ui_wrapped_text(GIM_DIM_INK, message, text_end);
    gim_panel_end(canvas, GIM_OVERLAY_MESSAGES);
}

gim_extent gim_readout_axes_extent(const gim_canvas *canvas) {
    int side = gim_canvas_length(canvas, AXES_SIDE);
    return (gim_extent){.width = side, .height = side};
}

/* `direction` is the axis as the camera sees it. */
static void draw_axis(const gim_canvas *canvas, const double *direction, const char *name,
                      unsigned color) {
    gim_rect place = canvas->layout.places[GIM_OVERLAY_AXES];
    float scale = canvas->scale;
    float radius = (float)MIN(place.width, place.height) / 2;
    float length = (radius - AXIS_LETTER_RADIUS * scale) / AXIS_LETTER_DISTANCE;
    if (length <= 0)
        return;
    float x = (float)(place.x + place.width) - radius;
    float y = (float)(place.y + place.height) - radius;
    float dx = (float)direction[0] * length;
    float dy = (float)-direction[1] * length;
    /* A wider black line first, so that it shows on any picture. */
    gim_ui_line(x, y, x + dx, y + dy, 0x000000, 4.5F * scale);
    gim_ui_line(x, y, x + dx, y + dy, color, 2.5F * scale);
    gim_ui_label(x + AXIS_LETTER_DISTANCE * dx - gim_ui_text_width(name) / 2,
                 y + AXIS_LETTER_DISTANCE * dy - gim_ui_text_height(name) / 2, color, name);
}

void gim_readout_axes(const gim_canvas *canvas, const gim_camera_info *camera) {
    draw_axis(canvas, &camera->view[0], "X", 0xFF5555);
    draw_axis(canvas, &camera->view[4], "Y", 0x55DD55);
    draw_axis(canvas, &camera->view[8], "Z", 0x6699FF);
}

static char *value_text(const gim_value *value) {
    return gim_value_text(gim_value_type(value), value->data);
}

typedef struct {
    unsigned color;
    char *text;
} pixel_line;

static void clear_pixel_line(void *line) {
    g_free(((pixel_line *)line)->text);
}

/* Takes the text. */
static void add_pixel_line(GArray *lines, unsigned color, char *text) {
    g_array_append_vals(lines, &(pixel_line){.color = color, .text = text}, 1);
}

static GArray *list_pixel_lines(const gim_inspector *inspector) {
    const gim_probe *pixel = inspector->pixel;
    GArray *lines = GIM_ARRAY(pixel_line);
    g_array_set_clear_func(lines, clear_pixel_line);
    add_pixel_line(lines, GIM_DIM_INK, g_strdup_printf("%d,%d", pixel->x, pixel->y));
    add_pixel_line(lines, GIM_INK, value_text(&pixel->color));
    if (inspector->pixel_value)
        add_pixel_line(lines, GIM_ACCENT_INK, g_strdup(inspector->pixel_value));
    for (size_t i = 0; i < pixel->print_count; i++) {
        const gim_print *print = &pixel->prints[i];
        g_autofree char *value = value_text(&print->value);
        add_pixel_line(
            lines, GIM_ACCENT_INK,
            g_strdup_printf("line %d: %s = %s", print->range.line, print->expression, value));
    }
    if (pixel->has_more_prints)
        add_pixel_line(lines, GIM_DIM_INK, g_strdup("`gimbal probe` shows the rest"));
    return lines;
}

/* The readout changes with each move of the pointer, so it is measured before it is drawn. */
static gim_extent measure_pixel_lines(const gim_canvas *canvas, const GArray *lines, float wrap) {
    float width = 0;
    float height = 2 * gim_ui_bottom_padding();
    GIM_EACH (pixel_line, line, lines) {
        g_autofree char *rows = gim_wrap_code(line->text, wrap, 0);
        width = MAX(width, gim_ui_text_width(rows));
        height += gim_ui_text_height(rows);
    }
    return (gim_extent){.width = (int)width + 2 * gim_canvas_length(canvas, GIM_PANEL_PADDING),
                        .height = (int)ceilf(height)};
}

/* Fails if any place would cut its numbers short. */
static bool place_pixel_lines(const gim_canvas *canvas, const GArray *lines, gim_point cursor,
                              gim_rect *place, float *wrap) {
    for (int i = 0; i < GIM_COUNT(PIXEL_TEXT_WIDTHS); i++) {
        *wrap = (float)gim_canvas_length(canvas, PIXEL_TEXT_WIDTHS[i]);
        gim_extent wanted = measure_pixel_lines(canvas, lines, *wrap);
        *place =
            gim_overlay_place_by_pointer(&canvas->layout, (int)cursor.x, (int)cursor.y, wanted);
        if (place->width == wanted.width)
            return true;
    }
    return false;
}

void gim_readout_pixel(const gim_canvas *canvas, const gim_inspector *inspector, gim_point cursor) {
    g_autoptr(GArray) lines = list_pixel_lines(inspector);
    gim_rect place;
    float wrap;
    if (!place_pixel_lines(canvas, lines, cursor, &place, &wrap))
        return;
    gim_ui_begin_panel("pixel", &(gim_ui_panel){.x = place.x,
                                                .y = place.y,
                                                .width = place.width,
                                                .height = place.height,
                                                .background = GIM_PANEL_COLOR,
                                                .is_passive = true});
    gim_ui_begin_close_rows();
    GIM_EACH (pixel_line, line, lines)
        gim_widget_code(line->color, line->text, wrap, 0);
    gim_ui_end_close_rows();
    gim_ui_end_panel();
}

gim_extent gim_readout_help_extent(const gim_canvas *canvas) {
    return gim_canvas_extent(canvas, GIM_OVERLAY_HELP, gim_canvas_length(canvas, HELP_WIDTH));
}

static void draw_help_text(const gim_canvas *canvas, unsigned color, const char *text) {
    int width = canvas->layout.places[GIM_OVERLAY_HELP].width;
    gim_ui_wrapped_text(color, text, gim_panel_text_end(canvas, width));
}

static void draw_help_row(const gim_canvas *canvas, const char *label, const char *help) {
    gim_ui_text(GIM_ACCENT_INK, label);
    gim_ui_same_line(HELP_LABEL_WIDTH * canvas->scale);
    draw_help_text(canvas, GIM_INK, help);
}

void gim_readout_help(gim_canvas *canvas, const gim_layout *layout, bool shader_reads_keyboard) {
    if (!gim_panel_begin(canvas, GIM_OVERLAY_HELP,
                         (gim_panel_style){.background = GIM_PANEL_COLOR, .is_passive = false}))
        return;
    gim_ui_begin_close_rows();
    if (shader_reads_keyboard)
        draw_help_text(canvas, GIM_DIM_INK, "This shader reads the keyboard: hold Ctrl for these.");
    draw_help_row(canvas, "Drag", "Orbit");
    draw_help_row(canvas, "Double click", "Orbit about that surface");
    draw_help_row(canvas, "Shift+drag", "Pan; so does the middle button");
    draw_help_row(canvas, "Wheel", "Zoom, or magnify a flat picture");
    for (int i = 0; gim_key_binding_at(i); i++) {
        const gim_key_binding *binding = gim_key_binding_at(i);
        if (!binding->label)
            continue;
        g_autofree char *label = gim_layout_name_keys(layout, binding->label);
        g_autofree char *help = gim_layout_name_keys(layout, binding->help);
        draw_help_row(canvas, label, help);
    }
    draw_help_text(canvas, GIM_DIM_INK, "Drop a file on the window to open it.");
    gim_ui_end_close_rows();
    gim_panel_end(canvas, GIM_OVERLAY_HELP);
}
