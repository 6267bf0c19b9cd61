/* Pictures and volumes in memory, and reading them from files. */
#pragma once

#include "base/base.h"

/* Rows run from the file's top row down, with no padding. */
typedef struct {
    int width, height, depth, channels;
    bool is_float; /* otherwise bytes */
    void *data;
} gim_image;

/* What lies beyond a picture's edges. */
typedef enum { GIM_REPEAT, GIM_CLAMP, GIM_MIRROR } gim_wrap;

/* Every sample starts as zero. */
gim_image *gim_image_new(int width, int height, int depth, int channels, bool is_float);
void gim_image_free(gim_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_image, gim_image_free)

static inline size_t gim_image_row_size(const gim_image *image) {
    return (size_t)image->width * image->channels * (image->is_float ? sizeof(float) : 1);
}

static inline void *gim_image_row(const gim_image *image, size_t row) {
    return (char *)image->data + row * gim_image_row_size(image);
}

/* Stores one sample. `index` counts every channel of every pixel. An image of bytes maps the range
 * from 0 to 1 onto its levels, and clamps the rest. */
static inline void gim_image_set(gim_image *image, size_t index, double value) {
    if (image->is_float)
        ((float *)image->data)[index] = (float)value;
    else
        ((uint8_t *)image->data)[index] = (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
}

/* Reverses the order of the rows. */
void gim_image_flip(gim_image *image);
/* Undoes an EXIF orientation from 2 to 8. Any other number leaves the picture as it is. */
void gim_image_turn_upright(gim_image *image, int orientation);
/* Changes the samples to floats or to bytes, if they are not that already. */
void gim_image_convert(gim_image *image, bool to_float);

/* Refuses a size that is past the limits. `name` is for the message. */
bool gim_image_check_size(const char *name, int64_t width, int64_t height, gim_error *err);

/* A picture file of any format as upright RGBA: bytes, or floats if bytes cannot hold its levels.
 * No colour profile is applied and alpha is left as stored. An animation gives its first frame. */
gim_image *gim_image_read_full_depth(const char *path, gim_error *err);
/* The same from a file's bytes. `name` is for messages. */
gim_image *gim_image_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err);
/* From a file, always as bytes. */
gim_image *gim_image_read(const char *path, gim_error *err);

/* Shadertoy's .bin volumes. */
gim_image *gim_volume_read(const char *path, gim_error *err);
gim_image *gim_volume_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err);
