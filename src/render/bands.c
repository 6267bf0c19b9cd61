#include "render/bands.h"

#include "base/base.h"

/* Drivers shade squares of up to this many pixels a side, so a band holds whole ones. */
enum { GRAIN = 4 };
/* A draw this many times larger than the timed one may reach work that the other did not. */
enum { MAX_EXTRAPOLATION = 16 };
/* Quick pixels may lie next to slow ones, so a band that was quick does not vouch for a large one.
 * These are the fewest bands for a draw that cannot be predicted, and the most that a prediction
 * alone calls for. Neither makes a band smaller than the third, in pixels. */
enum { FIRST_DRAW_BANDS = 32, MAX_PLANNED_BANDS = 256, SMALL_BAND = 1024 };
/* What that caution may add to a draw, in seconds, where each band has a price of its own. */
static const double MAX_OVERHEAD = 0.01;
/* Smaller bands gain nothing once a band takes no more than this many times its overhead. */
static const double MIN_WORK = 4;

double gim_draw_cost_predict(const gim_draw_cost *cost, double pixels) {
    if (pixels > MAX_EXTRAPOLATION * cost->pixels)
        return INFINITY;
    return cost->seconds * pixels / cost->pixels;
}

void gim_draw_cost_forget(gim_draw_cost *cost) {
    cost->seconds = 0;
    cost->pixels = 0;
}

static double area_of(const gim_bands *bands) {
    return (double)bands->width * bands->height;
}

gim_bands gim_bands_start(gim_draw_cost *cost, int width, int height, double band_seconds) {
    gim_bands bands = {
        .cost = cost, .width = width, .height = height, .band_seconds = band_seconds};
    double expected = gim_draw_cost_predict(cost, area_of(&bands));
    if (isinf(expected)) {
        bands.next_pixels = GRAIN * GRAIN;
        bands.max_share = 1.0 / FIRST_DRAW_BANDS;
    } else {
        double share = expected > band_seconds ? band_seconds / expected : 1;
        bands.next_pixels = share * area_of(&bands);
        bands.max_share = MAX(share, 1.0 / MAX_PLANNED_BANDS);
    }
    return bands;
}

/* A whole number of grains that is about `wanted`, or all the `room` if that is enough. */
static int fit(double wanted, int room) {
    if (wanted >= room)
        return room;
    int grains = MAX((int)wanted / GRAIN, 1);
    return MIN(grains * GRAIN, room);
}

bool gim_bands_next(const gim_bands *bands, gim_draw_band *band) {
    if (bands->y >= bands->height)
        return false;
    int rows_left = bands->height - bands->y;
    int strip_height = MIN(GRAIN, rows_left);
    *band = (gim_draw_band){.x = bands->x, .y = bands->y};
    /* If even the thinnest band across the draw is too slow, it is taken a piece at a time. */
    if (bands->x > 0 || bands->next_pixels < (double)strip_height * bands->width) {
        band->width = fit(bands->next_pixels / strip_height, bands->width - bands->x);
        band->height = strip_height;
    } else {
        band->width = bands->width;
        band->height = fit(bands->next_pixels / bands->width, rows_left);
    }
    double done = (double)bands->y * bands->width + (double)bands->x * strip_height;
    band->start = done / area_of(bands);
    band->end = (done + (double)band->width * band->height) / area_of(bands);
    return true;
}

void gim_bands_note(gim_bands *bands, const gim_draw_band *band, double seconds) {
    gim_draw_cost *cost = bands->cost;
    /* A clock may be too coarse to see a band. */
    seconds = MAX(seconds, 1e-6);
    /* A driver may make machine code at a program's first draw, which is no cost of the pixels. */
    bool is_first_ever = cost->overhead == 0;
    if (!is_first_ever || band->end == 1)
        bands->seconds += seconds;
    if (is_first_ever || seconds < cost->overhead)
        cost->overhead = seconds;

    double allowed_seconds = MAX(bands->band_seconds, MIN_WORK * cost->overhead);
    double fitting_pixels = (double)band->width * band->height * allowed_seconds / seconds;
    double max_share = MAX(bands->max_share, cost->overhead / MAX_OVERHEAD);
    bands->next_pixels = MIN(fitting_pixels, MAX(max_share * area_of(bands), SMALL_BAND));

    bands->x += band->width;
    if (bands->x == bands->width) {
        bands->x = 0;
        bands->y += band->height;
    }
    /* A draw that is left unfinished predicts nothing. */
    gim_draw_cost_forget(cost);
    if (bands->y < bands->height)
        return;
    cost->seconds = bands->seconds;
    cost->pixels = area_of(bands);
}
