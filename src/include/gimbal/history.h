/* libgimbal: going back through the frames of a shader with state.
 *
 * A history holds the inputs that each frame was drawn with, and now and then a checkpoint: a copy
 * of the buffers. It starts again at an edit, a new size or texture, or a frame that does not
 * follow the last. A shader that reads a live microphone or a webcam has none, and an export adds
 * nothing.
 */
#ifndef GIMBAL_HISTORY_H
#define GIMBAL_HISTORY_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { GIM_HISTORY_BYTES = 256 << 20 };

/* Keeps a history from now on, in about this much memory; 0 keeps none. Another limit than the last
 * drops what there is. Without this call, the first seek backwards starts one of GIM_HISTORY_BYTES.
 * A seek uses a checkpoint only if the frames before it had the inputs that it would give them. */
GIM_API void gim_shader_keep_history(gim_shader *shader, size_t max_bytes);

typedef struct {
    int first_frame, frames; /* those that can be recalled */
    size_t bytes;
} gim_history_info;

GIM_API gim_history_info gim_shader_history(const gim_shader *shader);
/* NaN for a frame that cannot be recalled. */
GIM_API double gim_shader_history_time(const gim_shader *shader, int frame);

/* Draws a frame of the history as it was first drawn, and makes it the present one. The pointer,
 * keys, camera and parameters stay as they are for what is drawn next, unless an events file gives
 * them. The frames after it can be recalled too, until a new one is drawn. `desc` may be NULL.
 *
 * After `max_seconds`, if that is above 0, it stops at a frame on the way. Call it again until
 * gim_shader_playback gives the frame that is wanted. */
GIM_API bool gim_shader_recall(gim_shader *shader, int frame, const gim_frame_desc *desc,
                               double max_seconds, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
