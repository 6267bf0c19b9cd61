/* Copies pixels from the GPU through two buffers by turns, so that one transfer can run while the
 * next picture is drawn. */
#pragma once

#include "render/texture.h"

/* Start with only `gpu` set. */
typedef struct {
    gim_gpu *gpu;
    GLuint buffers[2];
    size_t sizes[2];
    gim_image shapes[2]; /* without data */
    int current;
} gim_readback;

/* Starts a transfer of RGBA rows of that shape. The one that was current becomes the previous. */
void gim_readback_begin(gim_readback *readback, const gim_image *shape);
/* Copies `width` columns of the texture, from row `y` up, to column `x` of the current transfer. */
void gim_readback_add(gim_readback *readback, const gim_texture *texture, int face, int y, int x,
                      int width);
/* Waits for the previous transfer or the current one, and fills in `rows`, whose data has room. */
void gim_readback_fetch(gim_readback *readback, bool previous, gim_image *rows);
void gim_readback_clear(gim_readback *readback);
