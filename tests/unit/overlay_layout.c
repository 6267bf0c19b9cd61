/* The overlay's parts never overlap, whichever are on show and whatever the window's size. */
#include "unit.h"

#include "base/base.h"
#include "studio/overlay_layout.h"

enum { COMBINATIONS = 1 << GIM_OVERLAY_PART_COUNT, TWO_ROWS = 33 };

#define SIZE(across, down)                                                                         \
    { .width = (across), .height = (down) }

/* Before scaling: what the parts want with little in them, usually, and with very much. */
static const gim_extent CONTENTS[][GIM_OVERLAY_PART_COUNT] = {
    {SIZE(1, 1), SIZE(1, 1), SIZE(1, 1), SIZE(1, 1), SIZE(1, 1), SIZE(1, 1), SIZE(1, 1),
     SIZE(1, 1)},
    {[GIM_OVERLAY_BAR] = SIZE(300, 33),
     [GIM_OVERLAY_CONTROLS] = SIZE(300, 280),
     [GIM_OVERLAY_HELP] = SIZE(464, 600),
     [GIM_OVERLAY_MESSAGES] = SIZE(9000, 80),
     [GIM_OVERLAY_PIN] = SIZE(340, 300),
     [GIM_OVERLAY_LEGEND] = SIZE(282, 100),
     [GIM_OVERLAY_THUMBNAILS] = SIZE(213, 244),
     [GIM_OVERLAY_AXES] = SIZE(106, 106)},
    {[GIM_OVERLAY_BAR] = SIZE(440, 128),
     [GIM_OVERLAY_CONTROLS] = SIZE(440, 5000),
     [GIM_OVERLAY_HELP] = SIZE(464, 1200),
     [GIM_OVERLAY_MESSAGES] = SIZE(9000, 5000),
     [GIM_OVERLAY_PIN] = SIZE(720, 90000),
     [GIM_OVERLAY_LEGEND] = SIZE(282, 400),
     [GIM_OVERLAY_THUMBNAILS] = SIZE(640, 9000),
     [GIM_OVERLAY_AXES] = SIZE(106, 106)},
};
static const int WIDTHS[] = {1,   17,  200, 320, 479,  480,  481,  621,  622, 640,
                             800, 927, 928, 960, 1024, 1280, 1920, 2560, 3840};
static const int HEIGHTS[] = {1, 17, 60, 150, 269, 270, 271, 360, 540, 720, 1080, 2160};
static const float SCALES[] = {1, 1.25F, 2};

static bool overlap(gim_rect a, gim_rect b) {
    if (gim_rect_is_empty(a) || gim_rect_is_empty(b))
        return false;
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static bool is_in_window(gim_rect rect, gim_extent window) {
    return rect.x >= 0 && rect.y >= 0 && rect.x + rect.width <= window.width &&
           rect.y + rect.height <= window.height;
}

static gim_overlay_request make_request(gim_extent window, float scale, const gim_extent *contents,
                                        int combination) {
    gim_overlay_request request = {.window = window, .scale = scale};
    for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++)
        if (combination >> part & 1)
            request.wanted[part] =
                (gim_extent){.width = (int)((float)contents[part].width * scale),
                             .height = (int)((float)contents[part].height * scale)};
    return request;
}

/* NULL if there is none. */
static const char *find_fault(const gim_overlay_request *request, const gim_rect *places,
                              int part) {
    gim_rect place = places[part];
    gim_extent wanted = request->wanted[part];
    bool is_roomy = (float)request->window.width >= GIM_FULL_OVERLAY_WIDTH * request->scale &&
                    (float)request->window.height >= GIM_FULL_OVERLAY_HEIGHT * request->scale;
    if (place.width > wanted.width || place.height > wanted.height)
        return "is larger than it wanted";
    if (is_roomy && place.height < MIN(wanted.height, (int)(TWO_ROWS * request->scale)))
        return "is too low";
    bool is_picture = part == GIM_OVERLAY_THUMBNAILS || part == GIM_OVERLAY_AXES;
    int min_width = (int)((is_picture ? 60.0F : 300.0F) * request->scale);
    if (is_roomy && place.width < MIN(wanted.width, min_width))
        return "is too narrow";
    if (!gim_rect_is_empty(place) && !is_in_window(place, request->window))
        return "leaves the window";
    for (int other = 0; other < part; other++)
        if (overlap(place, places[other]))
            return "covers another";
    return NULL;
}

static void check_combinations(gim_extent window, float scale, const gim_extent *contents) {
    for (int combination = 0; combination < 2 * COMBINATIONS; combination++) {
        gim_overlay_request request = make_request(window, scale, contents, combination);
        request.pin_is_on_left = combination >= COMBINATIONS;
        gim_overlay_layout layout = gim_overlay_arrange(&request);
        for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++) {
            const char *fault = find_fault(&request, layout.places, part);
            if (fault)
                fail_msg("at %dx%d and scale %g, in combination %#x, part %d %s", window.width,
                         window.height, scale, combination, part, fault);
        }
    }
}

