#include "media/image_write.h"

#include "base/file.h"
#include "media/exr_write.h"
#include "media/jpeg_errors.h"
#include "media/png_write.h"

enum { DEFAULT_JPEG_QUALITY = 92, RAW_BATCH_SIZE = 256 << 10 };

struct gim_image_writer {
    gim_image_desc desc;
    char *label;
    char *name;
    FILE *stream;
    int rows_done;
    uint16_t *words; /* one row of RGBA at 16 bits */
    uint8_t *packed; /* one row without alpha */

    GByteArray *raw_batch;
    gim_png_encoder *png;
    gim_exr_encoder *exr;
    struct jpeg_compress_struct jpeg;
    gim_jpeg_errors jpeg_errors;
};

gim_image_writer *gim_image_writer_new(const gim_image_desc *desc, const char *label, FILE *stream,
                                       const char *name) {
    gim_image_writer *writer = g_new0(gim_image_writer, 1);
    writer->desc = *desc;
    writer->label = g_strdup(label);
    writer->name = g_strdup(name);
    writer->stream = stream;
    writer->words = g_new(uint16_t, (size_t)desc->width * 4);
    writer->packed = g_malloc((size_t)desc->width * 4 * sizeof(uint16_t));
    writer->raw_batch = g_byte_array_new();
    return writer;
}

void gim_image_writer_free(gim_image_writer *writer) {
    if (!writer)
        return;
    gim_png_encoder_free(writer->png);
    gim_exr_encoder_free(writer->exr);
    jpeg_destroy_compress(&writer->jpeg);
    g_byte_array_unref(writer->raw_batch);
    g_free(writer->packed);
    g_free(writer->words);
    g_free(writer->name);
    g_free(writer->label);
    g_free(writer);
}

static bool is_last_row(const gim_image_writer *writer) {
    return writer->rows_done == writer->desc.height - 1;
}

/* Reports a library's failure. If a write caused it, the system's reason says more than theirs. */
static bool encoding_failed(const gim_image_writer *writer, const char *reason, gim_error *err) {
    if (ferror(writer->stream))
        return gim_stream_failed(writer->name, err);
    return gim_fail(err, GIM_CODE_CANNOT_WRITE, "cannot write '%s': %s", writer->name, reason);
}

static bool check_stream(const gim_image_writer *writer, gim_error *err) {
    if (ferror(writer->stream))
        return gim_stream_failed(writer->name, err);
    return true;
}

/* The nearest of the 16-bit levels, or 0 for a NaN. It calls nothing, so that it is vectorised. */
static uint16_t quantise(float value) {
    /* A float from here up has no fraction, and its low bits count the whole numbers above this. */
    const float zero = 0x1p23F;
    float level = value * UINT16_MAX;
    float rounded = zero + level;
    rounded = MAX(rounded, zero);
    rounded = MIN(rounded, zero + UINT16_MAX);
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint16_t)bits;
}

static void convert_to_words(const float *values, size_t count, uint16_t *big_endian) {
    for (size_t i = 0; i < count; i++) {
        uint16_t level = quantise(values[i]);
        big_endian[i] = (uint16_t)(level << 8 | level >> 8);
    }
}

/* Copying four samples is faster than three, and the next pixel overwrites the fourth. */
static inline void drop_alpha(const uint8_t *rgba, size_t width, size_t sample_size, uint8_t *rgb) {
    for (size_t x = 0; x < width; x++)
        memcpy(rgb + 3 * x * sample_size, rgba + 4 * x * sample_size, 4 * sample_size);
}

/* A row of RGBA as a PNG or a raw stream holds it. The result lasts until the next call. */
static const uint8_t *pack_row(gim_image_writer *writer, const void *row) {
    const gim_image_desc *desc = &writer->desc;
    if (desc->deep) {
        convert_to_words(row, (size_t)desc->width * 4, writer->words);
        row = writer->words;
    }
    if (desc->alpha)
        return row;
    if (desc->deep)
        drop_alpha(row, desc->width, sizeof(uint16_t), writer->packed);
    else
        drop_alpha(row, desc->width, sizeof(uint8_t), writer->packed);
    return writer->packed;
}

