/* Carries bands from the GPU to an encoder, one step behind, so that a transfer overlaps the next
 * draw. */
#pragma once

#include "export/encoder.h"
#include "render/texture.h"

/* Zero but for the first two. */
typedef struct {
    gim_gpu *gpu;
    gim_encoder *encoder;
    GLuint buffers[2];
    size_t sizes[2];
    gim_band bands[2]; /* without their data */
    int current;
    bool has_previous;
} gim_readback;

/* `band` gives the frame, the flags and the shape of the rows. */
void gim_readback_begin(gim_readback *readback, const gim_band *band);
/* Copies `width` columns of the texture, from row `y` up, to the band's column `x`. */
void gim_readback_add(gim_readback *readback, const gim_texture *texture, int face, int y, int x,
                      int width);
/* Hands the band before this one to the encoder. */
bool gim_readback_end(gim_readback *readback, gim_error *err);
/* Hands over the last one. */
bool gim_readback_flush(gim_readback *readback, gim_error *err);
void gim_readback_clear(gim_readback *readback);
