/* What a shader sounds like: its Sound pass, and its audio inputs. */
#pragma once

#include "render/scene.h"

enum { GIM_SOUND_BLOCK = GIM_SOUND_BLOCK_SIDE * GIM_SOUND_BLOCK_SIDE };

bool gim_scene_has_sound(const gim_scene *scene);

/* Block number `block` of the mix, as GIM_SOUND_BLOCK samples. */
bool gim_scene_sound(gim_scene *scene, const gim_playback *playback, int block, gim_sample *out,
                     gim_error *err);

/* Makes the Sound pass ready to draw that block, as `*region`. */
bool gim_stage_prepare_sound(gim_stage *stage, const gim_playback *playback, int block,
                             gim_region *region, gim_error *err);
/* Draws that block of the Sound pass into the stage's result, as floats. */
bool gim_stage_draw_sound(gim_stage *stage, const gim_playback *playback, int block,
                          gim_error *err);
