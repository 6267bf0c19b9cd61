#include "media/image.h"

gim_image *gim_image_new(int width, int height, int depth, int channels, bool is_float) {
    gim_image *image = g_new(gim_image, 1);
    *image = (gim_image){width, height, depth, channels, is_float, NULL};
    image->data = g_malloc0(gim_image_row_size(image) * height * depth);
    return image;
}

void gim_image_free(gim_image *image) {
    if (image)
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

bool gim_image_check_size(const char *name, int64_t width, int64_t height, gim_error *err) {
    if (width < 1 || height < 1)
        return gim_fail(err, GIM_ERR_FILE, "'%s' has no pixels", name);
    return (MAX(width, height) <= GIM_MAX_IMAGE_SIDE && width * height <= GIM_MAX_IMAGE_PIXELS) ||
           gim_fail(err, GIM_ERR_LIMIT,
                    "'%s' is %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT
                    ", over the image limit of %d a side and %d pixels",
                    name, width, height, GIM_MAX_IMAGE_SIDE, GIM_MAX_IMAGE_PIXELS);
}
