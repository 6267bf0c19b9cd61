#include "media/image_write.h"

#include <spng.h>
#include <tinyexr.h>

#include "base/file.h"
#include "media/jpeg_errors.h"

enum { DEFAULT_JPEG_QUALITY = 92, PNG_COMPRESSION_LEVEL = 3 };

struct gim_image_writer {
    gim_image_desc desc;
    char *label;
    char *name;
    FILE *stream;
    int channels; /* in the file */
    int rows_done;
    uint8_t *packed; /* one row, as a PNG or a raw stream holds it */

    spng_ctx *png;
    struct spng_text png_comment; /* borrowed by `png` */

    struct jpeg_compress_struct jpeg;
    gim_jpeg_errors jpeg_errors;

    float *exr_planes; /* the whole picture, one channel after another */
};

gim_image_writer *gim_image_writer_new(const gim_image_desc *desc, const char *label, FILE *stream,
                                       const char *name) {
    gim_image_writer *writer = g_new0(gim_image_writer, 1);
    writer->desc = *desc;
    writer->label = g_strdup(label);
    writer->name = g_strdup(name);
    writer->stream = stream;
    writer->channels = desc->alpha ? 4 : 3;
    writer->packed = g_malloc((size_t)desc->width * 4 * sizeof(uint16_t));
    return writer;
}

void gim_image_writer_free(gim_image_writer *writer) {
    if (!writer)
        return;
    spng_ctx_free(writer->png);
    jpeg_destroy_compress(&writer->jpeg);
    g_free(writer->exr_planes);
    g_free(writer->packed);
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

static bool write_bytes(const gim_image_writer *writer, const void *bytes, size_t size,
                        gim_error *err) {
    if (fwrite(bytes, 1, size, writer->stream) != size)
        return gim_stream_failed(writer->name, err);
    return true;
}

static void pack_words(const float *rgba, size_t width, size_t channels, uint16_t *out) {
    for (size_t x = 0; x < width; x++)
        for (size_t channel = 0; channel < channels; channel++) {
            float level = fminf(fmaxf(rgba[4 * x + channel], 0), 1);
            out[x * channels + channel] = (uint16_t)lrintf(level * UINT16_MAX);
        }
}

/* Copying four bytes is faster than three. Without alpha, the next pixel overwrites the fourth. */
static void pack_bytes(const uint8_t *rgba, size_t width, size_t channels, uint8_t *out) {
    for (size_t x = 0; x < width; x++)
        memcpy(out + x * channels, rgba + 4 * x, 4);
}

/* Fills `packed` from a row of RGBA, and returns its size in bytes. */
static size_t pack_row(gim_image_writer *writer, const void *row) {
    size_t width = writer->desc.width;
    size_t channels = writer->channels;
    if (writer->desc.deep) {
        pack_words(row, width, channels, (void *)writer->packed);
        return width * channels * sizeof(uint16_t);
    }
    pack_bytes(row, width, channels, writer->packed);
    return width * channels;
}

static bool add_raw_row(gim_image_writer *writer, const void *row, gim_error *err) {
    size_t size = pack_row(writer, row);
    return write_bytes(writer, writer->packed, size, err);
}

static bool start_png(gim_image_writer *writer, gim_error *err) {
    const gim_image_desc *desc = &writer->desc;
    struct spng_ihdr header = {
        .width = desc->width,
        .height = desc->height,
        .bit_depth = desc->deep ? 16 : 8,
        .color_type = desc->alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR,
    };
    writer->png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(writer->png, writer->stream);
    spng_set_ihdr(writer->png, &header);
    if (writer->label) {
        writer->png_comment = (struct spng_text){.keyword = "Comment",
                                                 .type = SPNG_TEXT,
                                                 .length = strlen(writer->label),
                                                 .text = writer->label};
        spng_set_text(writer->png, &writer->png_comment, 1);
    }
    spng_set_option(writer->png, SPNG_IMG_COMPRESSION_LEVEL, PNG_COMPRESSION_LEVEL);
    spng_set_option(writer->png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    int status = spng_encode_image(writer->png, NULL, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    if (status != SPNG_OK)
        return encoding_failed(writer, spng_strerror(status), err);
    return true;
}

static bool add_png_row(gim_image_writer *writer, const void *row, gim_error *err) {
    if (writer->rows_done == 0 && !start_png(writer, err))
        return false;
    size_t size = pack_row(writer, row);
    int status = spng_encode_row(writer->png, writer->packed, size);
    if (status != SPNG_OK && status != SPNG_EOI)
        return encoding_failed(writer, spng_strerror(status), err);
    return true;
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

/* An EXR keeps its channels in alphabetical order, which is the reverse of RGBA. */
static int exr_plane_channel(const gim_image_writer *writer, int plane) {
    return writer->channels - 1 - plane;
}

static float *exr_plane(const gim_image_writer *writer, int plane) {
    return writer->exr_planes + (size_t)plane * writer->desc.width * writer->desc.height;
}

static bool finish_exr(gim_image_writer *writer, gim_error *err) {
    EXRChannelInfo channels[4] = {0};
    unsigned char *planes[4];
    int types[4];
    for (int plane = 0; plane < writer->channels; plane++) {
        channels[plane].name[0] = "RGBA"[exr_plane_channel(writer, plane)];
        planes[plane] = (unsigned char *)exr_plane(writer, plane);
        types[plane] = TINYEXR_PIXELTYPE_FLOAT;
    }
    EXRAttribute comment = {.name = "comments",
                            .type = "string",
                            .value = (unsigned char *)writer->label,
                            .size = writer->label ? (int)strlen(writer->label) : 0};
    EXRHeader header = {.num_custom_attributes = writer->label ? 1 : 0,
                        .custom_attributes = &comment,
                        .channels = channels,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .num_channels = writer->channels,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage image = {.images = planes,
                      .width = writer->desc.width,
                      .height = writer->desc.height,
                      .num_channels = writer->channels};
    unsigned char *bytes = NULL;
    const char *problem = NULL;
    size_t size = SaveEXRImageToMemory(&image, &header, &bytes, &problem);
    bool written;
    if (size == 0)
        written = encoding_failed(writer, problem ? problem : "it could not be encoded", err);
    else
        written = write_bytes(writer, bytes, size, err);
    FreeEXRErrorMessage(problem);
    free(bytes);
    return written;
}

static bool add_exr_row(gim_image_writer *writer, const float *row, gim_error *err) {
    size_t width = writer->desc.width;
    if (writer->rows_done == 0)
        writer->exr_planes = g_new(float, width * writer->desc.height * writer->channels);
    for (int plane = 0; plane < writer->channels; plane++) {
        int channel = exr_plane_channel(writer, plane);
        float *out = exr_plane(writer, plane) + writer->rows_done * width;
        for (size_t x = 0; x < width; x++)
            out[x] = row[4 * x + channel];
    }
    if (is_last_row(writer))
        return finish_exr(writer, err);
    return true;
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
