/* The first picture of a TIFF file. libtiff's own RGBA reader keeps only 8 bits and multiplies by
 * alpha, so it is used only for the colour spaces that need converting, such as YCbCr. */
#include <tiffio.h>

#include "base/value.h"
#include "media/decoding.h"

enum { PROBLEM_SIZE = 1024, MAX_COLORS = 4 };
/* Room for the largest picture in one strip of RGBA doubles. */
static const int64_t MAX_BLOCK_BYTES = (int64_t)GIM_MAX_IMAGE_PIXELS * 4 * sizeof(double);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFFOpenOptions, TIFFOpenOptionsFree)

/* How the file stores its pixels. A block is a tile or a strip. */
typedef struct {
    uint32_t width, height;
    uint32_t block_width, block_height;
    uint16_t photometric;
    uint16_t bits;    /* in one sample */
    uint16_t format;  /* of a sample: integer or float */
    uint16_t samples; /* in one pixel */
    int colors;       /* how many of the samples are colour; 0 where libtiff must convert them */
    int planes;       /* 1 if a pixel's samples lie together; otherwise how many are used */
    uint16_t *palette[3];
} tiff_layout;

/* The bytes that libtiff reads as a file. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint64_t offset;
} tiff_source;

static tmsize_t read_source(thandle_t self, void *to, tmsize_t wanted) {
    tiff_source *source = self;
    if (source->offset >= source->size)
        return 0;
    size_t count = MIN((size_t)wanted, source->size - source->offset);
    memcpy(to, source->bytes + source->offset, count);
    source->offset += count;
    return (tmsize_t)count;
}

static tmsize_t refuse_write(thandle_t self, void *from, tmsize_t size) {
    return -1;
}

static toff_t seek_source(thandle_t self, toff_t offset, int whence) {
    tiff_source *source = self;
    if (whence == SEEK_CUR)
        offset += source->offset;
    else if (whence == SEEK_END)
        offset += source->size;
    source->offset = offset;
    return offset;
}

static int close_source(thandle_t self) {
    return 0;
}

static toff_t source_size(thandle_t self) {
    const tiff_source *source = self;
    return source->size;
}

/* Keeps the first error, which is the cause of the rest. Both handlers return true so that libtiff
 * does not go on to its process-wide handlers, which print. */
static int keep_error(TIFF *tiff, void *self, const char *module, const char *format,
                      va_list arguments) {
    char *problem = self;
    if (!*problem)
        g_vsnprintf(problem, PROBLEM_SIZE, format, arguments);
    return true;
}

static int drop_warning(TIFF *tiff, void *self, const char *module, const char *format,
                        va_list arguments) {
    return true;
}

static int count_colors(const tiff_layout *layout) {
    switch (layout->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK: return 1;
    case PHOTOMETRIC_PALETTE: return layout->palette[0] ? 1 : 0;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
    }
}

static tiff_layout read_layout(TIFF *tiff) {
    tiff_layout layout = {.photometric = PHOTOMETRIC_MINISBLACK};
    uint16_t planar;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout.block_height);
    } else {
        layout.block_width = layout.width;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout.block_height);
        layout.block_height = MIN(layout.block_height, layout.height);
    }
    if (layout.photometric == PHOTOMETRIC_PALETTE)
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &layout.palette[0], &layout.palette[1],
                     &layout.palette[2]);
    layout.colors = count_colors(&layout);
    layout.planes = planar == PLANARCONFIG_SEPARATE ? MIN(layout.samples, layout.colors + 1) : 1;
    return layout;
}

static bool has_readable_samples(const tiff_layout *layout) {
    if (layout->palette[0])
        return layout->format == SAMPLEFORMAT_UINT && layout->bits <= 16;
    switch (layout->format) {
    case SAMPLEFORMAT_IEEEFP: return layout->bits == 16 || layout->bits == 32 || layout->bits == 64;
    case SAMPLEFORMAT_UINT: return layout->bits <= 16 || layout->bits == 32;
    default: return false;
    }
}

/* libtiff has put whole words in the host's byte order. Other widths are packed, high bit first. */
static uint32_t integer_at(const void *row, size_t index, int bits) {
    const uint8_t *bytes = row;
    if (bits == 8)
        return bytes[index];
    if (bits == 16)
        return ((const uint16_t *)row)[index];
    if (bits == 32)
        return ((const uint32_t *)row)[index];
    uint32_t value = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        uint32_t digit = (bytes[bit / 8] >> (7 - bit % 8)) & 1;
        value = (value << 1) | digit;
    }
    return value;
}

static double largest_integer(const tiff_layout *layout) {
    return (double)((UINT64_C(1) << layout->bits) - 1);
}

/* A float is returned as it is, and an integer is scaled to the range from 0 to 1. `rows` has one
 * row of each plane. */
static double sample_at(const tiff_layout *layout, uint8_t *const *rows, size_t x, int sample) {
    const void *row = rows[layout->planes > 1 ? sample : 0];
    size_t index = layout->planes > 1 ? x : x * layout->samples + sample;
    if (layout->format != SAMPLEFORMAT_IEEEFP)
        return integer_at(row, index, layout->bits) / largest_integer(layout);
    if (layout->bits == 16)
        return gim_half_value(integer_at(row, index, 16));
    return layout->bits == 32 ? ((const float *)row)[index] : ((const double *)row)[index];
}

