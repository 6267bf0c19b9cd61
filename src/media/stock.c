#include "media/stock.h"

typedef enum {
    WHITE_NOISE,
    SHIFTED_NOISE,
    BLUE_NOISE,
    BAYER,
    TEST_CARD,
    RINGS,
    CLOUDS,
    CHECKER,
    TERMINAL
} pattern;

typedef struct {
    const char *prefix; /* of the file's name, which on Shadertoy is a hash */
    int size;           /* a power of two */
    pattern pattern;
    bool red_only;
} stock_texture;

static const stock_texture STOCK_TEXTURES[] = {
    {.prefix = GIM_SECOND_STAND_IN, .size = 512, .pattern = RINGS},
    {.prefix = "3083c722", .size = 64, .pattern = WHITE_NOISE},
    {.prefix = "f735bee5", .size = 256, .pattern = SHIFTED_NOISE},
    {.prefix = "0a405623", .size = 64, .pattern = WHITE_NOISE, .red_only = true},
    {.prefix = "0c7bf5fe", .size = 256, .pattern = WHITE_NOISE, .red_only = true},
    {.prefix = "85a6d686", .size = 8, .pattern = BAYER, .red_only = true},
    {.prefix = "cb49c003", .size = 1024, .pattern = BLUE_NOISE},
    {.prefix = "ad56fba9", .size = 512, .pattern = TEST_CARD, .red_only = true},
    {.prefix = "texNoise.png", .size = 256, .pattern = CLOUDS},
    {.prefix = "texChecker.png", .size = 256, .pattern = CHECKER},
    {.prefix = GIM_TERMINAL_PICTURE, .size = 512, .pattern = TERMINAL},
};
static const stock_texture UNKNOWN_TEXTURE = {.size = 512, .pattern = TEST_CARD};

static const char GREY_VOLUME_PREFIX[] = "27012b4e";
enum { VOLUME_SIDE = 32 };

static const stock_texture *find_texture(const char *file_name) {
    for (int i = 0; i < GIM_COUNT(STOCK_TEXTURES); i++)
        if (g_str_has_prefix(file_name, STOCK_TEXTURES[i].prefix))
            return &STOCK_TEXTURES[i];
    return &UNKNOWN_TEXTURE;
}

bool gim_stock_is_red_only(const char *file_name) {
    return find_texture(file_name)->red_only;
}

/* The coordinates wrap around. */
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

/* Subtracting the local mean takes the low frequencies out of white noise. The difference is close
 * to normally distributed, so the normal distribution function makes it uniform again. */
static uint8_t blue_noise_value(const gim_image *white, int x, int y, int channel) {
    const double standard_deviation = 79;
    double mean = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            mean += texel(white, x + dx, y + dy)[channel] / 9.0;
    double deviations = (texel(white, x, y)[channel] - mean) / standard_deviation;
    return (uint8_t)(127.99 * (1 + erf(deviations / G_SQRT2)));
}

/* Green and alpha repeat red and blue at an offset, which 3D noise functions rely on. */
static uint8_t shifted_noise_value(const gim_image *white, int x, int y, int channel) {
    bool is_green_or_alpha = channel % 2 == 1;
    if (is_green_or_alpha)
        return texel(white, x - 37, y - 17)[channel - 1];
    return texel(white, x, y)[channel];
}

/* The 8x8 matrix of ordered dithering: the bits of x XOR y and of y, interleaved and reversed. */
static uint8_t bayer_value(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) {
        int high = ((x ^ y) >> bit) & 1;
        int low = (y >> bit) & 1;
        rank = 4 * rank + 2 * high + low;
    }
    return (uint8_t)(rank * 4);
}

/* Colour bars over a grey ramp, under a white grid. */
static uint8_t test_card_value(int x, int y, int size, int channel) {
    enum { ALPHA = 3, BAR_COUNT = 8, BRIGHT = 208, DARK = 48 };
    int bar_width = size / BAR_COUNT;
    bool is_on_grid = x % bar_width == 0 || y % bar_width == 0;
    if (channel == ALPHA || is_on_grid)
        return 255;
    if (y >= size * 3 / 4)
        return (uint8_t)(x * 255 / size);
    /* The bars count down in binary from white to black, with green highest and blue lowest. */
    static const int CHANNEL_BITS[] = {2, 4, 1};
    int bar = BAR_COUNT - 1 - x / bar_width;
    return bar & CHANNEL_BITS[channel] ? BRIGHT : DARK;
}

