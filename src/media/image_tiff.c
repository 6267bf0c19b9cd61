/* The first picture of a TIFF file. libtiff's own RGBA reader keeps only 8 bits and multiplies by
 * alpha, so it is used only for the colour spaces that need converting, such as YCbCr. */
#include <tiffio.h>

#include "base/value.h"
#include "media/decoding.h"

enum { PROBLEM_SIZE = 1024, MOST_COLORS = 4 };
/* Room for the largest picture in one strip of RGBA doubles. */
static const int64_t MOST_BLOCK_BYTES = (int64_t)GIM_MAX_IMAGE_PIXELS * 4 * sizeof(double);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFFOpenOptions, TIFFOpenOptionsFree)

/* How the file stores its pixels. A block is a tile or a strip. */
typedef struct {
    uint32_t width, height, block_width, block_height;
    uint16_t photometric, bits, format, samples;
    int colors; /* how many of the samples are colour; 0 where libtiff must convert them */
    int planes; /* 1 if a pixel's samples lie together; otherwise how many are used */
    uint16_t *palette[3];
} layout;

/* Keeps the first error, which is the cause of the rest. */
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

static int count_colors(TIFF *tiff, layout *l) {
    switch (l->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK: return 1;
    case PHOTOMETRIC_PALETTE:
        return TIFFGetField(tiff, TIFFTAG_COLORMAP, &l->palette[0], &l->palette[1], &l->palette[2]);
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
    }
}

static layout read_layout(TIFF *tiff) {
    layout l = {.photometric = PHOTOMETRIC_MINISBLACK};
    uint16_t planar;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &l.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &l.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &l.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &l.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &l.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &l.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &l.block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &l.block_height);
    } else {
        l.block_width = l.width;
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &l.block_height);
        l.block_height = MIN(l.block_height, l.height);
    }
    l.colors = count_colors(tiff, &l);
    l.planes = planar == PLANARCONFIG_SEPARATE ? MIN(l.samples, l.colors + 1) : 1;
    return l;
}

static bool has_readable_samples(const layout *l) {
    if (l->format == SAMPLEFORMAT_IEEEFP)
        return !l->palette[0] && (l->bits == 16 || l->bits == 32 || l->bits == 64);
    return l->format == SAMPLEFORMAT_UINT && (l->bits <= 16 || (l->bits == 32 && !l->palette[0]));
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
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

static double largest_integer(const layout *l) {
    return (double)((UINT64_C(1) << l->bits) - 1);
}

/* A float as it is, and an integer from 0 to 1. `rows` has one row of each plane. */
static double sample_at(const layout *l, uint8_t *const *rows, size_t x, int sample) {
    const void *row = rows[l->planes > 1 ? sample : 0];
    size_t index = l->planes > 1 ? x : x * l->samples + sample;
    if (l->format != SAMPLEFORMAT_IEEEFP)
        return integer_at(row, index, l->bits) / largest_integer(l);
    if (l->bits == 16)
        return gim_half_value(integer_at(row, index, 16));
    return l->bits == 32 ? ((const float *)row)[index] : ((const double *)row)[index];
}

static double color_at(const layout *l, uint8_t *const *rows, size_t x, int channel) {
    double value = sample_at(l, rows, x, l->colors > 1 ? channel : 0);
    switch (l->photometric) {
    case PHOTOMETRIC_MINISWHITE: return 1 - value;
    case PHOTOMETRIC_SEPARATED: return (1 - value) * (1 - sample_at(l, rows, x, 3));
    case PHOTOMETRIC_PALETTE:
        /* Writers widen a palette's bytes by either 256 or 257, and the high byte undoes both. */
        return (l->palette[channel][lround(value * largest_integer(l))] >> 8) / 255.0;
    default: return value;
    }
}

/* Copies what lies inside the picture of the block at `left`, `top`. */
static void copy_block(const layout *l, uint8_t *block, size_t row_size, uint32_t left,
                       uint32_t top, gim_image *image) {
    for (size_t y = 0; y < MIN(l->block_height, l->height - top); y++) {
        uint8_t *rows[MOST_COLORS + 1] = {0};
        for (int plane = 0; plane < l->planes; plane++)
            rows[plane] = block + ((size_t)plane * l->block_height + y) * row_size;
        for (size_t x = 0; x < MIN(l->block_width, l->width - left); x++) {
            size_t red = 4 * ((top + y) * l->width + left + x);
            for (int channel = 0; channel < 3; channel++)
                gim_image_set(image, red + channel, color_at(l, rows, x, channel));
            gim_image_set(image, red + 3,
                          l->samples > l->colors ? sample_at(l, rows, x, l->colors) : 1);
        }
    }
}

static bool read_block(TIFF *tiff, uint32_t left, uint32_t top, uint16_t plane, void *to,
                       tmsize_t size) {
    if (TIFFIsTiled(tiff))
        return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), to, size) > 0;
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), to, size) > 0;
}

