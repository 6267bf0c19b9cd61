/* Which pass and which overlays are on show, and putting the picture on the screen. */
#pragma once

#include "gimbal/inspect.h"
#include "gimbal/live.h"
#include "studio/window.h"

typedef enum {
    GIM_LAYER_OVERLAY, /* without it, only the next three can show */
    GIM_LAYER_NAN_MARKS,
    GIM_LAYER_COST_MAP,
    GIM_LAYER_EXPRESSION,
    GIM_LAYER_CONTROLS,
    GIM_LAYER_HELP,
    GIM_LAYER_PIXEL,
    GIM_LAYER_AXES,
    GIM_LAYER_THUMBNAILS,
    GIM_LAYER_REFINEMENT, /* of a still picture; it is no part of the overlay */
    GIM_LAYER_COUNT,
} gim_layer;

/* Zero shows the bare Image pass. */
typedef struct {
    bool shows[GIM_LAYER_COUNT];
    bool has_chosen_pass;
    int chosen_pass;
    bool has_pin;
    int pin_x, pin_y; /* in the pass on show, from its bottom left */
    /* The inspector sets these: the user has chosen an expression, and the pass has its map. */
    bool has_expression, has_expression_map;
} gim_viewer;

/* Turning on a part of the overlay turns on the overlay too. A pin goes with its layer. */
void gim_viewer_toggle(gim_viewer *viewer, gim_layer layer);

static inline bool gim_viewer_inspects_pixels(const gim_viewer *viewer) {
    return viewer->shows[GIM_LAYER_PIXEL] && viewer->shows[GIM_LAYER_OVERLAY];
}

static inline bool gim_viewer_wants_expression(const gim_viewer *viewer) {
    return viewer->has_expression && viewer->shows[GIM_LAYER_EXPRESSION];
}

/* The Image pass, or a number that is no pass's, undoes the choice. */
void gim_viewer_choose_pass(gim_viewer *viewer, const gim_shader *shader, int pass);
void gim_viewer_choose_next_pass(gim_viewer *viewer, const gim_shader *shader);
/* The chosen pass if it has a picture, and otherwise the Image pass. */
int gim_viewer_pass(const gim_viewer *viewer, const gim_shader *shader);

/* The nearest pixels of the pass on show. `point` is in window units. */
gim_area gim_viewer_pixel_at(const gim_viewer *viewer, const gim_window *window,
                             const gim_shader *shader, gim_point point);
gim_area gim_viewer_pinned_pixel(const gim_viewer *viewer, const gim_shader *shader);

/* Fills the window, whatever the size of the frame. `shader` is NULL if there is none. */
bool gim_viewer_draw_picture(const gim_viewer *viewer, const gim_window *window,
                             const gim_shader *shader, gim_error *err);
