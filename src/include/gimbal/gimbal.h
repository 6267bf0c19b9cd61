/* libgimbal: draws and inspects GLSL shaders without a display.
 *
 * No function prints or exits. One that can fail returns false, NULL or -1 and fills in `err`,
 * which may be NULL. Use a context and its shaders from one thread. Each call makes the context's
 * OpenGL context current, so a program with a GL context of its own must bind that again. */
#ifndef GIMBAL_H
#define GIMBAL_H

#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gim_context gim_context;
typedef struct gim_shader gim_shader;

/* Zero is the default for every field. The strings are borrowed for the call. */
typedef struct {
    const char *path;                /* GLSL or Shadertoy JSON; with `source`, only a name */
    const char *source;              /* GLSL text to use instead of reading `path` */
    const char *const *include_dirs; /* NULL-terminated */
    const char *const *defines;      /* NULL-terminated; "NAME" or "NAME=VALUE" */
    const char *const *channels;     /* NULL-terminated; "N=PATH" */
    const char *media_dir;           /* where Shadertoy's stock media is */
    const char *pick;                /* id, name or number of one shader among several */
    bool stand_ins;                  /* generate media that is missing */
    bool no_optimize;                /* skip the speed passes */
} gim_shader_desc;

/* Supplies source files in place of the disk, as an editor does for its unsaved buffers. */
typedef struct {
    /* `path` is absolute, with links resolved. Returns the text, which is copied at once, or NULL
     * to have the disk read. */
    const char *(*read)(void *self, const char *path);
    void *self;
} gim_provider;

typedef enum { GIM_PASS_SOUND, GIM_PASS_BUFFER, GIM_PASS_CUBE, GIM_PASS_IMAGE } gim_pass_kind;

typedef enum { GIM_HINT_NONE, GIM_HINT_COLOR } gim_hint;

/* A uniform that the host does not feed by itself. A struct has one for each member. */
typedef struct {
    const char *name;
    gim_type type;
    size_t count;           /* of components */
    const double *defaults; /* zeros if the source gives none */
    bool has_default;
    double min, max, step; /* zero where the source states none */
    gim_hint hint;
    bool is_used;
    gim_range range; /* of its name in its declaration */
} gim_parameter;

/* A uniform that the host feeds. */
typedef struct {
    const char *name;
    gim_type type;     /* an array has an element for each channel, and here a length of 4 */
    const char *hosts; /* whose name it is */
    const char *meaning;
    bool needs_declaration; /* otherwise the host declares it */
} gim_host_uniform_info;

/* NULL past the last. */
GIM_API const gim_host_uniform_info *gim_host_uniform_at(size_t index);

/* `device` counts from 0 in the order of `gimbal info`; -1 takes the best one. */
GIM_API gim_context *gim_context_create(int device, gim_error *err);
/* Destroy its shaders first. Accepts a NULL handle, and clears the handle. */
GIM_API void gim_context_destroy(gim_context **context);
/* The driver's name for the device. Lives as long as the context. */
GIM_API const char *gim_context_renderer(const gim_context *context);

/* With neither `path` nor `source` the shader is empty, which is enough for gim_shader_eval. */
GIM_API gim_shader *gim_shader_load(gim_context *context, const gim_shader_desc *desc,
                                    gim_error *err);
GIM_API void gim_shader_destroy(gim_shader **shader);

/* Settings hold until changed. A shader starts with the defaults of `gimbal render`. */
GIM_API bool gim_shader_set_size(gim_shader *shader, int width, int height, gim_error *err);
GIM_API bool gim_shader_set_time(gim_shader *shader, double seconds, gim_error *err);
GIM_API bool gim_shader_set_mouse(gim_shader *shader, const double xyzw[4], gim_error *err);
/* Angles in degrees; yaw 0 is on +Z and 90 on +X. A NULL `target` keeps the present one. */
GIM_API bool gim_shader_set_orbit(gim_shader *shader, double yaw, double elevation, double distance,
                                  const double target[3], gim_error *err);
/* `count` must be the parameter's number of components. Matrices are column-major. */
GIM_API bool gim_shader_set_parameter(gim_shader *shader, const char *name, const double *values,
                                      size_t count, gim_error *err);
/* Any playback or camera option of the command line, without its dashes: ("fov", "60"). */
GIM_API bool gim_shader_set_option(gim_shader *shader, const char *name, const char *value,
                                   gim_error *err);

/* Draws the frame at the set time. Passes that keep state first run up to it. */
GIM_API bool gim_shader_draw(gim_shader *shader, gim_error *err);

/* Both read the last frame drawn as RGBA, bottom row first. `pass` is a name, or NULL for the
 * picture. `count` is the room in `rgba` and must be at least 4 * width * height. */
GIM_API bool gim_shader_read_bytes(gim_shader *shader, const char *pass, uint8_t *rgba,
                                   size_t count, gim_error *err);
GIM_API bool gim_shader_read_floats(gim_shader *shader, const char *pass, float *rgba, size_t count,
                                    gim_error *err);

/* Asks GL what a uniform held in the last frame drawn. Stores up to `capacity` components and
 * returns how many there are. Fails for a uniform that the shader never uses. */
GIM_API int gim_shader_read_uniform(gim_shader *shader, const char *name, double *values,
                                    size_t capacity, gim_error *err);

/* Computes a GLSL expression on the GPU, with the library and the shader's functions in scope. */
GIM_API bool gim_shader_eval(gim_shader *shader, const char *expression, gim_value *value,
                             gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
