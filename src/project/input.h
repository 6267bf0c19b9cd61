/* What feeds a sampler, and how it is sampled. */
#pragma once

#include "media/image.h"
#include "media/spectra.h"

/* A channel is a number that a sampler can ask for by its name or its binding. */
enum {
    GIM_NO_CHANNEL = -1,
    GIM_SHADERTOY_CHANNELS = 4,
    GIM_CHANNELS = 10,
    GIM_KEYBOARD_CHANNEL = GIM_CHANNELS, /* the one that #iKeyboard fills */
};

enum { GIM_CUBE_FACES = 6 };

typedef enum {
    GIM_INPUT_NONE,
    GIM_INPUT_PASS,
    GIM_INPUT_IMAGE,
    GIM_INPUT_CUBEMAP,
    GIM_INPUT_VOLUME,
    GIM_INPUT_AUDIO,
    GIM_INPUT_VIDEO,
    GIM_INPUT_KEYBOARD,
    GIM_INPUT_MICROPHONE,
    GIM_INPUT_WEBCAM,
    GIM_INPUT_MEMORY, /* pixels that a program has supplied */
} gim_input_kind;

typedef enum {
    GIM_NEAREST,
    GIM_LINEAR,
    GIM_NEAREST_MIPMAP_NEAREST,
    GIM_LINEAR_MIPMAP_NEAREST,
    GIM_NEAREST_MIPMAP_LINEAR,
    GIM_LINEAR_MIPMAP_LINEAR,
} gim_filter;

typedef struct {
    gim_filter min_filter, mag_filter;
    gim_wrap wrap;
    bool flip;                  /* the file's top row is at v = 1 */
    bool is_srgb;               /* a picture's colours are decoded to linear ones */
    gim_spectrum_kind spectrum; /* sound is read as this, through a sampler1D */
} gim_sampling;

typedef struct gim_pass gim_pass;

/* It borrows its pointers, mostly from the project's store. */
typedef struct {
    const char *sampler; /* its own name, such as "iChannel0" or "u_noise" */
    int channel;         /* samplers of other names read it too if they ask for this channel */
    gim_input_kind kind;
    gim_sampling sampling;
    const gim_pass *pass;              /* of GIM_INPUT_PASS */
    const gim_image *image;            /* of GIM_INPUT_MEMORY; its first row is at v = 0 */
    const char *source;                /* the file or device, as the shader names it */
    const char *paths[GIM_CUBE_FACES]; /* where the file is, or each face; NULL if it is missing */
    const char *stamp;                 /* differs whenever the contents do */
    bool is_left_to_user; /* the shader names no file, so `source` only chooses a stand-in */
} gim_input;

/* An input of no kind for that channel, or for the sampler of that name. The name is borrowed. */
gim_input gim_input_for_channel(int channel);
gim_input gim_input_for_sampler(const char *name);
/* A picture that the shader leaves to its user. It is upright, smooth and clamped. A sampler whose
 * input has a channel must ask for that one, and then --channel takes either its name or number. */
gim_input gim_input_to_supply(const char *sampler, int channel);
/* A pass's picture, sampled in the same way. */
gim_input gim_input_from_pass(const char *sampler, int channel, const gim_pass *pass);
/* N for "iChannelN" and "u_texN"; otherwise GIM_NO_CHANNEL. */
int gim_channel_of_name(const char *name);

/* These take a pass's array of gim_input. */

/* NULL if that channel has none. */
gim_input *gim_inputs_channel(const GPtrArray *inputs, int channel);
/* The one that has the sampler's name, or else its channel, or else NULL. */
gim_input *gim_inputs_find(const GPtrArray *inputs, const char *sampler, int channel);
/* Adds a copy in place of any with the same sampler, and returns it. */
gim_input *gim_inputs_put(GPtrArray *inputs, const gim_input *input);

/* For an input that states none. */
gim_sampling gim_default_sampling(bool is_cube);

/* How it is sampled in fact. Shadertoy samples some kinds in one way, whatever the shader asks. */
gim_sampling gim_input_sampling(const gim_input *input);
/* The height of a keyboard input's texture. */
int gim_input_keyboard_rows(const gim_input *input);
/* Whether iChannelResolution gives its size to that pass. */
bool gim_input_has_resolution(const gim_input *input, const gim_pass *reader);

static inline bool gim_filter_needs_mipmaps(gim_filter filter) {
    return filter != GIM_NEAREST && filter != GIM_LINEAR;
}

static inline bool gim_input_is_spectrum(const gim_input *input) {
    return input->sampling.spectrum != GIM_SPECTRUM_NONE &&
           (input->kind == GIM_INPUT_AUDIO || input->kind == GIM_INPUT_MICROPHONE);
}

bool gim_input_is_cube(const gim_input *input);
/* Whether that kind of input comes from a file that the shader names. */
bool gim_input_is_file(gim_input_kind kind);
/* Whether a user who replaces a sampler's media in every pass means this input too, which may be
 * NULL. Buffers and the keyboard are part of the shader's own wiring, so they stay. */
bool gim_input_is_replaceable(const gim_input *input);
