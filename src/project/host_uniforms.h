/* The uniforms that the host feeds. This one table gives their declarations, their values, their
 * listing, their bundling and their page in the manual. */
#pragma once

#include "playback/playback.h"
#include "project/project.h"

/* What a sampler reads. All zero if that is nothing. */
typedef struct {
    int width, height;
    double seconds; /* into audio or video */
} gim_input_state;

/* All that the values are computed from, for one pass in one frame. */
typedef struct {
    const gim_playback *playback;
    const gim_pass *pass;
    double channel_sizes[GIM_CHANNELS][3];
    double channel_times[GIM_CHANNELS];
    double first_sample; /* of the block that a Sound pass is drawing */
    /* Describes the input of the pass's sampler of that name. NULL where no inputs are loaded. */
    gim_input_state (*read_input)(const void *self, const char *sampler);
    const void *self;
} gim_frame_inputs;

static inline gim_input_state gim_frame_input(const gim_frame_inputs *frame, const char *sampler) {
    return frame->read_input ? frame->read_input(frame->self, sampler) : (gim_input_state){0};
}

enum { GIM_MAX_HOST_VALUES = 3 * GIM_CHANNELS };

typedef enum {
    GIM_HOST_ANIMATED = 1 << 0,         /* it changes as time passes */
    GIM_HOST_CAMERA = 1 << 1,           /* it changes when the camera does */
    GIM_HOST_HOVER = 1 << 2,            /* it follows the pointer while no button is down */
    GIM_HOST_CHANNELS = 1 << 3,         /* it describes the inputs, so they must be loaded */
    GIM_HOST_CHANNEL_TIME = 1 << 4,     /* it changes as audio or video plays */
    GIM_HOST_SOUND_ONLY = 1 << 5,       /* only a Sound pass has it */
    GIM_HOST_VERTEX_ONLY = 1 << 6,      /* only a vertex stage has it */
    GIM_HOST_IN_LIBRARY = 1 << 7,       /* <gimbal/host.glsl> declares it */
    GIM_HOST_SHADERTOY = 1 << 8,        /* shadertoy.com declares it */
    GIM_HOST_NOT_IN_ITS_SOUND = 1 << 9, /* shadertoy.com's Sound pass lacks it */
    GIM_HOST_PROJECTION = 1 << 10,      /* a matrix whose first element follows the aspect ratio */
    GIM_HOST_CAN_BUNDLE = 1 << 11,      /* a format's own that a bundle can stand in for */
} gim_host_flag;

/* For the `type` of a row. */
#define GIM_HOST_INT                                                                               \
    { .scalar = GIM_INT, .rows = 1, .columns = 1 }
#define GIM_HOST_VEC(size)                                                                         \
    { .scalar = GIM_FLOAT, .rows = size, .columns = 1 }
#define GIM_HOST_FLOAT GIM_HOST_VEC(1)
#define GIM_HOST_MAT4                                                                              \
    { .scalar = GIM_FLOAT, .rows = 4, .columns = 4 }

struct gim_host_uniform {
    gim_host_uniform_info info;
    unsigned flags; /* gim_host_flag */
    /* Stores the components and returns how many, or 0 if the pass has no such value. NULL for one
     * that is set draw by draw. */
    int (*compute)(const gim_frame_inputs *frame, double *values);
    /* Which function of web/player/uniforms.js is `compute` or `describe` in a page. Common rows
     * that share a `compute` name it once. NULL for a value that no page can change. */
    const char *in_page;
    /* For another host's name, the same value in Shadertoy's terms. */
    const char *on_shadertoy;
    /* In place of `compute`, the name of the common row whose first components it has. */
    const char *same_as;
    /* In place of `compute`, for a value that describes the input of a sampler. */
    int (*describe)(const gim_frame_inputs *frame, const char *sampler, double *values);
    const char *sampler;
    /* In place of `compute`, for a parameter to which the host only gives a default. */
    const double *defaults;
};

/* The rows that are common to all formats. It ends with a NULL name, as a format's own rows do. */
extern const gim_host_uniform GIM_HOST_UNIFORMS[];

/* NULL if no common row has that name. */
const gim_host_uniform *gim_host_uniform_find(const char *name);
/* The same, looking first among the rows of the pass's format. `pass` may be NULL. */
const gim_host_uniform *gim_pass_host_uniform(const gim_pass *pass, const char *name);

/* Stores up to GIM_MAX_HOST_VALUES components. Says whether the host has a value of that name. */
bool gim_host_uniform_value(const char *name, const gim_frame_inputs *frame, double *values);

/* The values of iEye, iView and iProjection. */
void gim_camera_uniforms(const gim_playback *playback, double position[3], double view[16],
                         double projection[16]);
