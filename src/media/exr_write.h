/* Encoding an EXR of 32-bit floats row by row. Only its compressed form is whole in memory. */
#pragma once

#include "media/image_write.h"

/* The format fixes this for its ZIP compression. */
enum { GIM_EXR_BLOCK_ROWS = 16 };

/* What comes before each block's data. */
typedef struct {
    uint32_t first_row;
    uint32_t data_size;
} gim_exr_block_header;

typedef struct gim_exr_encoder gim_exr_encoder;

/* Borrows `stream`. `label` may be NULL. A failed write is left for ferror to tell. */
gim_exr_encoder *gim_exr_encoder_new(const gim_image_desc *desc, const char *label, FILE *stream);
/* Takes the next row down, as RGBA. The last row ends the file. */
void gim_exr_encoder_add(gim_exr_encoder *exr, const float *rgba);
void gim_exr_encoder_free(gim_exr_encoder *exr);
