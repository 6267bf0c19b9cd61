#include <spng.h>
#include <tinyexr.h>

#include "base/file.h"
#include "media/image.h"
#include "media/jpeg_errors.h"

typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    gim_image *image; /* the caller frees it, also on failure */
    gim_error *err;
} decoding;

static bool allocate(decoding *d, int64_t width, int64_t height, bool is_float) {
    return gim_image_check_size(d->path, width, height, d->err) &&
           (d->image = gim_image_new((int)width, (int)height, 1, 4, is_float));
}

static bool damaged(const decoding *d, const char *reason) {
    return gim_fail(d->err, GIM_ERR_FILE, "cannot decode '%s': %s", d->path, reason);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(spng_ctx, spng_ctx_free)

static bool decode_png(decoding *d) {
    g_autoptr(spng_ctx) png = spng_ctx_new(0);
    struct spng_ihdr header;
    spng_set_chunk_limits(png, 64 << 20, 64 << 20);
    spng_set_png_buffer(png, d->bytes, d->size);
    int status = spng_get_ihdr(png, &header);
    if (!status && !allocate(d, header.width, header.height, false))
        return false;
    if (!status)
        status =
            spng_decode_image(png, d->image->data, gim_image_row_size(d->image) * header.height,
                              SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    return !status || damaged(d, spng_strerror(status));
}

static bool read_jpeg_rows(decoding *d, j_decompress_ptr jpeg, gim_jpeg_errors *errors) {
    if (setjmp(errors->escape))
        return damaged(d, errors->message);
    jpeg_mem_src(jpeg, d->bytes, d->size);
    jpeg_read_header(jpeg, true);
    if (!allocate(d, jpeg->image_width, jpeg->image_height, false))
        return false;
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){gim_image_row(d->image, jpeg->output_scanline)}, 1);
    return true;
}

static bool decode_jpeg(decoding *d) {
    gim_jpeg_errors errors;
    struct jpeg_decompress_struct jpeg = {.err = gim_jpeg_errors_init(&errors)};
    jpeg_create_decompress(&jpeg);
    bool decoded = read_jpeg_rows(d, &jpeg, &errors);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}

static bool decode_exr(decoding *d) {
    EXRVersion version;
    EXRHeader header;
    const char *problem = NULL;
    InitEXRHeader(&header);
    bool parsed = !ParseEXRVersionFromMemory(&version, d->bytes, d->size) &&
                  !ParseEXRHeaderFromMemory(&header, &version, d->bytes, d->size, &problem);
    EXRBox2i box = header.data_window;
    FreeEXRHeader(&header);
    if (parsed &&
        !allocate(d, (int64_t)box.max_x - box.min_x + 1, (int64_t)box.max_y - box.min_y + 1, true))
        return false;
    float *pixels = NULL;
    int width, height;
    if (parsed && !LoadEXRFromMemory(&pixels, &width, &height, d->bytes, d->size, &problem)) {
        g_free(d->image->data);
        *d->image = (gim_image){width, height, 1, 4, true, pixels};
    } else {
        damaged(d, problem ? problem : "a bad EXR header");
    }
    FreeEXRErrorMessage(problem);
    return pixels;
}

gim_image *gim_image_read(const char *path, gim_error *err) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    if (!file)
        return NULL;
    decoding d = {path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL, err};
    const char *start = d.size ? (const char *)d.bytes : "";
    bool decoded = g_str_has_prefix(start, "\x89PNG")    ? decode_png(&d)
                   : g_str_has_prefix(start, "\xFF\xD8") ? decode_jpeg(&d)
                   : g_str_has_prefix(start, "v/1\x01")  ? decode_exr(&d)
                                                        : damaged(&d, "it is not PNG, JPEG or EXR");
    if (!decoded)
        g_clear_pointer(&d.image, gim_image_free);
    return d.image;
}
