/* Where in the world the surfaces of a picture are. */
#pragma once

#include "session/session.h"

typedef struct {
    bool is_surface;
    vec3 point;     /* with no surface, it is as deep as the camera's target */
    float distance; /* from the eye, along its line of sight */
} gim_depth_sample;

/* The last pass that has depth, or NULL. */
gim_gpu_pass *gim_depth_pass(const gim_scene *scene);
/* A sample for each pixel of the region's target, bottom row first. Release them with g_free. */
gim_depth_sample *gim_sample_depths(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                                    gim_region region, gim_error *err);
