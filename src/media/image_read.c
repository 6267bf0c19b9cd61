/* Picture files, told apart by their contents. */
#include <libexif/exif-data.h>
#include <spng.h>
#include <tinyexr.h>
#include <webp/demux.h>

#include "base/file.h"
#include "media/decoding.h"
#include "media/jpeg_errors.h"
#include "media/signatures.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spng_ctx, spng_ctx_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPAnimDecoder, WebPAnimDecoderDelete)

bool gim_decoding_allocate(gim_decoding *d, int64_t width, int64_t height, bool is_float) {
    if (!gim_image_check_size(d->path, width, height, d->err))
        return false;
    d->image = gim_image_new((int)width, (int)height, 1, 4, is_float);
    return true;
}

bool gim_decoding_fail(const gim_decoding *d, const char *reason) {
    return gim_fail(d->err, GIM_CODE_BAD_FILE, "cannot decode '%s': %s", d->path, reason);
}

/* Takes the orientation from EXIF data, if it has one and none is known yet. */
static void read_exif(gim_decoding *d, const void *bytes, size_t size) {
    /* libexif needs this heading, which JPEG has, PNG lacks, and WebP may have. */
    static const uint8_t HEADING[6] = "Exif\0";
    g_autoptr(GByteArray) headed = g_byte_array_new();
    if (size < sizeof HEADING || memcmp(bytes, HEADING, sizeof HEADING) != 0)
        g_byte_array_append(headed, HEADING, sizeof HEADING);
    g_byte_array_append(headed, bytes, size);
    g_autoptr(ExifData) exif = exif_data_new_from_data(headed->data, headed->len);
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!d->orientation && entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        d->orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
}

static int read_png_exif(gim_decoding *d, spng_ctx *png) {
    struct spng_exif exif;
    int status = spng_get_exif(png, &exif);
    if (!status)
        read_exif(d, exif.data, exif.length);
    return status == SPNG_ECHUNKAVAIL ? 0 : status;
}

static int read_png_pixels(spng_ctx *png, gim_image *image) {
    size_t count = (size_t)4 * image->width * image->height;
    if (!image->is_float)
        return spng_decode_image(png, image->data, count, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    g_autofree uint16_t *levels = g_new(uint16_t, count);
    int status =
        spng_decode_image(png, levels, count * sizeof *levels, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS);
    for (size_t i = 0; !status && i < count; i++)
        gim_image_set(image, i, levels[i] / 65535.0);
    return status;
}

static bool decode_png(gim_decoding *d) {
    g_autoptr(spng_ctx) png = spng_ctx_new(0);
    struct spng_ihdr header;
    spng_set_chunk_limits(png, 64 << 20, 64 << 20);
    spng_set_png_buffer(png, d->bytes, d->size);
    int status = spng_get_ihdr(png, &header);
    if (!status && !gim_decoding_allocate(d, header.width, header.height, header.bit_depth > 8))
        return false;
    if (!status)
        status = read_png_exif(d, png);
    if (!status)
        status = read_png_pixels(png, d->image);
    if (status)
        return gim_decoding_fail(d, spng_strerror(status));
    /* EXIF data may also follow the pixels, where damage does the picture no harm. */
    if (!spng_decode_chunks(png))
        read_png_exif(d, png);
    return true;
}

/* As browsers do it: with no profile, and taking the inks as inverted, which is Adobe's custom. */
static void cmyk_to_rgba(gim_image *image) {
    uint8_t *end = gim_image_row(image, image->height);
    for (uint8_t *pixel = image->data; pixel < end; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = pixel[channel] * pixel[3] / 255;
        pixel[3] = 255;
    }
}

static bool read_jpeg_rows(gim_decoding *d, j_decompress_ptr jpeg, gim_jpeg_errors *errors) {
    if (setjmp(errors->escape))
        return gim_decoding_fail(d, errors->message);
    jpeg_mem_src(jpeg, d->bytes, d->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, true);
    if (!gim_decoding_allocate(d, jpeg->image_width, jpeg->image_height, false))
        return false;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        read_exif(d, marker->data, marker->data_length);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){gim_image_row(d->image, jpeg->output_scanline)}, 1);
    if (jpeg->out_color_space == JCS_CMYK)
        cmyk_to_rgba(d->image);
    return true;
}

