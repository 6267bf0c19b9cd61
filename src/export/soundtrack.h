/* A shader's sound as a WAV file. */
#pragma once

#include "base/file.h"
#include "session/session.h"

/* The sound of `frames` frames, from the playback's first. Flushes `output`, but does not commit.
 */
bool gim_soundtrack_write(gim_shader *shader, int frames, gim_output *output, gim_error *err);