static void every_combination_has_separate_places(void **state) {
    for (int x = 0; x < GIM_COUNT(WIDTHS); x++)
        for (int y = 0; y < GIM_COUNT(HEIGHTS); y++)
            for (int s = 0; s < GIM_COUNT(SCALES); s++)
                for (int c = 0; c < GIM_COUNT(CONTENTS); c++)
                    check_combinations((gim_extent){.width = WIDTHS[x], .height = HEIGHTS[y]},
                                       SCALES[s], CONTENTS[c]);
}

static void every_size_has_places_for_all_the_parts(void **state) {
    for (int width = GIM_FULL_OVERLAY_WIDTH; width <= 3840; width++) {
        gim_extent window = {.width = width, .height = width * 9 / 16};
        for (int side = 0; side < 2; side++) {
            gim_overlay_request request =
                make_request(window, gim_overlay_scale(window, 1), CONTENTS[1], COMBINATIONS - 1);
            request.pin_is_on_left = side;
            gim_overlay_layout layout = gim_overlay_arrange(&request);
            for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++)
                assert_null(find_fault(&request, layout.places, part));
        }
    }
}

static void a_large_window_cuts_nothing_short(void **state) {
    gim_overlay_request request =
        make_request((gim_extent){.width = 3840, .height = 2160}, 2, CONTENTS[1], COMBINATIONS - 1);
    gim_overlay_layout layout = gim_overlay_arrange(&request);
    for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++)
        assert_int_equal(layout.places[part].height, request.wanted[part].height);
    gim_rect help = layout.places[GIM_OVERLAY_HELP];
    assert_int_equal(help.x + help.width / 2, 1920);
}

static void check_pointer(const gim_overlay_layout *layout, gim_extent window, int x, int y) {
    gim_rect place =
        gim_overlay_place_by_pointer(layout, x, y, (gim_extent){.width = 260, .height = 60});
    assert_true(is_in_window(place, window));
    assert_false(overlap(place, (gim_rect){x, y, 12, 16}));
    for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++)
        assert_false(overlap(place, layout->places[part]));
    if (window.width >= 1920)
        assert_true(place.width == 260 && place.height == 60);
}

static void the_pixel_readout_covers_neither_a_part_nor_the_pointer(void **state) {
    static const gim_extent WINDOWS[] = {SIZE(480, 270), SIZE(800, 450), SIZE(1280, 720),
                                         SIZE(1920, 1080)};
    enum { STEPS = 8 };
    for (int w = 0; w < GIM_COUNT(WINDOWS); w++) {
        gim_extent window = WINDOWS[w];
        for (int combination = 0; combination < COMBINATIONS; combination++) {
            gim_overlay_request request = make_request(window, 1, CONTENTS[1], combination);
            gim_overlay_layout layout = gim_overlay_arrange(&request);
            for (int i = 0; i < STEPS * STEPS; i++)
                check_pointer(&layout, window, i % STEPS * (window.width - 1) / (STEPS - 1),
                              i / STEPS * (window.height - 1) / (STEPS - 1));
        }
    }
}

static void the_pixel_readout_is_beside_the_pointer_where_there_is_room(void **state) {
    gim_overlay_request request = {.window = {.width = 1280, .height = 720}, .scale = 1};
    gim_overlay_layout layout = gim_overlay_arrange(&request);
    gim_rect place =
        gim_overlay_place_by_pointer(&layout, 100, 700, (gim_extent){.width = 260, .height = 60});
    assert_in_range(place.x, 101, 120);
    assert_in_range(place.y + place.height, 680, 699);
}

static void the_overlay_grows_with_the_desktop_or_a_very_large_window(void **state) {
    assert_true(gim_overlay_scale((gim_extent){1920, 1080}, 1) == 1);
    assert_true(gim_overlay_scale((gim_extent){2560, 1440}, 1) == 1.25F);
    assert_true(gim_overlay_scale((gim_extent){3840, 2160}, 1) == 2);
    assert_true(gim_overlay_scale((gim_extent){3840, 2160}, 2) == 2);
    assert_true(gim_overlay_scale((gim_extent){3840, 600}, 1) == 1);
    assert_true(gim_overlay_scale((gim_extent){960, 540}, 2) == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_has_separate_places),
        cmocka_unit_test(every_size_has_places_for_all_the_parts),
        cmocka_unit_test(a_large_window_cuts_nothing_short),
        cmocka_unit_test(the_pixel_readout_covers_neither_a_part_nor_the_pointer),
        cmocka_unit_test(the_pixel_readout_is_beside_the_pointer_where_there_is_room),
        cmocka_unit_test(the_overlay_grows_with_the_desktop_or_a_very_large_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
