/* A file of scan lines is a header, a table of where each block of rows starts, and the blocks.
 * They are written here because tinyexr compresses only through zlib, which is slow. ISA-L would be
 * faster than libdeflate, but it misses the repeats from one channel to the next, and so doubles
 * the size of a grey picture. */
#include "media/exr_write.h"

#include <libdeflate.h>

/* Numbers are written as they lie in memory. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* These numbers are the file format's. */
enum { MAGIC = 20000630, VERSION = 2, TYPE_FLOAT = 2, COMPRESSION_ZIP = 3, INCREASING_Y = 0 };

enum { DEFLATE_LEVEL = 1 };

struct gim_exr_encoder {
    FILE *stream;
    int width, height, channels;
    int rows_done;
    GByteArray *header;
    float *samples;                 /* of one block; each row holds one channel after another */
    uint8_t *filtered, *compressed; /* each as large as `samples` */
    struct libdeflate_compressor *compressor;
    GPtrArray *blocks; /* GBytes; they wait for the table, since a pipe cannot be rewound */
};

static void append_text(GByteArray *bytes, const char *text) {
    g_byte_array_append(bytes, (const uint8_t *)text, strlen(text) + 1);
}

static void append_number(GByteArray *bytes, int32_t number) {
    g_byte_array_append(bytes, (const uint8_t *)&number, sizeof number);
}

static void append_attribute(GByteArray *header, const char *name, const char *type,
                             const void *value, size_t size) {
    append_text(header, name);
    append_text(header, type);
    append_number(header, (int32_t)size);
    g_byte_array_append(header, value, size);
}

/* An EXR keeps its channels in alphabetical order, which is the reverse of RGBA. */
static void append_channel_list(GByteArray *header, int channels) {
    static const char *const NAMES[] = {"R", "G", "B", "A"};
    g_autoptr(GByteArray) list = g_byte_array_new();
    for (int channel = channels - 1; channel >= 0; channel--) {
        append_text(list, NAMES[channel]);
        append_number(list, TYPE_FLOAT);
        append_number(list, 0); /* no hint for lossy compression */
        append_number(list, 1); /* a sample in every column */
        append_number(list, 1); /* and in every row */
    }
    append_text(list, "");
    append_attribute(header, "channels", "chlist", list->data, list->len);
}

static GByteArray *make_header(const gim_exr_encoder *exr, const char *label) {
    const int32_t window[] = {0, 0, exr->width - 1, exr->height - 1};
    const uint8_t compression = COMPRESSION_ZIP;
    const uint8_t line_order = INCREASING_Y;
    const float one = 1;
    const float centre[] = {0, 0};
    GByteArray *header = g_byte_array_new();
    append_number(header, MAGIC);
    append_number(header, VERSION);
    append_channel_list(header, exr->channels);
    append_attribute(header, "compression", "compression", &compression, sizeof compression);
    append_attribute(header, "dataWindow", "box2i", window, sizeof window);
    append_attribute(header, "displayWindow", "box2i", window, sizeof window);
    append_attribute(header, "lineOrder", "lineOrder", &line_order, sizeof line_order);
    append_attribute(header, "pixelAspectRatio", "float", &one, sizeof one);
    append_attribute(header, "screenWindowCenter", "v2f", centre, sizeof centre);
    append_attribute(header, "screenWindowWidth", "float", &one, sizeof one);
    if (label)
        append_attribute(header, "comments", "string", label, strlen(label));
    append_text(header, "");
    return header;
}

static size_t samples_in_row(const gim_exr_encoder *exr) {
    return (size_t)exr->width * exr->channels;
}

gim_exr_encoder *gim_exr_encoder_new(const gim_image_desc *desc, const char *label, FILE *stream) {
    gim_exr_encoder *exr = g_new(gim_exr_encoder, 1);
    *exr =
        (gim_exr_encoder){.stream = stream,
                          .width = desc->width,
                          .height = desc->height,
                          .channels = desc->alpha ? 4 : 3,
                          .compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL),
                          .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    if (!exr->compressor)
        g_error("there is no memory for a compressor");
    exr->header = make_header(exr, label);
    size_t block_size = samples_in_row(exr) * GIM_EXR_BLOCK_ROWS * sizeof(float);
    exr->samples = g_malloc(block_size);
    exr->filtered = g_malloc(block_size);
    exr->compressed = g_malloc(block_size);
    return exr;
}

void gim_exr_encoder_free(gim_exr_encoder *exr) {
    if (!exr)
        return;
    g_ptr_array_unref(exr->blocks);
    libdeflate_free_compressor(exr->compressor);
    g_free(exr->compressed);
    g_free(exr->filtered);
    g_free(exr->samples);
    g_byte_array_unref(exr->header);
    g_free(exr);
}

/* Puts the bytes at even places before those at odd places. Each but the first then becomes its
 * difference from the one before, plus 128. */
static void filter_block(const uint8_t *bytes, size_t size, uint8_t *restrict out) {
    enum { BIAS = 128 };
    size_t half = size / 2;
    out[0] = bytes[0];
    out[half] = bytes[1] - bytes[size - 2] + BIAS;
    for (size_t i = 1; i < half; i++) {
        out[i] = bytes[2 * i] - bytes[2 * i - 2] + BIAS;
        out[half + i] = bytes[2 * i + 1] - bytes[2 * i - 1] + BIAS;
    }
}

static void compress_block(gim_exr_encoder *exr, int rows) {
    size_t size = samples_in_row(exr) * rows * sizeof(float);
    filter_block((const uint8_t *)exr->samples, size, exr->filtered);
    /* Readers take a block that is no smaller than its samples to be the samples themselves. */
    size_t compressed_size =
        libdeflate_zlib_compress(exr->compressor, exr->filtered, size, exr->compressed, size - 1);
    if (compressed_size > 0)
        g_ptr_array_add(exr->blocks, g_bytes_new(exr->compressed, compressed_size));
    else
        g_ptr_array_add(exr->blocks, g_bytes_new(exr->samples, size));
}

static void write_file(const gim_exr_encoder *exr) {
    fwrite(exr->header->data, 1, exr->header->len, exr->stream);
    uint64_t offset = exr->header->len + exr->blocks->len * sizeof offset;
    for (guint i = 0; i < exr->blocks->len; i++) {
        fwrite(&offset, sizeof offset, 1, exr->stream);
        offset += sizeof(gim_exr_block_header) + g_bytes_get_size(exr->blocks->pdata[i]);
    }
    for (guint i = 0; i < exr->blocks->len; i++) {
        size_t size;
        const void *data = g_bytes_get_data(exr->blocks->pdata[i], &size);
        gim_exr_block_header header = {.first_row = i * GIM_EXR_BLOCK_ROWS, .data_size = size};
        fwrite(&header, sizeof header, 1, exr->stream);
        fwrite(data, 1, size, exr->stream);
    }
}

void gim_exr_encoder_add(gim_exr_encoder *exr, const float *rgba) {
    size_t width = exr->width;
    int row = exr->rows_done % GIM_EXR_BLOCK_ROWS;
    float *out = exr->samples + row * samples_in_row(exr);
    for (int channel = exr->channels - 1; channel >= 0; channel--) {
        for (size_t x = 0; x < width; x++)
            out[x] = rgba[4 * x + channel];
        out += width;
    }
    exr->rows_done++;
    bool is_last = exr->rows_done == exr->height;
    if (row + 1 == GIM_EXR_BLOCK_ROWS || is_last)
        compress_block(exr, row + 1);
    if (is_last)
        write_file(exr);
}
