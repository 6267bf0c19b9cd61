#include "media/image.h"

#include <inttypes.h>

gim_image *gim_image_new(int width, int height, int depth, int channels, bool is_float) {
    gim_image *image = g_new(gim_image, 1);
    *image = (gim_image){.width = width,
                         .height = height,
                         .depth = depth,
                         .channels = channels,
                         .is_float = is_float};
    image->data = g_malloc0(gim_image_row_size(image) * height * depth);
    return image;
}

void gim_image_free(gim_image *image) {
    if (!image)
        return;
    g_free(image->data);
    g_free(image);
}

void gim_image_flip(gim_image *image) {
    size_t size = gim_image_row_size(image);
    g_autofree void *held = g_malloc(size);
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        memcpy(held, gim_image_row(image, top), size);
        memcpy(gim_image_row(image, top), gim_image_row(image, bottom), size);
        memcpy(gim_image_row(image, bottom), held, size);
    }
}

/* Gives `image` the contents of `other`, and frees that. */
static void replace(gim_image *image, gim_image *other) {
    g_free(image->data);
    *image = *other;
    g_free(other);
}

void gim_image_turn_upright(gim_image *image, int orientation) {
    /* The stored columns and rows are reversed first, and then exchanged. */
    static const struct {
        bool reverses_x, reverses_y, transposes;
    } ORIENTATIONS[] = {
        [2] = {.reverses_x = true},
        [3] = {.reverses_x = true, .reverses_y = true},
        [4] = {.reverses_y = true},
        [5] = {.transposes = true},
        [6] = {.reverses_y = true, .transposes = true},
        [7] = {.reverses_x = true, .reverses_y = true, .transposes = true},
        [8] = {.reverses_x = true, .transposes = true},
    };
    if (orientation < 2 || orientation >= GIM_COUNT(ORIENTATIONS))
        return;
    bool transposes = ORIENTATIONS[orientation].transposes;
    int width = image->width;
    int height = image->height;
    size_t pixel_size = gim_image_row_size(image) / width;
    gim_image *upright = gim_image_new(transposes ? height : width, transposes ? width : height, 1,
                                       image->channels, image->is_float);
    const char *from = image->data;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            size_t x = ORIENTATIONS[orientation].reverses_x ? width - 1 - column : column;
            size_t y = ORIENTATIONS[orientation].reverses_y ? height - 1 - row : row;
            size_t to = transposes ? x * height + y : y * width + x;
            memcpy((char *)upright->data + to * pixel_size, from, pixel_size);
            from += pixel_size;
        }
    replace(image, upright);
}

void gim_image_convert(gim_image *image, bool to_float) {
    if (image->is_float == to_float)
        return;
    gim_image *converted =
        gim_image_new(image->width, image->height, image->depth, image->channels, to_float);
    size_t count = (size_t)image->width * image->height * image->depth * image->channels;
    const float *floats = image->data;
    const uint8_t *bytes = image->data;
    for (size_t i = 0; i < count; i++)
        gim_image_set(converted, i, to_float ? bytes[i] / 255.0 : floats[i]);
    replace(image, converted);
}

bool gim_image_check_size(const char *name, int64_t width, int64_t height, gim_error *err) {
    if (width < 1 || height < 1)
        return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' has no pixels", name);
    if (MAX(width, height) > GIM_MAX_IMAGE_SIDE || width * height > GIM_MAX_IMAGE_PIXELS)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "'%s' is %" PRId64 "x%" PRId64
                        ", over the image limit of %d a side and %d pixels",
                        name, width, height, GIM_MAX_IMAGE_SIDE, GIM_MAX_IMAGE_PIXELS);
    return true;
}
