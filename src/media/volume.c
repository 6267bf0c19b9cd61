#include "base/file.h"
#include "media/image.h"

enum { HEADER_SIZE = 20, FORMAT_BYTES = 0, FORMAT_FLOATS = 10 };

static uint32_t little_endian(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

gim_image *gim_volume_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err) {
    if (size < HEADER_SIZE)
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' is too short to be a volume", name);
    uint32_t width = little_endian(bytes + 4), height = little_endian(bytes + 8);
    uint32_t depth = little_endian(bytes + 12), format = little_endian(bytes + 16) >> 16;
    int channels = bytes[16];
    if (MAX(MAX(width, height), depth) > GIM_MAX_VOLUME_SIDE)
        return gim_fail_null(err, GIM_CODE_LIMIT,
                             "'%s' is %ux%ux%u, over the volume limit of %d a side", name, width,
                             height, depth, GIM_MAX_VOLUME_SIDE);
    size_t needed = (size_t)width * height * depth * channels * (format ? sizeof(float) : 1);
    if (!needed || channels > 4 || (format != FORMAT_BYTES && format != FORMAT_FLOATS))
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' is not a volume of 1 to 4 channels of bytes or floats", name);
    if (size - HEADER_SIZE < needed)
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' is cut short: it has %zu of %zu bytes of texels", name,
                             size - HEADER_SIZE, needed);
    gim_image *volume = gim_image_new((int)width, (int)height, (int)depth, channels, format);
    memcpy(volume->data, bytes + HEADER_SIZE, needed);
    return volume;
}

gim_image *gim_volume_read(const char *path, gim_error *err) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    return file ? gim_volume_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, err)
                : NULL;
}
