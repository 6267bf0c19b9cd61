/* Gives each part of the overlay a rectangle that no other part has. It needs no window. Lengths
 * are in window units, from the top left. */
#pragma once

#include <stdbool.h>

typedef struct {
    int width, height;
} gim_extent;

typedef struct {
    int x, y, width, height;
} gim_rect;

typedef enum {
    GIM_OVERLAY_BAR,
    GIM_OVERLAY_CONTROLS,
    GIM_OVERLAY_HELP,
    GIM_OVERLAY_MESSAGES,
    GIM_OVERLAY_PIN,
    GIM_OVERLAY_LEGEND,
    GIM_OVERLAY_THUMBNAILS,
    GIM_OVERLAY_AXES,
    GIM_OVERLAY_PART_COUNT,
} gim_overlay_part;

/* Before scaling. From this size up, every part gets a place, whichever others are on show. */
enum { GIM_FULL_OVERLAY_WIDTH = 480, GIM_FULL_OVERLAY_HEIGHT = 270 };
/* Before scaling: between the parts and the window's edge. */
enum { GIM_OVERLAY_MARGIN = 8 };

typedef struct {
    gim_extent window;
    float scale;
    gim_extent wanted[GIM_OVERLAY_PART_COUNT]; /* zero for a part that is not on show */
    bool pin_is_on_left;
} gim_overlay_request;

typedef struct {
    gim_rect area; /* the window without its margin */
    int gap;       /* between two parts */
    /* None is larger than was wanted. A part that there is no room for gets zero. */
    gim_rect places[GIM_OVERLAY_PART_COUNT];
} gim_overlay_layout;

/* How much the overlay is enlarged. `system_scale` is what the desktop asks for, and a very large
 * window gets more. */
float gim_overlay_scale(gim_extent window, float system_scale);

gim_overlay_layout gim_overlay_arrange(const gim_overlay_request *request);

/* A place for something that follows the pointer: clear of it and of every part, and as close to it
 * as can be. If there is no room for all of `wanted`, it is the place that holds the most of it. */
gim_rect gim_overlay_place_by_pointer(const gim_overlay_layout *layout, int x, int y,
                                      gim_extent wanted);

static inline bool gim_rect_is_empty(gim_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}
