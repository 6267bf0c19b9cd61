/* Where a pass spends its loop iterations. */
#pragma once

#include "render/gpu_pass.h"

/* Makes the pass's `map` a heat map of one face. Fails if a loop does not end. */
bool gim_map_cost(gim_gpu_pass *gpu_pass, const gim_playback *playback, int face, gim_error *err);