/* Rows are written in batches, since a system call for each costs more than packing it. */
static bool add_raw_row(gim_image_writer *writer, const void *row, gim_error *err) {
    GByteArray *batch = writer->raw_batch;
    guint channels = writer->desc.alpha ? 4 : 3;
    g_byte_array_append(batch, pack_row(writer, row), channels * writer->desc.width);
    if (batch->len < RAW_BATCH_SIZE && !is_last_row(writer))
        return true;
    fwrite(batch->data, 1, batch->len, writer->stream);
    g_byte_array_set_size(batch, 0);
    return check_stream(writer, err);
}

static bool add_png_row(gim_image_writer *writer, const void *row, gim_error *err) {
    if (writer->rows_done == 0)
        writer->png = gim_png_encoder_new(&writer->desc, writer->label, writer->stream);
    gim_png_encoder_add(writer->png, pack_row(writer, row));
    return check_stream(writer, err);
}

/* An error jumps to the setjmp in add_jpeg_row. */
static void start_jpeg(gim_image_writer *writer) {
    const gim_image_desc *desc = &writer->desc;
    j_compress_ptr jpeg = &writer->jpeg;
    jpeg->err = gim_jpeg_errors_init(&writer->jpeg_errors);
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, writer->stream);
    jpeg->image_width = desc->width;
    jpeg->image_height = desc->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, desc->quality ? desc->quality : DEFAULT_JPEG_QUALITY, true);
    /* Chroma is not subsampled, since drawn pictures have sharp coloured edges. */
    jpeg->comp_info[0].h_samp_factor = 1;
    jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, true);
    if (writer->label)
        jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)writer->label, strlen(writer->label));
}

static bool add_jpeg_row(gim_image_writer *writer, const void *row, gim_error *err) {
    if (setjmp(writer->jpeg_errors.escape))
        return encoding_failed(writer, writer->jpeg_errors.message, err);
    if (writer->rows_done == 0)
        start_jpeg(writer);
    JSAMPROW scanline = (JSAMPROW)row;
    jpeg_write_scanlines(&writer->jpeg, &scanline, 1);
    if (is_last_row(writer))
        jpeg_finish_compress(&writer->jpeg);
    return true;
}

static bool add_exr_row(gim_image_writer *writer, const float *row, gim_error *err) {
    if (writer->rows_done == 0)
        writer->exr = gim_exr_encoder_new(&writer->desc, writer->label, writer->stream);
    gim_exr_encoder_add(writer->exr, row);
    return check_stream(writer, err);
}

static bool add_row(gim_image_writer *writer, const void *row, gim_error *err) {
    switch (writer->desc.format) {
    case GIM_PNG: return add_png_row(writer, row, err);
    case GIM_JPEG: return add_jpeg_row(writer, row, err);
    case GIM_EXR: return add_exr_row(writer, row, err);
    default: return add_raw_row(writer, row, err);
    }
}

bool gim_image_writer_add(gim_image_writer *writer, const gim_image *rows, gim_error *err) {
    for (int y = rows->height - 1; y >= 0; y--) {
        if (!add_row(writer, gim_image_row(rows, y), err))
            return false;
        writer->rows_done++;
    }
    return true;
}

bool gim_png_write(const char *path, const gim_image *image, bool replace, gim_error *err) {
    g_autoptr(gim_output) output = gim_output_open(path, err);
    if (!output)
        return false;
    gim_image_desc desc = {.format = GIM_PNG, .width = image->width, .height = image->height};
    g_autoptr(gim_image_writer) writer = gim_image_writer_new(&desc, NULL, output->stream, path);
    if (!gim_image_writer_add(writer, image, err))
        return false;
    return gim_output_commit(output, replace, err);
}
