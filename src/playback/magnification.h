/* Showing a part of the picture. Unmagnified, a pixel of the frame is the picture's. */
#pragma once

#include "gimbal/events.h"

#define GIM_CANNOT_MAGNIFY                                                                         \
    "the picture cannot be magnified, because the Image pass keeps it for the next frame"

static inline gim_magnification gim_whole_picture(void) {
    return (gim_magnification){.factor = 1, .center = {0.5, 0.5}};
}

static inline bool gim_is_magnified(const gim_magnification *part) {
    return part->factor != 1 || part->center[0] != 0.5 || part->center[1] != 0.5;
}

/* The place in the picture that shows at `place` in the frame. Both are in pixels along `axis`, on
 * which the frame has `size` of them. The whole picture gives `place` exactly. */
static inline double gim_picture_place(const gim_magnification *part, int axis, double place,
                                       int size) {
    return place / part->factor + (part->center[axis] - 0.5 / part->factor) * size;
}
