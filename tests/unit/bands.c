/* Sizing bands from measured time, on devices that are only simulated. */
#include "unit.h"

#include "base/base.h"
#include "render/bands.h"

typedef struct {
    int width, height;
    double overhead;      /* seconds, for each band */
    double frame_seconds; /* for all the slow rows */
    int first_slow_row;
    double compile_seconds; /* added to the first band ever */
} device;

typedef struct {
    int bands;
    double longest, total;
} outcome;

/* Also checks that each pixel is drawn once, and that the shares join up. */
static outcome draw(device *d, gim_draw_cost *cost) {
    g_autofree uint8_t *drawn = g_new0(uint8_t, (size_t)d->width * d->height);
    double pixel_seconds = d->frame_seconds / d->width / (d->height - d->first_slow_row);
    outcome result = {.bands = 0};
    double share = 0;
    gim_bands bands = gim_bands_start(cost, d->width, d->height, GIM_BAND_SECONDS);
    gim_draw_band band;
    while (gim_bands_next(&bands, &band)) {
        assert_true(band.start == share && band.end > share);
        assert_true(band.x % 2 == 0 && band.y % 2 == 0);
        assert_true(band.x + band.width <= d->width && band.y + band.height <= d->height);
        share = band.end;
        double seconds = d->overhead;
        for (int y = band.y; y < band.y + band.height; y++) {
            for (int x = band.x; x < band.x + band.width; x++)
                drawn[y * d->width + x]++;
            seconds += y >= d->first_slow_row ? band.width * pixel_seconds : 0;
        }
        gim_bands_note(&bands, &band, seconds + d->compile_seconds);
        d->compile_seconds = 0;
        result.bands++;
        result.longest = MAX(result.longest, seconds);
        result.total += seconds;
    }
    assert_true(share == 1);
    for (int i = 0; i < d->width * d->height; i++)
        assert_int_equal(drawn[i], 1);
    return result;
}

static void a_quick_draw_is_whole_once_it_has_been_timed(void **state) {
    device d = {.width = 1280,
                .height = 720,
                .overhead = 1e-4,
                .frame_seconds = 0.005,
                .compile_seconds = 2};
    gim_draw_cost cost = {.pixels = 0};
    assert_true(draw(&d, &cost).bands < 50);
    assert_int_equal(draw(&d, &cost).bands, 1);
}

static void no_band_of_a_slow_draw_is_long(void **state) {
    for (int seconds = 1; seconds <= 1000; seconds *= 10) {
        device d = {.width = 1280, .height = 720, .overhead = 1e-4, .frame_seconds = seconds};
        gim_draw_cost cost = {.pixels = 0};
        for (int frame = 0; frame < 2; frame++) {
            outcome result = draw(&d, &cost);
            assert_true(result.longest < 1.5 * GIM_BAND_SECONDS);
            assert_true(result.total < 1.01 * seconds);
        }
    }
}

static void quick_rows_do_not_vouch_for_slow_ones(void **state) {
    device d = {
        .width = 1280, .height = 720, .overhead = 1e-4, .frame_seconds = 10, .first_slow_row = 333};
    gim_draw_cost cost = {.pixels = 0};
    assert_true(draw(&d, &cost).longest < 0.6);
    assert_true(draw(&d, &cost).longest < 0.25);
}

static void a_small_draw_does_not_vouch_for_a_large_one(void **state) {
    gim_draw_cost cost = {.pixels = 0};
    draw(&(device){.width = 32, .height = 32, .overhead = 1e-5}, &cost);
    device d = {.width = 1280, .height = 720, .overhead = 1e-5, .frame_seconds = 10};
    assert_true(draw(&d, &cost).longest < 1.5 * GIM_BAND_SECONDS);
}

static void bands_are_few_where_each_has_a_high_price(void **state) {
    device d = {.width = 1280, .height = 720, .overhead = 0.5, .frame_seconds = 0.01};
    gim_draw_cost cost = {.pixels = 0};
    assert_true(draw(&d, &cost).bands < 15);
}

static void any_size_is_covered(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        device d = {.width = g_rand_int_range(random, 1, 200),
                    .height = g_rand_int_range(random, 1, 200),
                    .overhead = 1e-5,
                    .frame_seconds = pow(10, g_rand_double_range(random, -4, 3))};
        gim_draw_cost cost = {.pixels = 0};
        draw(&d, &cost);
        draw(&d, &cost);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_draw_is_whole_once_it_has_been_timed),
        cmocka_unit_test(no_band_of_a_slow_draw_is_long),
        cmocka_unit_test(quick_rows_do_not_vouch_for_slow_ones),
        cmocka_unit_test(a_small_draw_does_not_vouch_for_a_large_one),
        cmocka_unit_test(bands_are_few_where_each_has_a_high_price),
        cmocka_unit_test(any_size_is_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
