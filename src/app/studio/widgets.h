/* What the panels are drawn with. Sizes are in window units. */
#pragma once

#include "base/base.h"
#include "imgui_bridge.h"
#include "studio/action.h"
#include "studio/overlay_layout.h"

enum {
    GIM_INK = 0xF0F0F0,
    GIM_DIM_INK = 0xA8B0BC,
    GIM_ACCENT_INK = 0xFFD166,
    GIM_PANEL_COLOR = 0x14161C,
    GIM_ERROR_INK = 0xFFB4B4,
    GIM_ERROR_PANEL_COLOR = 0x4A1016,
};

/* Before scaling. A panel's text is inset by its padding, and leaves room for a scroll bar. */
enum { GIM_PANEL_PADDING = 8, GIM_SCROLL_BAR_WIDTH = 10, GIM_SLIDER_WIDTH = 170 };

/* One frame of the overlay. */
typedef struct {
    gim_extent window;
    float scale; /* of text, and of every size that goes with it */
    gim_overlay_layout layout;
    /* What each panel needed for all its contents in the last frame, and needs in this one. Zero
     * for one that was not drawn. */
    gim_extent needed[GIM_OVERLAY_PART_COUNT], needs[GIM_OVERLAY_PART_COUNT];
    gim_action action; /* what the user asked for; there is one pointer, so one a frame is enough */
} gim_canvas;

/* `length` is before scaling. */
int gim_canvas_length(const gim_canvas *canvas, int length);
/* What to ask for a panel of this width: the height that it last needed. */
gim_extent gim_canvas_extent(const gim_canvas *canvas, gim_overlay_part part, int width);

typedef struct {
    unsigned background;
    bool is_passive;    /* clicks go through it, unless it has to scroll */
    bool never_scrolls; /* what does not fit is cut off */
} gim_panel_style;

/* Starts a part's panel, at its place in the layout. False if it has none, and it is then not
 * ended. A panel is out of sight for its first frame, in which it is only measured. */
bool gim_panel_begin(const gim_canvas *canvas, gim_overlay_part part, gim_panel_style style);
void gim_panel_end(gim_canvas *canvas, gim_overlay_part part);
/* Where text must wrap in a panel of this width, from its left edge. */
float gim_panel_text_end(const gim_canvas *canvas, int width);

/* Wraps it within `width`, between words where it can, so that no number is split. Rows after
 * `max_rows` are left out, unless that is 0. Free it with g_free. */
char *gim_wrap_code(const char *text, float width, int max_rows);

void gim_widget_text(unsigned color, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Wrapped by gim_wrap_code. */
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
