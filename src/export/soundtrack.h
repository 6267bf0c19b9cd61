/* A shader's sound as a WAV file, in step with the frames of a film. */
#pragma once

#include "base/file.h"
#include "session/session.h"

typedef struct gim_soundtrack gim_soundtrack;

/* It writes samples to `output`, which it borrows, and leaves the header to the caller. */
gim_soundtrack *gim_soundtrack_new(gim_output *output);
void gim_soundtrack_free(gim_soundtrack *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_soundtrack, gim_soundtrack_free)

/* A stretch of a shader's sound. */
typedef struct {
    gim_shader *shader;           /* compiled */
    const gim_playback *playback; /* gives the loop, and the Sound pass's uniforms */
    double start;                 /* in the shader's time */
    double speed;                 /* the shader's seconds to one of the track's; 0 for silence */
} gim_sound_span;

/* Appends until the track has `length` samples, and flushes the output. */
bool gim_soundtrack_extend(gim_soundtrack *track, const gim_sound_span *span, int64_t length,
                           gim_error *err);

/* A scratch file for the sound of this video, on the disk that must have room for that. */
gim_output *gim_soundtrack_open_scratch(const char *video_path, gim_error *err);
/* The sound of `frames` frames, from the playback's first. Flushes `output`, but does not commit.
 */
bool gim_soundtrack_write(gim_shader *shader, int frames, gim_output *output, gim_error *err);
