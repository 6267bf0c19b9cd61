/* Shadertoy's .bin volumes: a little-endian header, and then the texels. */
#include "base/file.h"
#include "media/image.h"

enum { FORMAT_BYTES = 0, FORMAT_FLOATS = 10 };

typedef struct {
    char signature[4];
    uint32_t width, height, depth;
    uint8_t channels;
    uint8_t layout;
    uint16_t format;
} volume_header;
G_STATIC_ASSERT(sizeof(volume_header) == 20);

static volume_header read_header(const uint8_t *bytes) {
    volume_header header;
    memcpy(&header, bytes, sizeof header);
    header.width = GUINT32_FROM_LE(header.width);
    header.height = GUINT32_FROM_LE(header.height);
    header.depth = GUINT32_FROM_LE(header.depth);
    header.format = GUINT16_FROM_LE(header.format);
    return header;
}

gim_image *gim_volume_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err) {
    if (size < sizeof(volume_header))
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' is too short to be a volume", name);
    volume_header header = read_header(bytes);
    if (MAX(MAX(header.width, header.height), header.depth) > GIM_MAX_VOLUME_SIDE)
        return gim_fail_null(err, GIM_CODE_LIMIT,
                             "'%s' is %ux%ux%u, over the volume limit of %d a side", name,
                             header.width, header.height, header.depth, GIM_MAX_VOLUME_SIDE);

    size_t samples = (size_t)header.width * header.height * header.depth * header.channels;
    bool is_float = header.format == FORMAT_FLOATS;
    bool is_known_format = is_float || header.format == FORMAT_BYTES;
    if (samples == 0 || header.channels > 4 || !is_known_format)
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' is not a volume of 1 to 4 channels of bytes or floats", name);

    size_t needed = samples * (is_float ? sizeof(float) : 1);
    size_t available = size - sizeof header;
    if (available < needed)
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' is cut short: it has %zu of %zu bytes of texels", name,
                             available, needed);
    gim_image *volume = gim_image_new((int)header.width, (int)header.height, (int)header.depth,
                                      header.channels, is_float);
    memcpy(volume->data, bytes + sizeof header, needed);
    return volume;
}

gim_image *gim_volume_read(const char *path, gim_error *err) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    if (!file)
        return NULL;
    return gim_volume_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, err);
}
