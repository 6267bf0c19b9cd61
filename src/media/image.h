/* Pictures and volumes in memory, and reading them from files. */
#pragma once

#include "base/base.h"

/* Rows run from the file's top row down, with no padding. */
typedef struct {
    int width, height, depth, channels;
    bool is_float; /* otherwise bytes */
    void *data;
} gim_image;

/* Zeroed. */
gim_image *gim_image_new(int width, int height, int depth, int channels, bool is_float);
void gim_image_free(gim_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_image, gim_image_free)

static inline size_t gim_image_row_size(const gim_image *image) {
    return (size_t)image->width * image->channels * (image->is_float ? sizeof(float) : 1);
}

static inline void *gim_image_row(const gim_image *image, size_t row) {
    return (char *)image->data + row * gim_image_row_size(image);
}

void gim_image_flip(gim_image *image);

/* Refuses a size that is past the limits. `name` is for the message. */
bool gim_image_check_size(const char *name, int64_t width, int64_t height, gim_error *err);

/* PNG or JPEG as RGBA bytes, EXR as RGBA floats. Colours and alpha are left as stored. */
gim_image *gim_image_read(const char *path, gim_error *err);

/* Shadertoy's .bin volumes. */
gim_image *gim_volume_read(const char *path, gim_error *err);
gim_image *gim_volume_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err);
