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

bool gim_decoding_allocate(gim_decoding *decoding, int64_t width, int64_t height, bool is_float) {
    if (!gim_image_check_size(decoding->path, width, height, decoding->err))
        return false;
    decoding->image = gim_image_new((int)width, (int)height, 1, 4, is_float);
    return true;
}

bool gim_decoding_fail(const gim_decoding *decoding, const char *reason) {
    return gim_fail(decoding->err, GIM_CODE_BAD_FILE, "cannot decode '%s': %s", decoding->path,
                    reason);
}

/* Takes the orientation from EXIF data, if it has one and none is known yet. */
static void read_exif(gim_decoding *decoding, const void *bytes, size_t size) {
    /* libexif needs this heading, which JPEG has, PNG lacks, and WebP may have. */
    static const uint8_t HEADING[6] = "Exif\0";
    g_autoptr(GByteArray) headed = g_byte_array_new();
    if (size < sizeof HEADING || memcmp(bytes, HEADING, sizeof HEADING) != 0)
        g_byte_array_append(headed, HEADING, sizeof HEADING);
    g_byte_array_append(headed, bytes, size);
    g_autoptr(ExifData) exif = exif_data_new_from_data(headed->data, headed->len);
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!decoding->orientation && entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        decoding->orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
}

static int read_png_exif(gim_decoding *decoding, spng_ctx *png) {
    struct spng_exif exif;
    int status = spng_get_exif(png, &exif);
    if (status == SPNG_OK)
        read_exif(decoding, exif.data, exif.length);
    bool has_none = status == SPNG_ECHUNKAVAIL;
    return has_none ? SPNG_OK : status;
}

static int read_png_pixels(spng_ctx *png, gim_image *image) {
    size_t count = (size_t)4 * image->width * image->height;
    if (!image->is_float)
        return spng_decode_image(png, image->data, count, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    g_autofree uint16_t *levels = g_new(uint16_t, count);
    int status =
        spng_decode_image(png, levels, count * sizeof *levels, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS);
    if (status != SPNG_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        gim_image_set(image, i, levels[i] / 65535.0);
    return SPNG_OK;
}

static bool decode_png(gim_decoding *decoding) {
    enum { MAX_CHUNK_BYTES = 64 << 20 };
    g_autoptr(spng_ctx) png = spng_ctx_new(0);
    spng_set_chunk_limits(png, MAX_CHUNK_BYTES, MAX_CHUNK_BYTES);
    spng_set_png_buffer(png, decoding->bytes, decoding->size);
    struct spng_ihdr header;
    int status = spng_get_ihdr(png, &header);
    if (status != SPNG_OK)
        return gim_decoding_fail(decoding, spng_strerror(status));
    if (!gim_decoding_allocate(decoding, header.width, header.height, header.bit_depth > 8))
        return false;
    status = read_png_exif(decoding, png);
    if (status == SPNG_OK)
        status = read_png_pixels(png, decoding->image);
    if (status != SPNG_OK)
        return gim_decoding_fail(decoding, spng_strerror(status));
    /* EXIF data may also follow the pixels. Damage there is ignored, since the picture is whole. */
    if (spng_decode_chunks(png) == SPNG_OK)
        read_png_exif(decoding, png);
    return true;
}

/* Converts as browsers do. No profile is used, and the inks are taken to be stored inverted, as
 * Adobe's programs store them. */
static void cmyk_to_rgba(gim_image *image) {
    uint8_t *end = gim_image_row(image, image->height);
    for (uint8_t *pixel = image->data; pixel < end; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = pixel[channel] * pixel[3] / 255;
        pixel[3] = 255;
    }
}

static bool read_jpeg_rows(gim_decoding *decoding, j_decompress_ptr jpeg, gim_jpeg_errors *errors) {
    if (setjmp(errors->escape))
        return gim_decoding_fail(decoding, errors->message);
    jpeg_mem_src(jpeg, decoding->bytes, decoding->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, true);
    if (!gim_decoding_allocate(decoding, jpeg->image_width, jpeg->image_height, false))
        return false;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        read_exif(decoding, marker->data, marker->data_length);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = gim_image_row(decoding->image, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK)
        cmyk_to_rgba(decoding->image);
    return true;
}

static bool decode_jpeg(gim_decoding *decoding) {
    gim_jpeg_errors errors;
    struct jpeg_decompress_struct jpeg = {.err = gim_jpeg_errors_init(&errors)};
    jpeg_create_decompress(&jpeg);
    bool decoded = read_jpeg_rows(decoding, &jpeg, &errors);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}

/* The decoder of animations also reads a still, as one frame. It gives RGBA, not premultiplied. */
static bool decode_webp(gim_decoding *decoding) {
    int width, height, timestamp;
    if (!WebPGetInfo(decoding->bytes, decoding->size, &width, &height))
        return gim_decoding_fail(decoding, "it has no WebP header");
    if (!gim_decoding_allocate(decoding, width, height, false))
        return false;
    WebPData file = {.bytes = decoding->bytes, .size = decoding->size};
    g_autoptr(WebPAnimDecoder) webp = WebPAnimDecoderNew(&file, NULL);
    uint8_t *pixels;
    if (!webp || !WebPAnimDecoderGetNext(webp, &pixels, &timestamp))
        return gim_decoding_fail(decoding, "its WebP data is damaged or cut short");
    memcpy(decoding->image->data, pixels, gim_image_row_size(decoding->image) * height);

    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(webp), "EXIF", 1, &exif))
        read_exif(decoding, exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return true;
}

/* Frees `problem`, which is tinyexr's message or NULL. */
static bool fail_exr(const gim_decoding *decoding, const char *problem) {
    gim_decoding_fail(decoding, problem ? problem : "a bad EXR header");
    FreeEXRErrorMessage(problem);
    return false;
}

/* tinyexr would allocate whatever size the header claims, so that is checked first. */
static bool check_exr_size(const gim_decoding *decoding) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, decoding->bytes, decoding->size) != TINYEXR_SUCCESS)
        return fail_exr(decoding, NULL);
    EXRHeader header;
    InitEXRHeader(&header);
    const char *problem = NULL;
    int status =
        ParseEXRHeaderFromMemory(&header, &version, decoding->bytes, decoding->size, &problem);
    EXRBox2i box = header.data_window;
    FreeEXRHeader(&header);
    if (status != TINYEXR_SUCCESS)
        return fail_exr(decoding, problem);
    int64_t width = (int64_t)box.max_x - box.min_x + 1;
    int64_t height = (int64_t)box.max_y - box.min_y + 1;
    return gim_image_check_size(decoding->path, width, height, decoding->err);
}

