/* The texture behind an input that is not a pass: a file, a device or a stand-in. */
#pragma once

#include "media/analyser.h"
#include "media/video_read.h"
#include "playback/playback.h"
#include "project/project.h"
#include "render/texture.h"

/* Inputs with the same files share one, within a context. */
typedef struct {
    gim_gpu *gpu;
    int references;
    char *key;
    gim_input_kind kind;
    gim_texture texture;
    double position; /* iChannelTime */
    uint64_t mipmapped_version;

    GArray *track; /* NULL for silence */
    gim_analyser *analyser;
    gim_spectra *spectra; /* instead of the analyser and the texture, for such an input */
    gim_texture spectrum_textures[GIM_SPECTRUM_COUNT];
    int analysed_frame;
    double analysed_time;
    gim_video *video;
    int64_t video_frame;
    int keyboard_rows;
    gim_keyboard keys;
} gim_feed;

/* An input whose file is missing gets a stand-in. */
gim_feed *gim_feed_get(gim_gpu *gpu, const gim_input *input, gim_error *err);
void gim_feed_unref(gim_feed *feed);

/* Brings the texture to the playback's present frame. */
bool gim_feed_update(gim_feed *feed, const gim_playback *playback, const gim_microphone *microphone,
                     bool mipmaps, gim_error *err);

static inline bool gim_feed_has_position(const gim_feed *feed) {
    return feed->kind == GIM_INPUT_AUDIO || feed->kind == GIM_INPUT_VIDEO;
}

/* Whether it changes as time passes. */
static inline bool gim_feed_is_animated(const gim_feed *feed) {
    return feed->video || feed->track || feed->kind == GIM_INPUT_MICROPHONE;
}