/* Grey value noise that tiles, in octaves with cells of 32 pixels down to 4. */
static uint8_t clouds_value(const gim_image *white, int x, int y) {
    enum { LARGEST_CELL = 32, SMALLEST_CELL = 4 };
    double sum = 0;
    for (int cell = LARGEST_CELL; cell >= SMALLEST_CELL; cell /= 2)
        for (int corner = 0; corner < 4; corner++) {
            int corner_x = (x / cell + corner % 2) * cell;
            int corner_y = (y / cell + corner / 2) * cell;
            double weight = (cell - abs(x - corner_x)) * (cell - abs(y - corner_y));
            sum += texel(white, corner_x, corner_y)[0] * weight / cell;
        }
    return (uint8_t)(sum / (2 * LARGEST_CELL - SMALLEST_CELL));
}

/* Ragged lines of random glyphs on a dark ground. Some lines are coloured. */
static uint8_t terminal_value(const gim_image *white, int x, int y, int channel) {
    enum { CELL_WIDTH = 8, CELL_HEIGHT = 24, INK = 230, GROUND = 26 };
    const uint8_t *line = texel(white, 0, y / CELL_HEIGHT);
    int column = x / CELL_WIDTH;
    bool has_glyph =
        column > 0 && column < 12 + line[3] / 6 && texel(white, column, y / CELL_HEIGHT)[0] > 45;
    bool is_in_glyph = x % CELL_WIDTH < 6 && y % CELL_HEIGHT >= 9;
    if (!has_glyph || !is_in_glyph || texel(white, x / 2, y / 3)[1] < 100)
        return GROUND;
    return line[channel] < 60 ? INK / 2 : INK;
}

static uint8_t opaque(int channel, uint8_t value) {
    return channel == 3 ? 255 : value;
}

/* Orange and blue, around the middle. */
static uint8_t rings_value(int x, int y, int size, int channel) {
    static const uint8_t COLORS[2][4] = {{240, 140, 40, 255}, {30, 70, 140, 255}};
    enum { RINGS_ACROSS = 16 };
    int ring = (int)(hypot(x - size / 2.0, y - size / 2.0) * RINGS_ACROSS / size);
    return COLORS[ring % 2][channel];
}

static uint8_t pattern_value(pattern kind, const gim_image *white, int x, int y, int channel) {
    switch (kind) {
    case SHIFTED_NOISE: return shifted_noise_value(white, x, y, channel);
    case BLUE_NOISE: return blue_noise_value(white, x, y, channel);
    case RINGS: return rings_value(x, y, white->width, channel);
    case BAYER: return bayer_value(x, y);
    case TEST_CARD: return test_card_value(x, y, white->width, channel);
    case CLOUDS: return opaque(channel, clouds_value(white, x, y));
    case CHECKER: return opaque(channel, (2 * x / white->width + 2 * y / white->width) % 2 * 255);
    case TERMINAL: return opaque(channel, terminal_value(white, x, y, channel));
    default: return texel(white, x, y)[channel];
    }
}

gim_image *gim_stand_in_image(const char *file_name) {
    const stock_texture *stock = find_texture(file_name);
    int size = stock->size;
    g_autoptr(gim_image) white = gim_image_new(size, size, 1, 4, false);
    fill_noise(white);
    gim_image *image = gim_image_new(size, size, 1, 4, false);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            for (int channel = 0; channel < 4; channel++)
                texel(image, x, y)[channel] = pattern_value(stock->pattern, white, x, y, channel);
    return image;
}

gim_image *gim_stand_in_volume(const char *file_name) {
    int channels = g_str_has_prefix(file_name, GREY_VOLUME_PREFIX) ? 1 : 4;
    gim_image *volume = gim_image_new(VOLUME_SIDE, VOLUME_SIDE, VOLUME_SIDE, channels, false);
    fill_noise(volume);
    return volume;
}
