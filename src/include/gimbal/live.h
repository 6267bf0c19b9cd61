/* libgimbal: what an interactive program needs: its own clock, showing a pass in a window, and
 * changing from one version of a shader to the next without losing the user's place. */
#ifndef GIMBAL_LIVE_H
#define GIMBAL_LIVE_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A frame as a clock outside gimbal sees it. */
typedef struct {
    int frame;
    double time, time_delta, frame_rate;
    double date[4];        /* iDate at that time; unused if the date was set */
    double camera_seconds; /* how long a flying camera, or one on its way to a view, has moved */
} gim_tick;

/* Makes that the present frame, without drawing it or any before it. */
GIM_API void gim_shader_advance(gim_shader *shader, const gim_tick *tick);
/* The same for the next frame at the fixed step, replaying any events file. */
GIM_API void gim_shader_step(gim_shader *shader);
/* Goes back to before frame 0: every buffer is zero, and an events file starts again. */
GIM_API void gim_shader_rewind(gim_shader *shader);

typedef struct {
    int pass;
    double share; /* of that pass's draw that is done, from 0 to 1 */
} gim_progress;

/* A slow draw is made in bands of about a tenth of a second, and a monitor is called between them.
 * It may send the shader events, which apply from the next frame, ask about it, and show it in
 * another context. It must not draw, read pixels, or move the shader to another frame.
 *
 * If it returns false, the call that is drawing fails with GIM_CODE_ABANDONED. The buffers are then
 * as they were before that frame, which can be drawn again. */
typedef struct {
    bool (*keep_drawing)(void *self, gim_progress progress);
    void *self;
} gim_monitor;

/* Zero is none. A clone starts with none. */
GIM_API void gim_shader_set_monitor(gim_shader *shader, gim_monitor monitor);

/* Another shader of the same files and options, for `context`, with nothing read again and nothing
 * compiled. It starts from `playback`. Safe while another thread uses `shader`. */
GIM_API gim_shader *gim_shader_clone(const gim_shader *shader, gim_context *context,
                                     const gim_playback *playback);

/* Compiles, and makes the driver finish its own compiling, so that the first real frame is quick.
 * With `guard_loops` it also tries parts of the first frames, and fails on an endless loop.
 * `timing`, which may be NULL, is told when draws are being timed, so that others can hold theirs.
 * Leaves nothing drawn. */
GIM_API bool gim_shader_warm_up(gim_shader *shader, void (*timing)(void *self, bool is_timing),
                                void *self, gim_error *err);

/* An adjustable clone reads the numbers in its code from a uniform. Its frames are slower, and may
 * differ a little from the exact ones. It is never tuned, and its own clones are exact. While it is
 * compiled and warmed up, its context can draw any edit of those numbers with no compile. */
GIM_API gim_shader *gim_shader_clone_adjustable(const gim_shader *shader, gim_context *context,
                                                const gim_playback *playback);
/* Whether both are loaded, and their code differs, but only in numbers and their signs. It is
 * quick, and safe while other threads use them. */
GIM_API bool gim_shader_differs_only_in_numbers(const gim_shader *a, const gim_shader *b);
/* An adjustable clone that is ready to draw, with programs that `context` already has. NULL if it
 * would need a compile, as when a number that must be constant has changed, or a number's type. */
GIM_API gim_shader *gim_shader_adjust(const gim_shader *shader, gim_context *context,
                                      const gim_playback *playback, gim_error *err);

typedef enum {
    /* The files were saved. The playback stays, and so do buffers of the same name. A parameter
     * whose default was edited goes back to it, and likewise the camera. If `old` was never
     * compiled, the camera is the new shader's, with the settings that `old` was opened with. */
    GIM_INHERIT_EDIT,
    /* It is another shader. It starts rewound, with its own camera and defaults. */
    GIM_INHERIT_OTHER,
    /* It is a clone. Every picture stays too, so no frame needs drawing. */
    GIM_INHERIT_CLONE,
} gim_inheritance;

/* Has the compiled `shader` carry on from `old`, which is left with nothing drawn. Their contexts
 * must share textures, and this thread must be free to use both. The first is left current. */
GIM_API bool gim_shader_inherit(gim_shader *shader, gim_shader *old, gim_inheritance how,
                                gim_error *err);

/* Gives `clone` a copy of the last frame that `shader` drew, with its buffers, so that another
 * thread can inspect that while `shader` goes on. Both are compiled, in contexts that share
 * textures, and no other thread may be using either. Only the context of `shader` is used. */
GIM_API bool gim_shader_copy_frame(gim_shader *clone, const gim_shader *shader, gim_error *err);

/* Draws the last frame's loop iterations a pixel as a heat map, for gim_context_show. */
GIM_API bool gim_shader_map_cost(gim_shader *shader, int pass, gim_error *err);

typedef struct {
    int pass;
    bool shows_cost;       /* the last map of this pass, if there is one, in place of its picture */
    bool marks_non_finite; /* needs a frame drawn with `keep_floats`, and a box at 0, 0 */
    int x, y, width, height; /* the box to fill, in pixels from the bottom left */
} gim_show_desc;

/* Both draw into the default framebuffer of `screen`, and leave that bound. Its context must share
 * textures with the shader's, and this thread must be free to use both. Fences order the two. A
 * pass with no picture is black. */
GIM_API bool gim_context_show(gim_context *screen, const gim_shader *shader,
                              const gim_show_desc *desc, gim_error *err);
GIM_API bool gim_context_clear(gim_context *screen, const float rgb[3], gim_error *err);
/* Reads RGBA back from there, bottom row first. `box` is x, y, width and height. */
GIM_API bool gim_context_read(gim_context *screen, const int box[4], uint8_t *rgba, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
