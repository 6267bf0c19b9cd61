/* The PNG libraries compress only through zlib, which takes several times as long as ISA-L. So the
 * chunks and the filters are written here. */
#include "media/png_write.h"

#include <isa-l/crc.h>

#include "media/deflate.h"

/* Rows are compressed a strip at a time. Its first few rows choose the filter for them all. */
enum { STRIP_ROWS = 32, TRIAL_ROWS = 2 };

/* These numbers are the file format's. */
typedef enum { FILTER_SUB = 1, FILTER_UP = 2, FILTER_PAETH = 4 } png_filter;
enum { COLOUR_RGB = 2, COLOUR_RGBA = 6 };

struct gim_png_encoder {
    FILE *stream;
    size_t pixel_size, row_size; /* in bytes */
    int rows_left;               /* of the picture, not yet added */
    int strip_rows;              /* added, and not yet compressed */
    /* The row above the strip, then the strip. Each row follows a pixel of zeros, which is what the
     * filters take to lie outside the picture. */
    uint8_t *rows;
    uint8_t *filtered;
    gim_deflater *deflater, *trial_deflater;
    GByteArray *compressed;
};

static void write_number(FILE *stream, uint32_t number) {
    uint32_t big_endian = GUINT32_TO_BE(number);
    fwrite(&big_endian, sizeof big_endian, 1, stream);
}

static void write_chunk(FILE *stream, const char type[4], const void *data, size_t size) {
    write_number(stream, size);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    uint32_t type_crc = crc32_gzip_refl(0, (const uint8_t *)type, 4);
    write_number(stream, crc32_gzip_refl(type_crc, data, size));
}

static void write_header(FILE *stream, const gim_image_desc *desc, const char *label) {
    enum { HEADER_SIZE = 13 };
    struct {
        uint32_t width, height;
        uint8_t bit_depth, colour_type, compression_method, filter_method, interlace_method;
    } header = {.width = GUINT32_TO_BE(desc->width),
                .height = GUINT32_TO_BE(desc->height),
                .bit_depth = desc->deep ? 16 : 8,
                .colour_type = desc->alpha ? COLOUR_RGBA : COLOUR_RGB};
    fputs("\x89PNG\r\n\x1a\n", stream);
    write_chunk(stream, "IHDR", &header, HEADER_SIZE);
    if (label) {
        g_autoptr(GString) text = g_string_new("Comment");
        g_string_append_c(text, '\0');
        g_string_append(text, label);
        write_chunk(stream, "tEXt", text->str, text->len);
    }
}

gim_png_encoder *gim_png_encoder_new(const gim_image_desc *desc, const char *label, FILE *stream) {
    size_t channels = desc->alpha ? 4 : 3;
    size_t pixel_size = desc->deep ? 2 * channels : channels;
    size_t row_size = pixel_size * desc->width;
    gim_png_encoder *png = g_new(gim_png_encoder, 1);
    *png = (gim_png_encoder){.stream = stream,
                             .pixel_size = pixel_size,
                             .row_size = row_size,
                             .rows_left = desc->height,
                             .rows = g_malloc0_n(1 + STRIP_ROWS, pixel_size + row_size),
                             .filtered = g_malloc_n(STRIP_ROWS, 1 + row_size),
                             .deflater = gim_deflater_new(),
                             .trial_deflater = gim_deflater_new(),
                             .compressed = g_byte_array_new()};
    write_header(stream, desc, label);
    return png;
}

void gim_png_encoder_free(gim_png_encoder *png) {
    if (!png)
        return;
    g_byte_array_unref(png->compressed);
    gim_deflater_free(png->trial_deflater);
    gim_deflater_free(png->deflater);
    g_free(png->filtered);
    g_free(png->rows);
    g_free(png);
}

/* Row -1 is the one above the strip. */
static uint8_t *strip_row(const gim_png_encoder *png, int row) {
    return png->rows + (row + 1) * (png->pixel_size + png->row_size) + png->pixel_size;
}

static int16_t magnitude(int16_t value) {
    int16_t negated = (int16_t)-value;
    return MAX(value, negated);
}

/* The neighbour nearest to left + above - corner. With 16 bits, compilers do many at once. */
static uint8_t predict_paeth(uint8_t left, uint8_t above, uint8_t corner) {
    int16_t left_distance = magnitude((int16_t)(above - corner));
    int16_t above_distance = magnitude((int16_t)(left - corner));
    int16_t corner_distance = magnitude((int16_t)(left + above - 2 * corner));
    uint8_t other = above_distance <= corner_distance ? above : corner;
    int16_t other_distance = MIN(above_distance, corner_distance);
    return left_distance <= other_distance ? left : other;
}

static void filter_row(const gim_png_encoder *png, int index, png_filter filter,
                       uint8_t *restrict out) {
    const uint8_t *row = strip_row(png, index);
    const uint8_t *above = strip_row(png, index - 1);
    const uint8_t *left = row - png->pixel_size;
    const uint8_t *corner = above - png->pixel_size;
    size_t size = png->row_size;
    if (filter == FILTER_PAETH) {
        for (size_t i = 0; i < size; i++)
            out[i] = row[i] - predict_paeth(left[i], above[i], corner[i]);
        return;
    }
    const uint8_t *prediction = filter == FILTER_SUB ? left : above;
    for (size_t i = 0; i < size; i++)
        out[i] = row[i] - prediction[i];
}

/* Replaces `compressed` with the deflater's output for the strip's first `count` rows. */
static void compress_rows(gim_png_encoder *png, gim_deflater *deflater, int count,
                          png_filter filter, bool is_last) {
    size_t stride = 1 + png->row_size;
    for (int index = 0; index < count; index++) {
        uint8_t *out = png->filtered + index * stride;
        out[0] = filter;
        filter_row(png, index, filter, out + 1);
    }
    g_byte_array_set_size(png->compressed, 0);
    gim_deflater_add(deflater, png->filtered, count * stride, is_last, png->compressed);
}

/* Drawn pictures repeat themselves, so a trial judges better than the usual sum of differences. */
static png_filter choose_filter(gim_png_encoder *png) {
    static const png_filter FILTERS[] = {FILTER_UP, FILTER_SUB, FILTER_PAETH};
    png_filter best = FILTERS[0];
    guint best_size = G_MAXUINT;
    for (int i = 0; i < GIM_COUNT(FILTERS); i++) {
        compress_rows(png, png->trial_deflater, MIN(png->strip_rows, TRIAL_ROWS), FILTERS[i], true);
        if (png->compressed->len < best_size) {
            best = FILTERS[i];
            best_size = png->compressed->len;
        }
    }
    return best;
}

static void write_strip(gim_png_encoder *png) {
    compress_rows(png, png->deflater, png->strip_rows, choose_filter(png), png->rows_left == 0);
    if (png->compressed->len > 0)
        write_chunk(png->stream, "IDAT", png->compressed->data, png->compressed->len);
    memcpy(strip_row(png, -1), strip_row(png, png->strip_rows - 1), png->row_size);
    png->strip_rows = 0;
}

void gim_png_encoder_add(gim_png_encoder *png, const uint8_t *row) {
    memcpy(strip_row(png, png->strip_rows), row, png->row_size);
    png->strip_rows++;
    png->rows_left--;
    if (png->strip_rows == STRIP_ROWS || png->rows_left == 0)
        write_strip(png);
    if (png->rows_left == 0)
        write_chunk(png->stream, "IEND", "", 0);
}
