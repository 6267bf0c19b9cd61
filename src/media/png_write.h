/* Encoding a PNG row by row, in memory that does not grow with its height. */
#pragma once

#include "media/image_write.h"

typedef struct gim_png_encoder gim_png_encoder;

/* Borrows `stream`. `label` may be NULL. A failed write is left for ferror to tell. */
gim_png_encoder *gim_png_encoder_new(const gim_image_desc *desc, const char *label, FILE *stream);
/* Takes the next row down, in the file's own layout of samples. The last row ends the file. */
void gim_png_encoder_add(gim_png_encoder *png, const uint8_t *row);
void gim_png_encoder_free(gim_png_encoder *png);
