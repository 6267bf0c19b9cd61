/* What a shader sounds like: its Sound pass, and its audio inputs. */
#pragma once

#include "render/scene.h"

bool gim_scene_has_sound(const gim_scene *scene);
/* The Sound pass that is played, or NULL. */
gim_gpu_pass *gim_scene_sound_pass(const gim_scene *scene);

/* Block number `block` of the mix, as GIM_SOUND_BLOCK samples. */
bool gim_scene_mix_sound(gim_scene *scene, const gim_playback *playback, int block, gim_sample *out,
                         gim_error *err);

/* Draws that block into the Sound pass's result, as floats. `drawer` may be NULL. */
bool gim_draw_sound(gim_gpu_pass *sound, const gim_playback *playback, int block,
                    const gim_drawer *drawer, gim_error *err);
