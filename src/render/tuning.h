/* Changes a scene to the programs that the speed passes make.
 *
 * The passes reorder no arithmetic, but the driver does, and differently for different code. So a
 * faster program is used only if it draws exactly what the plain one does in a fixed trial. Nothing
 * here depends on a clock or on the user's options, so every run decides alike. */
#pragma once

#include "render/scene.h"

/* Says whether the pass's program changed. On any failure the plain program stays. The verdict of a
 * trial is kept in the cache. */
bool gim_gpu_pass_tune(gim_gpu_pass *gpu_pass, gim_tuning tuning);
/* The same for each pass that draws pictures, with the driver's own tuning. */
bool gim_scene_tune(gim_scene *scene);
/* Whether that has anything to try. */
bool gim_scene_may_tune(const gim_scene *scene);