static bool decode_jpeg(gim_decoding *d) {
    gim_jpeg_errors errors;
    struct jpeg_decompress_struct jpeg = {.err = gim_jpeg_errors_init(&errors)};
    jpeg_create_decompress(&jpeg);
    bool decoded = read_jpeg_rows(d, &jpeg, &errors);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}

/* The decoder of animations also reads a still, as one frame. Its default is straight RGBA. */
static bool decode_webp(gim_decoding *d) {
    int width, height, timestamp;
    if (!WebPGetInfo(d->bytes, d->size, &width, &height))
        return gim_decoding_fail(d, "it has no WebP header");
    if (!gim_decoding_allocate(d, width, height, false))
        return false;
    WebPData file = {.bytes = d->bytes, .size = d->size};
    g_autoptr(WebPAnimDecoder) webp = WebPAnimDecoderNew(&file, NULL);
    uint8_t *pixels;
    if (!webp || !WebPAnimDecoderGetNext(webp, &pixels, &timestamp))
        return gim_decoding_fail(d, "its WebP data is damaged or cut short");
    memcpy(d->image->data, pixels, gim_image_row_size(d->image) * height);

    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(webp), "EXIF", 1, &exif))
        read_exif(d, exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return true;
}

static bool decode_exr(gim_decoding *d) {
    EXRVersion version;
    EXRHeader header;
    const char *problem = NULL;
    InitEXRHeader(&header);
    bool parsed = !ParseEXRVersionFromMemory(&version, d->bytes, d->size) &&
                  !ParseEXRHeaderFromMemory(&header, &version, d->bytes, d->size, &problem);
    EXRBox2i box = header.data_window;
    FreeEXRHeader(&header);
    if (parsed && !gim_decoding_allocate(d, (int64_t)box.max_x - box.min_x + 1,
                                         (int64_t)box.max_y - box.min_y + 1, true))
        return false;
    float *pixels = NULL;
    int width, height;
    if (parsed && !LoadEXRFromMemory(&pixels, &width, &height, d->bytes, d->size, &problem)) {
        g_free(d->image->data);
        *d->image = (gim_image){.width = width,
                                .height = height,
                                .depth = 1,
                                .channels = 4,
                                .is_float = true,
                                .data = pixels};
    } else {
        gim_decoding_fail(d, problem ? problem : "a bad EXR header");
    }
    FreeEXRErrorMessage(problem);
    return pixels;
}

static bool decode(gim_decoding *d) {
    static const struct {
        const char *signature;
        bool (*decode)(gim_decoding *d);
    } FORMATS[] = {
        {.signature = GIM_PNG_SIGNATURE, .decode = decode_png},
        {.signature = GIM_JPEG_SIGNATURE, .decode = decode_jpeg},
        {.signature = "RIFF", .decode = decode_webp},
        {.signature = GIM_EXR_SIGNATURE, .decode = decode_exr},
        {.signature = "II", .decode = gim_decode_tiff},
        {.signature = "MM", .decode = gim_decode_tiff},
    };
    if (!d->size)
        return gim_decoding_fail(d, "it is empty");
    for (int i = 0; i < GIM_COUNT(FORMATS); i++)
        if (g_str_has_prefix((const char *)d->bytes, FORMATS[i].signature))
            return FORMATS[i].decode(d);
    return gim_decode_with_stb(d);
}

gim_image *gim_image_read_full_depth(const char *path, gim_error *err) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    if (!file)
        return NULL;
    gim_decoding d = {.path = path,
                      .bytes = g_bytes_get_data(file, NULL),
                      .size = g_bytes_get_size(file),
                      .err = err};
    if (!decode(&d)) {
        gim_image_free(d.image);
        return NULL;
    }
    gim_image_turn_upright(d.image, d.orientation);
    return d.image;
}

gim_image *gim_image_read(const char *path, gim_error *err) {
    gim_image *image = gim_image_read_full_depth(path, err);
    if (image)
        gim_image_convert(image, false);
    return image;
}