static bool read_samples(gim_decoding *d, TIFF *tiff, const layout *l, const char *problem) {
    if (!has_readable_samples(l))
        return gim_decoding_fail(d, "its samples are neither unsigned integers of up to 16 or of "
                                    "32 bits, nor floats of 16, 32 or 64");
    if (l->samples < l->colors)
        return gim_decoding_fail(d, "it has too few samples for its colour space");
    tmsize_t row_size = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (row_size < 1 || !l->block_height ||
        row_size > MOST_BLOCK_BYTES / l->block_height / l->planes)
        return gim_decoding_fail(d, "its strips or tiles are empty or larger than any picture");

    tmsize_t plane_size = row_size * l->block_height;
    g_autofree uint8_t *block = g_malloc0_n(l->planes, plane_size);
    for (uint32_t top = 0; top < l->height; top += l->block_height)
        for (uint32_t left = 0; left < l->width; left += l->block_width) {
            for (int plane = 0; plane < l->planes; plane++)
                if (!read_block(tiff, left, top, plane, block + plane * plane_size, plane_size))
                    return gim_decoding_fail(d, *problem ? problem : "it is cut short");
            copy_block(l, block, row_size, left, top, d->image);
        }
    return true;
}

static bool read_converted(gim_decoding *d, TIFF *tiff, const layout *l, const char *problem) {
    if (l->bits > 8)
        return gim_decoding_fail(d, "at over 8 bits, only grey, palette, RGB and CMYK are read");
    uint32_t *pixels = d->image->data;
    /* Asking for the file's own orientation leaves the pixels in the order stored. */
    if (!TIFFReadRGBAImageOriented(tiff, l->width, l->height, pixels, d->orientation, true))
        return gim_decoding_fail(d, *problem ? problem : "its pixels are damaged");
    for (size_t i = 0; i < (size_t)l->width * l->height; i++)
        pixels[i] = GUINT32_TO_LE(pixels[i]);
    return true;
}

bool gim_decode_tiff(gim_decoding *d) {
    char problem[PROBLEM_SIZE] = "";
    g_autoptr(TIFFOpenOptions) options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, problem);
    TIFFOpenOptionsSetWarningHandlerExtR(options, drop_warning, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, GIM_MAX_DATA_BYTES);
    /* With "m" the file is not mapped, which would crash if an editor shortened it meanwhile. */
    g_autoptr(TIFF) tiff = TIFFOpenExt(d->path, "rm", options);
    if (!tiff)
        return gim_decoding_fail(d, *problem ? problem : "it holds no picture");

    layout l = read_layout(tiff);
    uint16_t orientation;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &orientation);
    d->orientation = orientation;
    /* Every level of 1, 2, 4 or 8 bits is exactly a byte's. */
    if (!gim_decoding_allocate(d, l.width, l.height, l.colors && 8 % MAX(l.bits, 1)))
        return false;
    return l.colors ? read_samples(d, tiff, &l, problem) : read_converted(d, tiff, &l, problem);
}
