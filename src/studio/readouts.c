/* The parts of the overlay that are only read: errors, messages, help, the pixel and the axes. */
#include "imgui_bridge.h"
#include "studio/state.h"

enum { ERROR_PANEL = 0x4A1016, ERROR_INK = 0xFFB4B4 };

static void draw_diagnostic(const json_t *diagnostic, float width) {
    const char *source = gim_json_string(diagnostic, "source");
    int line = gim_json_int(diagnostic, "line"), column = gim_json_int(diagnostic, "column");
    g_autofree char *place = g_strdup_printf("%s:%d", gim_json_string(diagnostic, "file"), line);
    if (line)
        gim_ui_wrapped_text(GIM_ACCENT_INK, place, width);
    gim_ui_wrapped_text(GIM_INK, gim_json_string(diagnostic, "message"), width);
    g_autofree char *untabbed = g_strdelimit(g_strdup(source), "\t", ' ');
    if (*source)
        gim_overlay_line(ERROR_INK, "%s\n%*s", untabbed, MIN(column, 256), "^");
}

static void draw_bottom(gim_studio *s, float width, float height) {
    const json_t *origins = json_object_get(s->inspector.findings, "origins");
    bool is_bad = s->error.status || json_array_size(origins);
    if (!is_bad && !s->messages->len)
        return;
    float margin = 8 * s->scale, inner = width - 4 * margin;
    gim_ui_begin_panel(
        "bottom", &(gim_ui_panel){margin, height - margin, 0, 1, is_bad ? width - 2 * margin : 0,
                                  width - 2 * margin, height * 0.4F,
                                  is_bad ? ERROR_PANEL : GIM_PANEL, .passive = true});
    g_autoptr(json_t) diagnostic = gim_error_json(&s->error, "error");
    if (s->error.status)
        draw_diagnostic(diagnostic, inner);
    for (size_t i = 0; i < json_array_size(origins); i++)
        draw_diagnostic(json_array_get(origins, i), inner);
    GIM_EACH_POINTER (char, message, s->messages)
        gim_ui_wrapped_text(GIM_DIM_INK, message, inner);
    gim_ui_end_panel();
}

static void help_row(const gim_studio *s, const char *keys, const char *help) {
    gim_ui_text(GIM_ACCENT_INK, keys);
    gim_ui_same_line(110 * s->scale);
    gim_ui_text(GIM_INK, help);
}

static void draw_help(const gim_studio *s, float width, float height) {
    gim_ui_begin_panel("help", &(gim_ui_panel){width / 2, height / 2, 0.5F, 0.5F, 0, width, height,
                                               GIM_PANEL, false});
    help_row(s, "Drag", "Orbit");
    help_row(s, "Shift+drag", "Pan; so does the middle button");
    help_row(s, "Wheel", "Zoom");
    for (const gim_action *action = GIM_ACTIONS; action->key; action++)
        if (action->key_name)
            help_row(s, action->key_name, action->help);
    help_row(s, "Ctrl+Q", "Quit");
    gim_ui_text(GIM_DIM_INK, s->reads_keyboard
                                 ? "This shader reads the keyboard: hold Ctrl for these."
                                 : "Drop a file on the window to open it.");
    gim_ui_end_panel();
}

/* The panel stays on the side of the pointer that has more room. */
static void draw_pixel(const gim_studio *s, float width, float height) {
    const json_t *pixel = s->inspector.pixel, *prints = json_object_get(pixel, "prints"),
                 *place = json_object_get(pixel, "pixel");
    float x = (float)s->cursor[0], y = (float)s->cursor[1], gap = 16 * s->scale;
    bool left = x > width / 2, above = y > height / 2;
    gim_ui_begin_panel("pixel",
                       &(gim_ui_panel){x + (left ? -gap : gap), y + (above ? -gap : gap), left,
                                       above, 0, width, height, GIM_PANEL, .passive = true});
    gim_overlay_line(GIM_DIM_INK, "%d,%d", (int)json_integer_value(json_array_get(place, 0)),
                     (int)json_integer_value(json_array_get(place, 1)));
    gim_ui_text(GIM_INK, gim_json_string(pixel, "text"));
    for (size_t i = 0; i < json_array_size(prints); i++) {
        const json_t *print = json_array_get(prints, i);
        gim_overlay_line(GIM_ACCENT_INK, "line %d: %s = %s", gim_json_int(print, "line"),
                         gim_json_string(print, "expression"), gim_json_string(print, "text"));
    }
    if (json_is_true(json_object_get(pixel, "more_prints")))
        gim_ui_text(GIM_DIM_INK, "`gimbal probe` shows the rest");
    gim_ui_end_panel();
}

static void draw_gizmo(const gim_studio *s, float width, float height) {
    static const unsigned COLORS[] = {0xFF5555, 0x55DD55, 0x6699FF};
    double view[16];
    gim_host_uniform_value("iView", &(gim_frame_inputs){.playback = s->playback}, view);
    float length = 36 * s->scale, x = width - 1.7F * length, y = height - 1.7F * length;
    for (size_t axis = 0; axis < 3; axis++) {
        float dx = (float)view[4 * axis] * length, dy = (float)-view[4 * axis + 1] * length;
        gim_ui_line(x, y, x + dx, y + dy, 0, 4.5F * s->scale);
        gim_ui_line(x, y, x + dx, y + dy, COLORS[axis], 2.5F * s->scale);
        gim_ui_label(x + 1.25F * dx - 4 * s->scale, y + 1.25F * dy - 8 * s->scale, COLORS[axis],
                     (const char *[]){"X", "Y", "Z"}[axis]);
    }
}

void gim_readouts_draw_camera(const gim_studio *s) {
    static const char *const MATRICES[] = {"iView", "iProjection"};
    double m[16];
    gim_host_uniform_value("iEye", &(gim_frame_inputs){.playback = s->playback}, m);
    gim_ui_text(GIM_DIM_INK, "iEye");
    gim_overlay_line(GIM_INK, "%7.3f %7.3f %7.3f", m[0], m[1], m[2]);
    for (int i = 0; i < GIM_COUNT(MATRICES); i++) {
        gim_host_uniform_value(MATRICES[i], &(gim_frame_inputs){.playback = s->playback}, m);
        gim_ui_text(GIM_DIM_INK, MATRICES[i]);
        for (int row = 0; row < 4; row++)
            gim_overlay_line(GIM_INK, "%7.3f %7.3f %7.3f %7.3f", m[row], m[4 + row], m[8 + row],
                             m[12 + row]);
    }
}

void gim_readouts_draw(gim_studio *s, float width, float height) {
    draw_bottom(s, width, height);
    if (s->inspector.shows_gizmo)
        draw_gizmo(s, width, height);
    if (s->inspector.pixel)
        draw_pixel(s, width, height);
    if (s->shows_help)
        draw_help(s, width, height);
}
