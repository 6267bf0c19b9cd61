/* The formats that stb_image decodes. */
#include <stb_image.h>

#include "media/decoding.h"
#include "media/signatures.h"

enum { TGA_DESCRIPTOR_OFFSET = 17, TGA_RIGHT_TO_LEFT = 0x10, EXIF_MIRRORED = 2 };

typedef enum { FORMAT_BMP_OR_GIF, FORMAT_HDR, FORMAT_TGA_OR_UNKNOWN } format;

/* Why a file is refused when stb_image cannot read its header. */
static const char *const HEADER_PROBLEMS[] = {
    [FORMAT_BMP_OR_GIF] = "its header is damaged, or it is a compressed BMP",
    [FORMAT_HDR] = "its header is damaged, or is not that of RGBE rows from the top",
    [FORMAT_TGA_OR_UNKNOWN] = "it is not PNG, JPEG, WebP, TIFF, BMP, GIF, TGA, HDR or EXR",
};

/* stb_image does not notice that a file is cut short. It reads through this, which does. */
typedef struct {
    const gim_decoding *file;
    size_t offset;
    /* stb_image's own buffer, known from the first read. It asks to fill all of that, so a short
     * read there does not mean that it needed more. */
    const char *read_ahead_buffer;
    unsigned overruns; /* reads that needed bytes past the end */
} reader;

static int read_bytes(void *self, char *to, int wanted) {
    reader *input = self;
    if (!input->read_ahead_buffer)
        input->read_ahead_buffer = to;
    size_t count = MIN((size_t)wanted, input->file->size - input->offset);
    memcpy(to, input->file->bytes + input->offset, count);
    input->offset += count;
    if (count == (size_t)wanted || (count > 0 && to == input->read_ahead_buffer))
        return (int)count;
    /* Past the end stb_image supplies zeros, on which version 2.27 never finishes a row of an HDR
     * file. Alternating zeros and newlines end every one of its loops. */
    input->overruns++;
    *to = input->overruns % 2 ? '\n' : '\0';
    return 1;
}

static void skip_bytes(void *self, int count) {
    reader *input = self;
    input->offset += MIN((size_t)count, input->file->size - input->offset);
}

static int is_at_end(void *self) {
    const reader *input = self;
    return input->offset == input->file->size;
}

static const stbi_io_callbacks CALLBACKS = {
    .read = read_bytes, .skip = skip_bytes, .eof = is_at_end};

static format format_of(const gim_decoding *decoding) {
    const char *start = (const char *)decoding->bytes;
    if (g_str_has_prefix(start, "#?"))
        return FORMAT_HDR;
    if (g_str_has_prefix(start, GIM_BMP_SIGNATURE) || g_str_has_prefix(start, GIM_GIF_SIGNATURE))
        return FORMAT_BMP_OR_GIF;
    return FORMAT_TGA_OR_UNKNOWN;
}

/* Fills the image, which already has the size that the header states. */
static bool read_pixels(gim_decoding *decoding) {
    gim_image *image = decoding->image;
    reader input = {.file = decoding};
    int width, height, channels;
    void *pixels;
    if (image->is_float)
        pixels = stbi_loadf_from_callbacks(&CALLBACKS, &input, &width, &height, &channels, 4);
    else
        pixels = stbi_load_from_callbacks(&CALLBACKS, &input, &width, &height, &channels, 4);

    bool decoded = false;
    if (input.overruns) {
        gim_decoding_fail(decoding, "it is cut short");
    } else if (!pixels) {
        gim_decoding_fail(decoding, stbi_failure_reason());
    } else if (width != image->width || height != image->height) {
        gim_decoding_fail(decoding, "its header is damaged");
    } else {
        memcpy(image->data, pixels, gim_image_row_size(image) * height);
        decoded = true;
    }
    stbi_image_free(pixels);
    return decoded;
}

bool gim_decode_with_stb(gim_decoding *decoding) {
    format kind = format_of(decoding);
    int width, height, channels;
    if (!stbi_info_from_memory(decoding->bytes, (int)decoding->size, &width, &height, &channels))
        return gim_decoding_fail(decoding, HEADER_PROBLEMS[kind]);
    /* A BMP whose rows run from the top has a negative height. */
    if (!gim_decoding_allocate(decoding, width, llabs(height), kind == FORMAT_HDR))
        return false;
    if (!read_pixels(decoding))
        return false;
    /* stb_image obeys a TGA's flag for the order of rows, but not that for the order of columns. */
    if (kind == FORMAT_TGA_OR_UNKNOWN &&
        (decoding->bytes[TGA_DESCRIPTOR_OFFSET] & TGA_RIGHT_TO_LEFT))
        decoding->orientation = EXIF_MIRRORED;
    return true;
}
