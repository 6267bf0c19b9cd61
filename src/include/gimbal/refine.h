/* libgimbal: a supersampled picture for a window to show while nothing moves.
 *
 * It is the picture of an export with that `supersample`. gim_context_show uses it in place of the
 * Image pass until that pass draws another picture. Nothing that reads pixels sees it. */
#ifndef GIMBAL_REFINE_H
#define GIMBAL_REFINE_H

#include "live.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the last frame is whole, has no such picture yet, and would not be spoilt by one. That
 * rules out an Image pass that has a history, or reads a texture of the frame's size, which it
 * would blur, and a shader that reads a live microphone or a webcam. */
GIM_API bool gim_shader_may_refine(const gim_shader *shader);
/* Draws it for the last frame. On a software driver the monitor is called every few milliseconds.
 */
GIM_API bool gim_shader_refine(gim_shader *shader, int supersample, gim_error *err);
/* Takes it from a clone that refined a copy of the frame, if `shader` still has that frame. The
 * clone's context must have been released. Says whether it did. */
GIM_API bool gim_shader_take_refined(gim_shader *shader, gim_shader *clone);
/* Says whether there was one. */
GIM_API bool gim_shader_drop_refined(gim_shader *shader);

#ifdef __cplusplus
}
#endif

#endif
