/* What the panels are drawn with. Sizes are in window units. */
#pragma once

#include "base/base.h"
#include "imgui_bridge.h"
#include "studio/action.h"

enum {
    GIM_INK = 0xF0F0F0,
    GIM_DIM_INK = 0xA8B0BC,
    GIM_ACCENT_INK = 0xFFD166,
    GIM_PANEL_COLOR = 0x14161C,
    GIM_ERROR_INK = 0xFFB4B4,
    GIM_ERROR_PANEL_COLOR = 0x4A1016,
};

/* Before scaling. */
enum { GIM_PANEL_MARGIN = 8, GIM_SLIDER_WIDTH = 170 };

/* One frame of the overlay. */
typedef struct {
    float width, height;
    float free_height; /* above the messages, once they are drawn */
    float scale;       /* of text, and of every size that goes with it */
    gim_action action; /* what the user asked for; there is one pointer, so one a frame is enough */
} gim_canvas;

bool gim_canvas_has_room_for_bar(const gim_canvas *canvas);

void gim_widget_text(unsigned color, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Wraps it within `width`, between words where it can, so that no number is split. Rows after
 * `max_rows` are left out, unless that is 0. */
void gim_widget_code(unsigned color, const char *text, float width, int max_rows);

/* Each asks for `action` when it is clicked. */
void gim_widget_button(gim_canvas *canvas, const char *label, gim_action action);
void gim_widget_checkbox(gim_canvas *canvas, const char *label, bool is_checked, gim_action action);

typedef struct {
    const char *label;
    const char *format; /* at most one printf conversion */
    double value, min, max;
    gim_action_kind action; /* gets the new value as its amount */
} gim_slider;

void gim_widget_slider(gim_canvas *canvas, gim_slider slider);
