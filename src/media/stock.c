#include "media/stock.h"

typedef enum { WHITE_NOISE, SHIFTED_NOISE, BLUE_NOISE, BAYER, TEST_CARD } pattern;

/* By how the file's name starts. */
static const struct {
    const char *prefix;
    int size;
    pattern pattern;
    bool red_only;
} STOCK[] = {
    {"3083c722", 64, WHITE_NOISE, false}, {"f735bee5", 256, SHIFTED_NOISE, false},
    {"0a405623", 64, WHITE_NOISE, true},  {"0c7bf5fe", 256, WHITE_NOISE, true},
    {"85a6d686", 8, BAYER, true},         {"cb49c003", 1024, BLUE_NOISE, false},
    {"ad56fba9", 512, TEST_CARD, true},   {"", 512, TEST_CARD, false},
};

static int find(const char *file_name) {
    int i = 0;
    while (!g_str_has_prefix(file_name, STOCK[i].prefix))
        i++;
    return i;
}

bool gim_stock_is_red_only(const char *file_name) {
    return STOCK[find(file_name)].red_only;
}

static uint8_t *texel(const gim_image *image, int x, int y) {
    int mask = image->width - 1;
    return (uint8_t *)gim_image_row(image, y & mask) + (size_t)4 * (x & mask);
}

static void fill_noise(gim_image *image) {
    g_autoptr(GRand) random = g_rand_new_with_seed(image->width);
    size_t size = gim_image_row_size(image) * image->height * image->depth;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)image->data)[i] = (uint8_t)g_rand_int(random);
}

/* Takes the low frequencies out of white noise. The difference is close to normal, and its
 * distribution function makes it even again. */
static uint8_t blue_value(const gim_image *white, int x, int y, int channel) {
    double around = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            around += texel(white, x + dx, y + dy)[channel] / 9.0;
    double deviations = (texel(white, x, y)[channel] - around) / 79;
    return (uint8_t)(127.99 * (1 + erf(deviations / G_SQRT2)));
}

static uint8_t bayer_value(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; bit++)
        rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (uint8_t)(rank * 4);
}

/* Colour bars over a grey ramp, under a grid. */
static uint8_t card_value(int x, int y, int size, int channel) {
    int bar = 7 - x * 8 / size;
    if (channel == 3 || x % (size / 8) == 0 || y % (size / 8) == 0)
        return 255;
    return (uint8_t)(y >= size * 3 / 4 ? x * 255 / size : bar >> (channel + 1) % 3 & 1 ? 208 : 48);
}

static uint8_t value(pattern kind, const gim_image *white, int x, int y, int channel) {
    /* Green and alpha repeat red and blue at an offset, which 3D noise functions rely on. */
    bool shifted = kind == SHIFTED_NOISE && channel % 2;
    switch (kind) {
    case BLUE_NOISE: return blue_value(white, x, y, channel);
    case BAYER: return bayer_value(x, y);
    case TEST_CARD: return card_value(x, y, white->width, channel);
    default:
        return shifted ? texel(white, x - 37, y - 17)[channel - 1] : texel(white, x, y)[channel];
    }
}

gim_image *gim_stand_in_image(const char *file_name) {
    int size = STOCK[find(file_name)].size;
    pattern kind = STOCK[find(file_name)].pattern;
    g_autoptr(gim_image) white = gim_image_new(size, size, 1, 4, false);
    gim_image *image = gim_image_new(size, size, 1, 4, false);
    fill_noise(white);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            for (int channel = 0; channel < 4; channel++)
                texel(image, x, y)[channel] = value(kind, white, x, y, channel);
    return image;
}

gim_image *gim_stand_in_volume(const char *file_name) {
    gim_image *volume =
        gim_image_new(32, 32, 32, g_str_has_prefix(file_name, "27012b4e") ? 1 : 4, false);
    fill_noise(volume);
    return volume;
}
