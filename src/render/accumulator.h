/* Draws a tile of the Image pass as the average of one or more samples in space and time. */
#pragma once

#include "render/scene.h"

typedef struct {
    int supersample; /* samples along each side of a pixel; at least 1 */
    int motion_blur; /* moments in each frame; at least 1 */
    double shutter;  /* the part of a frame's time that they span */
    bool is_linear;  /* average the values as they are, where others are decoded from sRGB first */
    bool alpha;      /* weigh colours by it */
    bool as_floats;  /* the tile holds floats, and not bytes */
} gim_accumulation;

static inline int gim_accumulation_samples(const gim_accumulation *desc) {
    return desc->supersample * desc->supersample * desc->motion_blur;
}

/* Start with only `desc` set. */
typedef struct {
    gim_accumulation desc;
    gim_texture tile; /* the result, from its bottom left */
    gim_texture sample, sum;
} gim_accumulator;

/* The scene must have drawn the playback's frame, except for its Image pass. The region needs no
 * target. */
bool gim_accumulator_draw(gim_accumulator *accumulator, gim_scene *scene,
                          const gim_playback *playback, gim_region region, gim_error *err);
void gim_accumulator_clear(gim_accumulator *accumulator);
