#include "media/image_write.h"

#include <errno.h>
#include <spng.h>
#include <tinyexr.h>

#include "base/file.h"
#include "media/jpeg_errors.h"

struct gim_image_writer {
    gim_image_desc desc;
    char *label;
    FILE *stream;
    int channels, rows_done;
    uint8_t *packed; /* one row, as the file holds it */
    spng_ctx *png;
    struct spng_text png_comment; /* borrowed by `png` */
    struct jpeg_compress_struct jpeg;
    gim_jpeg_errors jpeg_errors;
    float *planes; /* EXR's, in its order: alpha, blue, green, red */
};

static void start_png(gim_image_writer *w) {
    struct spng_ihdr header = {
        .width = w->desc.width,
        .height = w->desc.height,
        .bit_depth = w->desc.deep ? 16 : 8,
        .color_type = w->desc.alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR,
    };
    w->png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(w->png, w->stream);
    spng_set_ihdr(w->png, &header);
    if (w->label) {
        w->png_comment = (struct spng_text){
            .keyword = "Comment", .type = SPNG_TEXT, .length = strlen(w->label), .text = w->label};
        spng_set_text(w->png, &w->png_comment, 1);
    }
    spng_set_option(w->png, SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_set_option(w->png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    spng_encode_image(w->png, NULL, 0, SPNG_FMT_PNG,
                      SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
}

gim_image_writer *gim_image_writer_new(const gim_image_desc *desc, const char *label,
                                       FILE *stream) {
    gim_image_writer *w = g_new0(gim_image_writer, 1);
    w->desc = *desc;
    w->label = g_strdup(label);
    w->stream = stream;
    w->channels = desc->alpha ? 4 : 3;
    w->packed = g_malloc((size_t)desc->width * 8);
    if (desc->format == GIM_PNG)
        start_png(w);
    if (desc->format == GIM_EXR)
        w->planes = g_new(float, (size_t)desc->width * desc->height * w->channels);
    return w;
}

/* Returns the row's size. */
static size_t pack(gim_image_writer *w, const void *row) {
    size_t width = w->desc.width, channels = w->channels;
    if (w->desc.deep) {
        uint16_t *out = (uint16_t *)(void *)w->packed;
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < channels; c++)
                *out++ =
                    (uint16_t)lrintf(fminf(fmaxf(((const float *)row)[4 * x + c], 0), 1) * 65535);
        return width * channels * 2;
    }
    /* Without alpha, each copy's fourth byte is overwritten by the next. */
    uint8_t *out = w->packed;
    for (size_t x = 0; x < width; x++)
        memcpy(out + x * channels, (const uint8_t *)row + 4 * x, 4);
    return width * channels;
}

static bool add_jpeg_row(gim_image_writer *w, const void *row) {
    j_compress_ptr jpeg = &w->jpeg;
    if (setjmp(w->jpeg_errors.escape))
        return false;
    if (!w->rows_done) {
        jpeg->err = gim_jpeg_errors_init(&w->jpeg_errors);
        jpeg_create_compress(jpeg);
        jpeg_stdio_dest(jpeg, w->stream);
        jpeg->image_width = w->desc.width;
        jpeg->image_height = w->desc.height;
        jpeg->input_components = 4;
        jpeg->in_color_space = JCS_EXT_RGBX;
        jpeg_set_defaults(jpeg);
        jpeg_set_quality(jpeg, w->desc.quality ? w->desc.quality : 92, true);
        /* Full-size chroma: drawn pictures have sharp coloured edges. */
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(jpeg, true);
        if (w->label)
            jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)w->label, strlen(w->label));
    }
    jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    if (w->rows_done + 1 == w->desc.height)
        jpeg_finish_compress(jpeg);
    return true;
}

static bool finish_exr(gim_image_writer *w) {
    EXRChannelInfo channels[4] = {0};
    unsigned char *planes[4];
    int types[4];
    for (int c = 0; c < w->channels; c++) {
        channels[c].name[0] = "RGBA"[w->channels - 1 - c];
        planes[c] = (unsigned char *)(w->planes + (size_t)c * w->desc.width * w->desc.height);
        types[c] = TINYEXR_PIXELTYPE_FLOAT;
    }
    EXRAttribute comment = {.name = "comments",
                            .type = "string",
                            .value = (unsigned char *)w->label,
                            .size = w->label ? (int)strlen(w->label) : 0};
    EXRHeader header = {.num_custom_attributes = w->label ? 1 : 0,
                        .custom_attributes = &comment,
                        .channels = channels,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .num_channels = w->channels,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage image = {.images = planes,
                      .width = w->desc.width,
                      .height = w->desc.height,
                      .num_channels = w->channels};
    unsigned char *bytes = NULL;
    size_t size = SaveEXRImageToMemory(&image, &header, &bytes, NULL);
    errno = ENOMEM;
    bool written = size && fwrite(bytes, 1, size, w->stream) == size;
    free(bytes);
    return written;
}

static bool add_exr_row(gim_image_writer *w, const float *row) {
    size_t width = w->desc.width;
    for (int c = 0; c < w->channels; c++) {
        float *out = w->planes + ((size_t)c * w->desc.height + w->rows_done) * width;
        for (size_t x = 0; x < width; x++)
            out[x] = row[4 * x + w->channels - 1 - c];
    }
    return w->rows_done + 1 < w->desc.height || finish_exr(w);
}

static bool add_row(gim_image_writer *w, const void *row) {
    if (w->desc.format == GIM_JPEG)
        return add_jpeg_row(w, row);
    if (w->desc.format == GIM_EXR)
        return add_exr_row(w, row);
    size_t size = pack(w, row);
    if (w->desc.format == GIM_RAW)
        return fwrite(w->packed, 1, size, w->stream) == size;
    int status = spng_encode_row(w->png, w->packed, size);
    return status == SPNG_OK || status == SPNG_EOI;
}

bool gim_image_writer_add(gim_image_writer *writer, const gim_image *rows) {
    for (int y = rows->height - 1; y >= 0; y--, writer->rows_done++)
        if (!add_row(writer, gim_image_row(rows, y)))
            return false;
    return true;
}

void gim_image_writer_free(gim_image_writer *writer) {
    if (!writer)
        return;
    spng_ctx_free(writer->png);
    jpeg_destroy_compress(&writer->jpeg);
    g_free(writer->label);
    g_free(writer->planes);
    g_free(writer->packed);
    g_free(writer);
}

bool gim_png_write(const char *path, const gim_image *image, bool replace, gim_error *err) {
    g_autoptr(gim_output) output = gim_output_open(path, err);
    if (!output)
        return false;
    g_autoptr(gim_image_writer) writer = gim_image_writer_new(
        &(gim_image_desc){.width = image->width, .height = image->height}, NULL, output->stream);
    return gim_image_writer_add(writer, image) ? gim_output_commit(output, replace, err)
                                               : gim_output_failed(output, err);
}
