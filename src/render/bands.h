/* Splits a draw into bands that each take a short time. A GPU that spends seconds on one draw is
 * reset, and nothing else can happen during one. It reads no clock, and needs no context. */
#pragma once

#include <stdbool.h>

/* What one band should take. The most impatient drivers reset the GPU after 0.64 seconds. */
#define GIM_BAND_SECONDS 0.1

/* What is known of a program's speed. Zero is nothing. */
typedef struct {
    double seconds, pixels; /* of the last draw that was timed to its end */
    double overhead;        /* the seconds of the quickest band so far */
} gim_draw_cost;

/* The seconds that the draw should take, or infinity if nothing like it has been timed. */
double gim_draw_cost_predict(const gim_draw_cost *cost, double pixels);

/* The next draw is not to be predicted from the last. */
void gim_draw_cost_forget(gim_draw_cost *cost);

/* In pixels from the draw's bottom left. */
typedef struct {
    int x, y, width, height;
    double start, end; /* the share of the draw that is done before it, and after it */
} gim_draw_band;

/* One draw in progress. The fields are private. */
typedef struct {
    gim_draw_cost *cost;
    int width, height;
    int x, y; /* where the next band starts */
    double band_seconds, next_pixels, max_share;
    double seconds; /* so far */
} gim_bands;

/* Borrows the cost, and keeps it up to date. `band_seconds` is what each should take. */
gim_bands gim_bands_start(gim_draw_cost *cost, int width, int height, double band_seconds);
/* False once the bands have covered the draw. */
bool gim_bands_next(const gim_bands *bands, gim_draw_band *band);
/* Says what the band from gim_bands_next took, and moves on. */
void gim_bands_note(gim_bands *bands, const gim_draw_band *band, double seconds);
