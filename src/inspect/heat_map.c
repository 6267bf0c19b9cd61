#include "inspect/heat_map.h"

#include <stb_easy_font.h>

/* From black through purple and orange to pale yellow, brighter all the way. */
static void heat(double level, uint8_t rgba[4]) {
    static const double STOPS[][3] = {
        {0, 0, 8}, {80, 20, 125}, {190, 55, 90}, {248, 140, 20}, {252, 252, 190}};
    double position = level * (GIM_COUNT(STOPS) - 1);
    int stop = MIN((int)position, GIM_COUNT(STOPS) - 2);
    for (int c = 0; c < 3; c++)
        rgba[c] = (uint8_t)lround(STOPS[stop][c] +
                                  (position - stop) * (STOPS[stop + 1][c] - STOPS[stop][c]));
    rgba[3] = 255;
}

/* `box` is left, top, right and bottom from `origin`, in units of `scale` pixels. */
static void fill(gim_image *image, const int origin[2], int scale, const int box[4],
                 const uint8_t rgba[4]) {
    for (int y = origin[1] - box[3] * scale; y < origin[1] - box[1] * scale; y++)
        for (int x = origin[0] + box[0] * scale; x < origin[0] + box[2] * scale; x++)
            if (x >= 0 && x < image->width && y >= 0 && y < image->height)
                memcpy((uint8_t *)gim_image_row(image, y) + (size_t)4 * x, rgba, 4);
}

static void draw_legend(gim_image *image, uint32_t max_count) {
    enum { WIDTH = 128, HEIGHT = 24, MARGIN = 4 };
    int scale = 1 + image->width / 700, origin[2] = {MARGIN * scale, (HEIGHT + MARGIN) * scale};
    fill(image, origin, scale, (int[]){0, 0, WIDTH + 2 * MARGIN, HEIGHT},
         (uint8_t[]){32, 32, 36, 255});
    for (int x = 0; x < WIDTH; x++) {
        uint8_t color[4];
        heat(x / (WIDTH - 1.0), color);
        fill(image, origin, scale, (int[]){MARGIN + x, MARGIN, MARGIN + x + 1, 11}, color);
    }
    char high[16], caption[] = "0      loop turns";
    g_snprintf(high, sizeof high, "%u", max_count);
    struct {
        float x, y, z;
        uint32_t color;
    } quads[400][4];
    int count = stb_easy_font_print(MARGIN, 14, caption, NULL, quads, sizeof quads);
    count += stb_easy_font_print((float)(MARGIN + WIDTH - stb_easy_font_width(high)), 14, high,
                                 NULL, quads + count, (int)(sizeof quads - count * sizeof *quads));
    for (int i = 0; i < count; i++)
        fill(
            image, origin, scale,
            (int[]){(int)quads[i][0].x, (int)quads[i][0].y, (int)quads[i][2].x, (int)quads[i][2].y},
            (uint8_t[]){255, 255, 255, 255});
}

gim_image *gim_heat_map(const uint32_t *counts, int width, int height) {
    size_t count = (size_t)width * height;
    uint32_t max_count = 0;
    for (size_t i = 0; i < count; i++)
        max_count = MAX(max_count, counts[i]);
    gim_image *image = gim_image_new(width, height, 1, 4, false);
    for (size_t i = 0; i < count; i++)
        heat((double)counts[i] / MAX(max_count, 1), (uint8_t *)image->data + 4 * i);
    draw_legend(image, max_count);
    return image;
}
