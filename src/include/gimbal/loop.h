/* libgimbal: time that wraps. Needs no OpenGL.
 *
 * A shader states its loop with "#pragma gimbal loop", and GIM_EVENT_LOOP sets another. The time
 * then wraps, at the fixed step and in gim_shader_advance. Frame numbers and buffers carry on. */
#ifndef GIMBAL_LOOP_H
#define GIMBAL_LOOP_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In seconds; 0 if there is no loop. */
GIM_API double gim_shader_loop(const gim_shader *shader);
/* The whole number of frames nearest to that, over which the fixed step spreads the loop evenly.
 * 0 if there is no loop. */
GIM_API int gim_shader_loop_frames(const gim_shader *shader);

#ifdef __cplusplus
}
#endif

#endif
