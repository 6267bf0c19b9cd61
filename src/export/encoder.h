/* Worker threads that turn pixels into files, behind a bounded queue. */
#pragma once

#include "export/destination.h"

/* Some rows of a frame, or all of them. A frame's bands are submitted from the top down. */
typedef struct {
    int frame;
    bool is_first, is_last; /* of its frame */
    gim_image rows;         /* RGBA, bottom row first */
} gim_band;

typedef struct gim_encoder gim_encoder;

/* No band will have more than `band_height` rows. The destination's sizes must be set. */
gim_encoder *gim_encoder_new(const gim_destination *destination, int band_height, gim_error *err);
/* Waits for a free band, which must be filled and submitted before the next is taken. Its pixels
 * belong to the encoder. Returns NULL, with the error, once a worker has failed. */
gim_band *gim_encoder_take(gim_encoder *encoder, gim_error *err);
void gim_encoder_submit(gim_encoder *encoder, gim_band *band);
/* Waits for the workers, and puts a video in place. Without `replace`, one that exists is kept. */
bool gim_encoder_finish(gim_encoder *encoder, bool replace, gim_error *err);
/* The same for a video whose sound was not known at its start. It never replaces a file. If the
 * sound cannot be added, the video is put in place without it, and this still fails. */
bool gim_encoder_finish_with_sound(gim_encoder *encoder, const char *wav_path, gim_error *err);
/* Frames that were submitted whole are still written; an unfinished file is removed. */
void gim_encoder_free(gim_encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_encoder, gim_encoder_free)