static double color_at(const tiff_layout *layout, uint8_t *const *rows, size_t x, int channel) {
    double value = sample_at(layout, rows, x, layout->colors > 1 ? channel : 0);
    switch (layout->photometric) {
    case PHOTOMETRIC_MINISWHITE: return 1 - value;
    case PHOTOMETRIC_SEPARATED: return (1 - value) * (1 - sample_at(layout, rows, x, 3));
    case PHOTOMETRIC_PALETTE:
        /* Writers multiply a palette's bytes by 256 or by 257. The high byte is right for both. */
        return (layout->palette[channel][lround(value * largest_integer(layout))] >> 8) / 255.0;
    default: return value;
    }
}

/* Copies the block whose corner is at `left`, `top`, leaving out any part beyond the picture. */
static void copy_block(const tiff_layout *layout, uint8_t *block, size_t row_size, uint32_t left,
                       uint32_t top, gim_image *image) {
    for (size_t y = 0; y < MIN(layout->block_height, layout->height - top); y++) {
        uint8_t *rows[MAX_COLORS + 1] = {0};
        for (int plane = 0; plane < layout->planes; plane++)
            rows[plane] = block + ((size_t)plane * layout->block_height + y) * row_size;
        for (size_t x = 0; x < MIN(layout->block_width, layout->width - left); x++) {
            size_t red = 4 * ((top + y) * layout->width + left + x);
            for (int channel = 0; channel < 3; channel++)
                gim_image_set(image, red + channel, color_at(layout, rows, x, channel));
            bool has_alpha = layout->samples > layout->colors;
            gim_image_set(image, red + 3,
                          has_alpha ? sample_at(layout, rows, x, layout->colors) : 1);
        }
    }
}

static bool read_block(TIFF *tiff, uint32_t left, uint32_t top, uint16_t plane, void *to,
                       tmsize_t size) {
    if (TIFFIsTiled(tiff))
        return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), to, size) > 0;
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), to, size) > 0;
}

static bool read_samples(gim_decoding *decoding, TIFF *tiff, const tiff_layout *layout,
                         const char *problem) {
    if (!has_readable_samples(layout))
        return gim_decoding_fail(decoding,
                                 "its samples are neither unsigned integers of up to 16 or of "
                                 "32 bits, nor floats of 16, 32 or 64");
    if (layout->samples < layout->colors)
        return gim_decoding_fail(decoding, "it has too few samples for its colour space");
    tmsize_t row_size = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (row_size < 1 || !layout->block_height ||
        row_size > MAX_BLOCK_BYTES / layout->block_height / layout->planes)
        return gim_decoding_fail(decoding,
                                 "its strips or tiles are empty or larger than any picture");

    tmsize_t plane_size = row_size * layout->block_height;
    g_autofree uint8_t *block = g_malloc0_n(layout->planes, plane_size);
    for (uint32_t top = 0; top < layout->height; top += layout->block_height)
        for (uint32_t left = 0; left < layout->width; left += layout->block_width) {
            for (int plane = 0; plane < layout->planes; plane++)
                if (!read_block(tiff, left, top, plane, block + plane * plane_size, plane_size))
                    return gim_decoding_fail(decoding, *problem ? problem : "it is cut short");
            copy_block(layout, block, row_size, left, top, decoding->image);
        }
    return true;
}

static bool read_converted(gim_decoding *decoding, TIFF *tiff, const tiff_layout *layout,
                           const char *problem) {
    if (layout->bits > 8)
        return gim_decoding_fail(decoding,
                                 "at over 8 bits, only grey, palette, RGB and CMYK are read");
    uint32_t *pixels = decoding->image->data;
    /* Asking for the file's own orientation leaves the pixels in the order stored. */
    if (!TIFFReadRGBAImageOriented(tiff, layout->width, layout->height, pixels,
                                   decoding->orientation, true))
        return gim_decoding_fail(decoding, *problem ? problem : "its pixels are damaged");
    for (size_t i = 0; i < (size_t)layout->width * layout->height; i++)
        pixels[i] = GUINT32_TO_LE(pixels[i]);
    return true;
}

/* Whether every level of a sample of this size is exactly one of a byte's levels. */
static bool byte_holds_levels(int bits) {
    return bits <= 2 || bits == 4 || bits == 8;
}

bool gim_decode_tiff(gim_decoding *decoding) {
    char problem[PROBLEM_SIZE] = "";
    tiff_source source = {.bytes = decoding->bytes, .size = decoding->size};
    g_autoptr(TIFFOpenOptions) options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, problem);
    TIFFOpenOptionsSetWarningHandlerExtR(options, drop_warning, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, GIM_MAX_DATA_BYTES);
    g_autoptr(TIFF) tiff =
        TIFFClientOpenExt(decoding->path, "rm", &source, read_source, refuse_write, seek_source,
                          close_source, source_size, NULL, NULL, options);
    if (!tiff)
        return gim_decoding_fail(decoding, *problem ? problem : "it holds no picture");

    tiff_layout layout = read_layout(tiff);
    uint16_t orientation;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &orientation);
    decoding->orientation = orientation;
    bool needs_conversion = layout.colors == 0;
    bool is_float = !needs_conversion && !byte_holds_levels(layout.bits);
    if (!gim_decoding_allocate(decoding, layout.width, layout.height, is_float))
        return false;
    if (needs_conversion)
        return read_converted(decoding, tiff, &layout, problem);
    return read_samples(decoding, tiff, &layout, problem);
}
