/* Keeps an endless loop from hanging the window. A draw cannot be interrupted, and a cap low enough
 * to make a whole endless frame quick would cut valid shaders short. So small pieces are drawn
 * first, and one that is slow is examined. */
#pragma once

#include <stdatomic.h>

#include "render/scene.h"

/* Makes the driver compile every pass, and tries the first frames of a shader whose loops have no
 * bound. Sets `*exclusive` while timing, during which others should not draw. The scene ends
 * rewound. */
bool gim_trial_run(gim_scene *scene, gim_playback *playback, bool allow_cut_loops,
                   atomic_bool *exclusive, gim_error *err);

typedef struct {
    const gim_playback *playback;
    gim_build *counters; /* by pass; filled when first needed */
} gim_careful_draw;

/* A gim_frame_desc's `draw` that looks at a few pixels before drawing, for a loop that becomes
 * endless only later. `self` is a gim_careful_draw. */
bool gim_trial_draw_carefully(void *self, gim_stage *stage, const gim_region *region,
                              gim_error *err);
