/* Sound in memory: 16-bit stereo at 44100 Hz, as a GArray of gim_sample. */
#pragma once

#include <stdio.h>

#include "base/base.h"

typedef struct {
    int16_t left, right;
} gim_sample;

/* The index of the sample nearest this time. It adds a little over a half, so that two times that
 * differ only by rounding error do not fall on different sides of a tie. */
static inline int64_t gim_sample_at(double seconds) {
    return (int64_t)floor(seconds * GIM_AUDIO_RATE + 0.501);
}

/* Decodes a whole file through ffmpeg. A file with no samples is an error. */
GArray *gim_audio_read(const char *path, gim_error *err);

/* Copies from a track that repeats, and is silent before sample 0. A NULL track is silence. */
void gim_audio_copy(const GArray *track, int64_t first, gim_sample *out, int count);

/* The header of a WAV file whose samples follow as they are in memory. */
void gim_wav_write_header(FILE *stream, int64_t samples);
