/* libgimbal: compiling, moving through time, drawing, and reading what was drawn. */
#ifndef GIMBAL_DRAW_H
#define GIMBAL_DRAW_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Compiles every pass for the shader's context, loads the media, and checks the parameters that are
 * set. Does nothing if that has been done. A function that draws calls it if need be. */
GIM_API bool gim_shader_compile(gim_shader *shader, gim_error *err);
/* Opens and compiles. A file of helpers with no mainImage loads too, for gim_shader_eval. */
GIM_API gim_shader *gim_shader_load(gim_context *context, const gim_shader_desc *desc,
                                    gim_error *err);

/* Tries the speed passes now, as a long job does by itself. Says whether any pass became faster. */
GIM_API bool gim_shader_tune(gim_shader *shader);

/* What is known about a compiled shader; all false for any other. */
typedef struct {
    bool has_state;   /* a frame depends on the frames before it */
    bool is_animated; /* the picture can change with no input */
    bool has_sound;
    bool reads_keyboard, reads_microphone;
    bool reads_hover; /* the pointer matters while no button is down */
    bool
        image_has_history; /* the Image pass is part of the state, so it is drawn once, and whole */
    bool may_tune;         /* gim_shader_tune has something to try */
} gim_shader_traits;

GIM_API gim_shader_traits gim_shader_get_traits(const gim_shader *shader);

/* RGBA, bottom row first. Give one of the two pointers. */
typedef struct {
    int width, height;
    const uint8_t *bytes;
    const float *floats;
} gim_pixels;

/* Feeds a copy of the pixels to the sampler of that name, such as "iChannel0", in every pass that
 * has it, apart from those where it reads another pass or the keyboard. */
GIM_API bool gim_shader_set_texture(gim_shader *shader, const char *sampler,
                                    const gim_pixels *pixels, gim_error *err);

/* Makes `frame` the present one, at a fixed step and replaying any events file, without drawing it.
 * Passes that keep state are run through the frame before it: from where they are if that is
 * earlier, and otherwise from frame 0. */
GIM_API bool gim_shader_seek(gim_shader *shader, int frame, gim_error *err);

/* Zero draws every pass whose inputs have changed. */
typedef struct {
    bool skip_image;  /* leave the Image pass out, unless it has a history */
    bool only_image;  /* draw only the Image pass again, and nothing if it has a history */
    bool every_pass;  /* draw those too whose inputs are the same, and a Sound pass's first block */
    bool keep_floats; /* the Image pass will be read as floats */
    bool is_timed;    /* wait for each pass, and note its seconds */
    bool defer_check; /* leave the driver's errors to gim_shader_finish */
    int pixel_size;   /* shade the Image pass once for each square of this side, unless it has a
                         history */
} gim_frame_desc;

/* Draws the present frame. `desc` may be NULL. A draw cannot be taken back, so after a failure half
 * way there is no frame to read, and the next seek starts from frame 0. */
GIM_API bool gim_shader_draw_frame(gim_shader *shader, const gim_frame_desc *desc, gim_error *err);
/* Seeks to the frame or time that is set, and draws it. */
GIM_API bool gim_shader_draw(gim_shader *shader, gim_error *err);
/* Waits for the draws so far. Fails if the driver reported an error or cut a loop short. */
GIM_API bool gim_shader_finish(gim_shader *shader, gim_error *err);

/* These three read the last frame drawn, and fail if a setting has changed since. */

/* RGBA, bottom row first. `pass` is a name, or NULL for the picture. `count` is the room in `rgba`,
 * and must be at least 4 * width * height of gim_shader_pass. */
GIM_API bool gim_shader_read_bytes(gim_shader *shader, const char *pass, uint8_t *rgba,
                                   size_t count, gim_error *err);
GIM_API bool gim_shader_read_floats(gim_shader *shader, const char *pass, float *rgba, size_t count,
                                    gim_error *err);
/* Asks GL what a uniform of the Image pass held. Stores up to `capacity` components and returns how
 * many there are. Fails for a uniform that the shader never uses. */
GIM_API int gim_shader_read_uniform(gim_shader *shader, const char *name, double *values,
                                    size_t capacity, gim_error *err);

enum { GIM_SOUND_BLOCK = 512 * 512 };

/* Stores block number `block` of the mix of the Sound pass and the audio inputs: GIM_SOUND_BLOCK
 * samples, each as left then right. */
GIM_API bool gim_shader_read_sound(gim_shader *shader, int block, int16_t *stereo, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