static bool decode_exr(gim_decoding *decoding) {
    if (!check_exr_size(decoding))
        return false;
    float *pixels = NULL;
    int width, height;
    const char *problem = NULL;
    if (LoadEXRFromMemory(&pixels, &width, &height, decoding->bytes, decoding->size, &problem) !=
        TINYEXR_SUCCESS)
        return fail_exr(decoding, problem);
    /* The image takes over tinyexr's pixels, since g_free can free what malloc gave. */
    decoding->image = g_new(gim_image, 1);
    *decoding->image = (gim_image){.width = width,
                                   .height = height,
                                   .depth = 1,
                                   .channels = 4,
                                   .is_float = true,
                                   .data = pixels};
    return true;
}

static bool decode(gim_decoding *decoding) {
    static const struct {
        const char *signature;
        bool (*decode)(gim_decoding *decoding);
    } FORMATS[] = {
        {.signature = GIM_PNG_SIGNATURE, .decode = decode_png},
        {.signature = GIM_JPEG_SIGNATURE, .decode = decode_jpeg},
        {.signature = GIM_WEBP_SIGNATURE, .decode = decode_webp},
        {.signature = GIM_EXR_SIGNATURE, .decode = decode_exr},
        {.signature = GIM_TIFF_LITTLE_ENDIAN_SIGNATURE, .decode = gim_decode_tiff},
        {.signature = GIM_TIFF_BIG_ENDIAN_SIGNATURE, .decode = gim_decode_tiff},
    };
    if (!decoding->size)
        return gim_decoding_fail(decoding, "it is empty");
    for (int i = 0; i < GIM_COUNT(FORMATS); i++)
        if (g_str_has_prefix((const char *)decoding->bytes, FORMATS[i].signature))
            return FORMATS[i].decode(decoding);
    return gim_decode_with_stb(decoding);
}

/* The bytes must be followed by a NUL. */
static gim_image *decode_upright(const uint8_t *bytes, size_t size, const char *name,
                                 gim_error *err) {
    gim_decoding decoding = {.path = name, .bytes = bytes, .size = size, .err = err};
    if (!decode(&decoding)) {
        gim_image_free(decoding.image);
        return NULL;
    }
    gim_image_turn_upright(decoding.image, decoding.orientation);
    return decoding.image;
}

gim_image *gim_image_decode(const uint8_t *bytes, size_t size, const char *name, gim_error *err) {
    g_autofree uint8_t *terminated = g_malloc0(size + 1);
    memcpy(terminated, bytes, size);
    return decode_upright(terminated, size, name, err);
}

gim_image *gim_image_read_full_depth(const char *path, gim_error *err) {
    g_autoptr(GBytes) file = gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    if (!file)
        return NULL;
    return decode_upright(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, err);
}

gim_image *gim_image_read(const char *path, gim_error *err) {
    gim_image *image = gim_image_read_full_depth(path, err);
    if (image)
        gim_image_convert(image, false);
    return image;
}
