/* Draws part of the Image pass as the average of several samples in space and time. */
#pragma once

#include "render/scene.h"

typedef struct {
    int supersample; /* samples along each side of a pixel */
    int motion_blur; /* moments in each frame */
    double shutter;  /* the part of a frame's time that they span */
    bool is_linear;  /* average the values as they are, where others are decoded from sRGB first */
    bool alpha;      /* weigh colours by it */
} gim_sampling_desc;

/* Zero but for `desc`. */
typedef struct {
    gim_sampling_desc desc;
    gim_texture sample, sum;
} gim_sampler;

/* The scene must have drawn the playback's frame, except for its Image pass. The region must start
 * at the corner of its target. */
bool gim_sampler_draw(gim_sampler *sampler, gim_scene *scene, gim_playback *playback,
                      gim_region region, gim_error *err);
void gim_sampler_clear(gim_sampler *sampler);

static inline bool gim_sampling_is_plain(const gim_sampling_desc *desc) {
    return desc->supersample <= 1 && desc->motion_blur <= 1;
}
