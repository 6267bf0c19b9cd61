/* Drawing the values of the expression that has been chosen for a pass. */
#pragma once

#include "compile/instrument/value.h"
#include "render/gpu_pass.h"
#include "render/records.h"

/* Borrows the visit. NULL is none. */
void gim_gpu_pass_set_visit(gim_gpu_pass *gpu_pass, const gim_visit *visit);

/* What GIM_INSTRUMENT_VALUE writes over the region, bottom row first. Release it with g_free. The
 * first call compiles, and if that fails so do all the later ones. */
gim_texel *gim_draw_values(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region region,
                           bool wants_fourth, gim_error *err);
