/* The formats that stb_image decodes. */
#include <stb_image.h>

#include "media/decoding.h"

enum { TGA_DESCRIPTOR = 17, TGA_RIGHT_TO_LEFT = 0x10, EXIF_MIRRORED = 2 };

/* stb_image takes a file that is cut short for a whole one, so its reads are watched. */
typedef struct {
    const gim_decoding *file;
    size_t offset;
    const char *look_ahead; /* where stb_image reads more than it may need: its first read */
    unsigned overruns;
} stream;

static int read_bytes(void *self, char *to, int wanted) {
    stream *s = self;
    if (!s->look_ahead)
        s->look_ahead = to;
    size_t count = MIN((size_t)wanted, s->file->size - s->offset);
    memcpy(to, s->file->bytes + s->offset, count);
    s->offset += count;
    if (count == (size_t)wanted || (count && to == s->look_ahead))
        return (int)count;
    /* Left to itself it would read zeros, on which version 2.27 never ends a row of an HDR file.
     * Zeros and newlines by turns end each of its loops. */
    s->overruns++;
    *to = s->overruns % 2 ? '\n' : '\0';
    return 1;
}

static void skip_bytes(void *self, int count) {
    stream *s = self;
    s->offset += MIN((size_t)count, s->file->size - s->offset);
}

static int is_at_end(void *self) {
    const stream *s = self;
    return s->offset == s->file->size;
}

static const stbi_io_callbacks CALLBACKS = {
    .read = read_bytes, .skip = skip_bytes, .eof = is_at_end};

bool gim_decode_with_stb(gim_decoding *d) {
    const char *start = (const char *)d->bytes;
    bool is_float = g_str_has_prefix(start, "#?");
    bool is_tga = !is_float && !g_str_has_prefix(start, "BM") && !g_str_has_prefix(start, "GIF");
    int width, height, channels;
    if (!stbi_info_from_memory(d->bytes, (int)d->size, &width, &height, &channels))
        return gim_decoding_fail(
            d, is_tga     ? "it is not PNG, JPEG, WebP, TIFF, BMP, GIF, TGA, HDR or EXR"
               : is_float ? "its header is damaged, or is not that of RGBE rows from the top"
                          : "its header is damaged, or it is a compressed BMP");
    /* A BMP whose rows run from the top has a negative height. */
    if (!gim_decoding_allocate(d, width, llabs(height), is_float))
        return false;

    stream s = {.file = d};
    void *pixels;
    if (is_float)
        pixels = stbi_loadf_from_callbacks(&CALLBACKS, &s, &width, &height, &channels, 4);
    else
        pixels = stbi_load_from_callbacks(&CALLBACKS, &s, &width, &height, &channels, 4);
    bool decoded = pixels && !s.overruns && width == d->image->width && height == d->image->height;
    if (decoded)
        memcpy(d->image->data, pixels, gim_image_row_size(d->image) * height);
    stbi_image_free(pixels);
    if (s.overruns)
        return gim_decoding_fail(d, "it is cut short");
    if (!decoded)
        return gim_decoding_fail(d, pixels ? "its header is damaged" : stbi_failure_reason());
    /* stb_image heeds only the vertical half of a TGA's origin. */
    if (is_tga && (d->bytes[TGA_DESCRIPTOR] & TGA_RIGHT_TO_LEFT))
        d->orientation = EXIF_MIRRORED;
    return true;
}
