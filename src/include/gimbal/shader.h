/* libgimbal: loading, checking, listing and setting a shader. Needs no OpenGL.
 *
 * A gim_shader is a whole session: the files as they were read, the playback (clock, pointer, keys,
 * camera and parameters) and, once it is compiled, the programs and pictures. What a function lists
 * belongs to the shader, and lives as long as it does. */
#ifndef GIMBAL_SHADER_H
#define GIMBAL_SHADER_H

#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gim_context gim_context;
typedef struct gim_shader gim_shader;

/* The host that a file was written for is told from the file. To state it, as --host does, put
 * this and its name among the defines: GIM_HOST_DEFINE "isf". The last one counts. */
#define GIM_HOST_DEFINE "GIMBAL_HOST="

/* Zero is the default for every field. The strings are borrowed for the call. */
typedef struct {
    const char *path;                /* GLSL or Shadertoy JSON; with `source`, only a name */
    const char *source;              /* GLSL text to use instead of reading `path` */
    const char *const *include_dirs; /* NULL-terminated */
    const char *const *defines;      /* NULL-terminated; "NAME" or "NAME=VALUE" */
    const char *const *channels;     /* NULL-terminated; "N=PATH", "SAMPLER=PATH" or "mesh=MODEL" */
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

enum { GIM_SOUND_RATE = 44100, GIM_MICROPHONE_SAMPLES = 2048 };

typedef struct {
    /* Stores the latest GIM_MICROPHONE_SAMPLES samples, each as left then right. Any thread that
     * draws may call it. */
    void (*listen)(void *self, int16_t *stereo);
    void *self;
} gim_microphone;

/* A copy of a shader's playback. Any one thread may use it. */
typedef struct gim_playback gim_playback;

/* The iterations that a pixel's or a vertex's loops may take in all, unless an option says. */
enum { GIM_MAX_ITERATIONS = 1000000 };

/* Zero is the default for every field. The pointers are borrowed for the call. */
typedef struct {
    gim_provider provider;
    const gim_settings *settings; /* applied over the camera that the shader states */
    /* Start from this in place of the defaults and that camera. Parameters in it that the shader
     * lacks are no error. */
    const gim_playback *playback;
    gim_microphone microphone;
    bool allow_cut_loops; /* accept a picture whose loops were cut short */
    bool guard_loops;     /* try parts of each frame first, to notice an endless loop sooner */
    bool manual_tuning;   /* only gim_shader_tune applies the speed passes, however long the job */
    int max_iterations;   /* after which a loop counts as endless */
} gim_shader_options;

/* Reads and preprocesses the files, and compiles nothing. Never returns NULL: a shader that did not
 * load still lists its diagnostics and files, and whatever else is asked of it fails with the first
 * error. `context` may be NULL for a shader that is never drawn, and so may `options`. With neither
 * `path` nor `source` the shader is empty, which is enough to hold a playback or to evaluate. */
GIM_API gim_shader *gim_shader_open(gim_context *context, const gim_shader_desc *desc,
                                    const gim_shader_options *options);
/* Accepts a NULL handle, and clears the handle. */
GIM_API void gim_shader_destroy(gim_shader **shader);
/* Fails with the reason if the files did not load. */
GIM_API bool gim_shader_is_loaded(const gim_shader *shader, gim_error *err);

/* Compiles every pass as far as no driver is needed, and the tests of a *.test.glsl file. Each pass
 * that fails adds a diagnostic, and `err` gets the first. */
GIM_API bool gim_shader_check(gim_shader *shader, gim_error *err);
/* The same for an editor: it stops before making code for a driver, and leaves the cache alone. So
 * it is quicker, and misses only code that cannot be translated. */
GIM_API bool gim_shader_check_source(gim_shader *shader, gim_error *err);
/* Adds an error for each thing that shadertoy.com would reject, and says whether there is none.
 * Passes that failed gim_shader_check are left out. */
GIM_API bool gim_shader_check_portability(gim_shader *shader);

/* The errors and notes so far, oldest first and without repeats; NULL past the last. */
GIM_API const gim_diagnostic *gim_shader_diagnostic(const gim_shader *shader, size_t index);

typedef struct {
    const char *path;
    const char *format; /* the host, as --host names it; NULL if the file was not read */
    int shader_count;   /* in a JSON file; 0 for GLSL */
    const char *const *dependencies; /* NULL-terminated: each path that was read or looked for */
    const char *fingerprint;         /* differs whenever what was found there does */
    bool has_empty_file;             /* one of the source files is empty */
} gim_files_info;

GIM_API const gim_files_info *gim_shader_files(const gim_shader *shader);

typedef enum { GIM_PASS_SOUND, GIM_PASS_BUFFER, GIM_PASS_CUBE, GIM_PASS_IMAGE } gim_pass_kind;

typedef enum {
    GIM_TUNING_NONE,     /* the speed passes were not tried, or had nothing to offer */
    GIM_TUNING_USED,     /* the pass draws with the program that they made */
    GIM_TUNING_REJECTED, /* that program did not draw the same picture */
} gim_tuning_result;

typedef struct {
    const char *name;
    gim_pass_kind kind;
    int width, height; /* with the present settings */
    bool has_picture;  /* it has been drawn */
    double seconds;    /* that its last timed draw took; 0 if it did not need drawing */
    gim_tuning_result tuning;
    bool is_paired; /* each invocation shades two pixels */
} gim_pass_info;

/* Passes are numbered from 0 in drawing order, so the Image pass is the last. */
GIM_API int gim_shader_pass_count(const gim_shader *shader);
/* All zero for a number that is not a pass's. */
GIM_API gim_pass_info gim_shader_pass(const gim_shader *shader, int pass);
/* By name in any letter case; NULL and "Image" mean the Image pass. Returns the number, or -1. */
GIM_API int gim_shader_find_pass(const gim_shader *shader, const char *name, gim_error *err);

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

/* Known once the shader has been checked or compiled. The Image pass's come first; NULL past the
 * last. */
GIM_API const gim_parameter *gim_shader_parameter(const gim_shader *shader, size_t index);
/* Stores its present `count` values. */
GIM_API void gim_shader_parameter_value(const gim_shader *shader, const gim_parameter *parameter,
                                        double *values);
/* Fails if the playback or its events file sets a parameter that is not there or does not fit. */
GIM_API bool gim_shader_check_parameters(const gim_shader *shader, gim_error *err);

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

/* Settings hold until changed. A shader starts with the defaults of `gimbal render`. A setting of
 * the camera also becomes its home, and one that places it ends any path and turntable. */
GIM_API bool gim_shader_set(gim_shader *shader, const gim_event *option, gim_error *err);
/* Applies all of them, or none. */
GIM_API bool gim_shader_set_all(gim_shader *shader, const gim_settings *settings, gim_error *err);
GIM_API bool gim_shader_set_size(gim_shader *shader, int width, int height, gim_error *err);
GIM_API bool gim_shader_set_time(gim_shader *shader, double seconds, gim_error *err);
GIM_API bool gim_shader_set_frame(gim_shader *shader, int frame, gim_error *err);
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

/* Live input, which the next frame drawn will see. It acts as the same line of an events file does,
 * so the camera's home stays, and the size and the clock's options are refused. */
GIM_API bool gim_shader_send(gim_shader *shader, const gim_event *event, gim_error *err);

typedef struct {
    int width, height;
    double fps;
    int first_frame; /* the one that was set, as a frame or as a time */
    double first_time;
    int frame; /* the present one; -1 before the first */
    double time;
    double pointer[2];
    bool has_button_down;
    bool replays_events;
} gim_playback_info;

typedef struct {
    double eye[3], view[16], projection[16]; /* iEye, iView and iProjection */
    double turntable;                        /* degrees a second */
    bool is_orthographic, flies;
    bool is_animated; /* it follows the time, on a path or a turntable */
    bool is_moving;   /* it is flying, or on its way to a named view */
} gim_camera_info;

GIM_API gim_playback_info gim_shader_playback(const gim_shader *shader);
GIM_API gim_camera_info gim_shader_camera(const gim_shader *shader);
GIM_API bool gim_shader_key_is_down(const gim_shader *shader, int key);

/* For people to read and paste: the options that reproduce the present frame's inputs, or only its
 * parameters. Release the text with gim_free. */
GIM_API char *gim_shader_describe(const gim_shader *shader);
GIM_API char *gim_shader_describe_parameters(const gim_shader *shader);

GIM_API gim_playback *gim_shader_copy_playback(const gim_shader *shader);
GIM_API gim_playback *gim_playback_copy(const gim_playback *playback);
GIM_API void gim_playback_destroy(gim_playback **playback);

/* Does the compiler's one-time set-up, so that the first real compile need not wait. Any thread. */
GIM_API void gim_compiler_warm_up(void);
/* Where translated shaders are kept. Release it with gim_free. */
GIM_API char *gim_compiler_cache_folder(void);

#ifdef __cplusplus
}
#endif

#endif
