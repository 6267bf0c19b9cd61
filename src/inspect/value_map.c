#include "inspect/value_map.h"

enum { NAN_COLOR = 0xFF00FF, INFINITY_COLOR = 0x00FFFF };
enum { POSITIVE_COLOR = 0xFFA030, NEGATIVE_COLOR = 0x3090FF, WHITE = 0xFFFFFF };
enum { DARK_STRIPE = 0x102A18, LIGHT_STRIPE = 0x24522F, STRIPE_WIDTH = 8 };

/* The range is judged from about this many pixels. */
enum { SAMPLED_PIXELS = 4096 };
/* This share of the values, at either end, is left out if it would stretch the range by more than
 * the factor. One far value would otherwise make all the rest look alike. */
static const double OUTLIER_SHARE = 0.05;
static const double OUTLIER_FACTOR = 8;
/* The smallest value still shows its sign. */
static const double MIN_SIGNED_BRIGHTNESS = 0.2;

void gim_values_clear(gim_values *values) {
    g_clear_pointer(&values->texels, g_free);
    g_clear_pointer(&values->fourths, g_free);
}

static int shown_components(gim_type type) {
    return MIN(type.rows, 3);
}

static int compare_numbers(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Finds the extremes, and returns a sorted sample of the finite values. */
static GArray *survey(const gim_values *values, gim_legend *legend) {
    GArray *sample = GIM_ARRAY(double);
    /* An odd step does not keep to a few columns of the usual sizes. */
    size_t step = gim_values_count(values) / SAMPLED_PIXELS | 1;
    size_t next_sampled = 0;
    double min = INFINITY;
    double max = -INFINITY;
    for (size_t pixel = 0; pixel < gim_values_count(values); pixel++) {
        if (!gim_values_has(values, pixel))
            continue;
        bool is_sampled = pixel >= next_sampled;
        if (is_sampled)
            next_sampled = pixel + step;
        for (int i = 0; i < shown_components(values->type); i++) {
            double value = gim_values_at(values, pixel, i);
            if (!isfinite(value))
                continue;
            min = MIN(min, value);
            max = MAX(max, value);
            if (is_sampled)
                g_array_append_val(sample, value);
        }
    }
    legend->min = min <= max ? min : 0;
    legend->max = min <= max ? max : 0;
    g_array_sort(sample, compare_numbers);
    return sample;
}

static void leave_out_outliers(const GArray *sample, gim_legend *legend) {
    if (sample->len == 0)
        return;
    guint skipped = (guint)(OUTLIER_SHARE * sample->len);
    double low = g_array_index(sample, double, skipped);
    double high = g_array_index(sample, double, sample->len - 1 - skipped);
    if (low == high)
        return;
    /* A range keeps both its signs. */
    if (low - legend->min > OUTLIER_FACTOR * (high - low))
        legend->low = legend->min < 0 && low >= 0 ? -high : low;
    if (legend->max - high > OUTLIER_FACTOR * (high - low))
        legend->high = legend->max > 0 && high <= 0 ? -low : high;
}

static bool has_both_signs(const gim_legend *legend) {
    return legend->low < 0 && legend->high > 0;
}

static void choose_range(const gim_values *values, gim_legend *legend) {
    g_autoptr(GArray) sample = survey(values, legend);
    legend->low = legend->min;
    legend->high = legend->max;
    leave_out_outliers(sample, legend);
    if (legend->low == legend->high) {
        legend->low = MIN(legend->low, 0);
        legend->high = MAX(legend->high, 0);
    }
    if (legend->low == legend->high)
        legend->high = 1;
    /* A vector keeps its direction only if both signs have one scale. */
    if (legend->type.rows > 1 && has_both_signs(legend)) {
        legend->high = MAX(legend->high, -legend->low);
        legend->low = -legend->high;
    }
}

static uint32_t dim(uint32_t color, double brightness) {
    uint32_t level = (uint32_t)(CLAMP(brightness, 0, 1) * 255 + 0.5);
    uint32_t red = (color >> 16) * level / 255;
    uint32_t green = (color >> 8 & 255) * level / 255;
    uint32_t blue = (color & 255) * level / 255;
    return red << 16 | green << 8 | blue;
}

static uint32_t grey_of(const gim_legend *legend, double value) {
    return dim(WHITE, (value - legend->low) / (legend->high - legend->low));
}

static uint32_t scalar_color(const gim_legend *legend, double value) {
    if (legend->low >= 0)
        return grey_of(legend, value);
    if (value == 0)
        return 0;
    double share = value / legend->high;
    if (value < 0) {
        double dimmest = MIN(legend->high, 0);
        share = (value - dimmest) / (legend->low - dimmest);
    }
    double brightness = MIN_SIGNED_BRIGHTNESS + (1 - MIN_SIGNED_BRIGHTNESS) * MAX(share, 0);
    return dim(value < 0 ? NEGATIVE_COLOR : POSITIVE_COLOR, brightness);
}

static void fill_ramp(gim_legend *legend) {
    for (int i = 0; i < GIM_RAMP_COLORS; i++) {
        double share = i / (GIM_RAMP_COLORS - 1.0);
        double value = legend->low + share * (legend->high - legend->low);
        if (has_both_signs(legend))
            value = share < 0.5 ? legend->low * (1 - 2 * share) : legend->high * (2 * share - 1);
        legend->ramp[i] =
            legend->type.rows > 1 ? grey_of(legend, value) : scalar_color(legend, value);
    }
}

/* Counts the pixel in the legend if it is not finite. */
static uint32_t pixel_color(const gim_values *values, size_t pixel, gim_legend *legend) {
    double components[3] = {legend->low, legend->low, legend->low};
    bool is_infinite = false;
    for (int i = 0; i < shown_components(values->type); i++) {
        components[i] = gim_values_at(values, pixel, i);
        is_infinite |= isinf(components[i]) != 0;
        if (isnan(components[i])) {
            legend->nan_pixels++;
            return NAN_COLOR;
        }
    }
    if (is_infinite) {
        legend->infinite_pixels++;
        return INFINITY_COLOR;
    }
    if (values->type.rows == 1)
        return scalar_color(legend, components[0]);
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color = color << 8 | (grey_of(legend, components[i]) & 255);
    return color;
}

gim_image *gim_value_map(const gim_values *values, int pixel_size, gim_legend *legend) {
    *legend = (gim_legend){.type = values->type, .stripe_colors = {DARK_STRIPE, LIGHT_STRIPE}};
    choose_range(values, legend);
    fill_ramp(legend);
    gim_image *image = gim_image_new(values->width, values->height, 1, 4, false);
    uint8_t *rgba = image->data;
    size_t pixel = 0;
    for (int y = 0; y < values->height; y++) {
        for (int x = 0; x < values->width; x++) {
            uint32_t color = legend->stripe_colors[(x + y) * pixel_size / STRIPE_WIDTH % 2];
            if (gim_values_has(values, pixel))
                color = pixel_color(values, pixel, legend);
            else
                legend->unreached_pixels++;
            rgba[4 * pixel] = (uint8_t)(color >> 16);
            rgba[4 * pixel + 1] = (uint8_t)(color >> 8);
            rgba[4 * pixel + 2] = (uint8_t)color;
            rgba[4 * pixel + 3] = 255;
            pixel++;
        }
    }
    return image;
}
