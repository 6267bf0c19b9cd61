/* Counting a pass's loop iterations, pixel by pixel. */
#pragma once

#include "render/gpu_pass.h"

/* The iterations of each pixel of the region, bottom row first; release them with g_free. Fails,
 * naming the loop, if one runs into gimbal's limit or the driver's. */
uint32_t *gim_count_iterations(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                               gim_region region, gim_error *err);
