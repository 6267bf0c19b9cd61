/* What the window draws and when, with no window and no real time. */
#include "unit.h"

#include "studio/pacing.h"

static const gim_changes NO_CHANGE = {.needs_frame = false};
static const gim_changes STEP = {.needs_frame = true};
static const gim_changes PAINT = {.was_painted = true};
static const gim_changes INPUT = {.has_new_input = true};
static const gim_changes REDRAW = {.needs_image = true};
static const gim_interaction PLAIN = {.may_be_coarse = true};
static const double CLOSE = 1e-9;

static void a_still_picture_is_drawn_only_after_a_change(void **state) {
    gim_motion still = {.is_animated = false};
    assert_int_equal(gim_pacing_choose(NO_CHANGE, still), GIM_DRAW_NOTHING);
    assert_int_equal(gim_pacing_choose(REDRAW, still), GIM_DRAW_IMAGE);
    assert_int_equal(gim_pacing_choose(INPUT, still), GIM_DRAW_FRAME);
}

static void an_animation_is_drawn_until_it_is_paused(void **state) {
    gim_motion motion = {.is_animated = true};
    assert_int_equal(gim_pacing_choose(NO_CHANGE, motion), GIM_DRAW_FRAME);
    motion.is_paused = true;
    assert_int_equal(gim_pacing_choose(NO_CHANGE, motion), GIM_DRAW_NOTHING);
    assert_int_equal(gim_pacing_choose(INPUT, motion), GIM_DRAW_FRAME);
}

static void only_a_step_or_painting_moves_a_paused_simulation(void **state) {
    gim_motion paused = {.is_paused = true, .is_animated = true, .has_state = true};
    assert_int_equal(gim_pacing_choose(INPUT, paused), GIM_DRAW_IMAGE);
    assert_int_equal(gim_pacing_choose(REDRAW, paused), GIM_DRAW_IMAGE);
    assert_int_equal(gim_pacing_choose(PAINT, paused), GIM_DRAW_FRAME);
    assert_int_equal(gim_pacing_choose(STEP, paused), GIM_DRAW_FRAME);
}

static void only_a_step_moves_a_paused_script(void **state) {
    gim_motion paused = {.is_paused = true, .is_scripted = true, .is_animated = true};
    assert_int_equal(gim_pacing_choose(INPUT, paused), GIM_DRAW_NOTHING);
    assert_int_equal(gim_pacing_choose(PAINT, paused), GIM_DRAW_NOTHING);
    assert_int_equal(gim_pacing_choose(STEP, paused), GIM_DRAW_FRAME);
}

static void the_display_sets_the_period_unless_the_user_has(void **state) {
    assert_near(gim_pacing_period(60, false, 144), 0.95 / 144, CLOSE);
    assert_near(gim_pacing_period(60, false, 0), 0.95 / 60, CLOSE);
    assert_near(gim_pacing_period(25, false, 144), 1.0 / 25, CLOSE);
    assert_near(gim_pacing_period(60, true, 144), 1.0 / 60, CLOSE);
}

static void work_waits_for_the_period_and_for_the_other_thread(void **state) {
    gim_pacing pacing = gim_pacing_make();
    gim_workload workload = {.has_drawing = true, .period = 0.1};
    assert_near(gim_pacing_wait(&pacing, workload, 0), 0, 0);
    gim_pacing_note_present(&pacing, 10, false);
    assert_near(gim_pacing_wait(&pacing, workload, 10.03), 0.07, CLOSE);
    assert_near(gim_pacing_wait(&pacing, workload, 10.2), 0, 0);

    workload.is_urgent = true;
    assert_near(gim_pacing_wait(&pacing, workload, 10.03), 0, 0);
    workload.is_held = true;
    assert_true(gim_pacing_wait(&pacing, workload, 10.2) > 0);
}

static void only_a_slow_frame_is_begun_before_the_last_is_shown(void **state) {
    gim_pacing pacing = gim_pacing_make();
    gim_workload workload = {.has_drawing = true, .unshown_frames = 1, .period = 0.1};
    gim_pacing_note_draw(&pacing, 1, 0.05);
    assert_true(isinf(gim_pacing_wait(&pacing, workload, 0)));
    gim_pacing_note_draw(&pacing, 1, 0.2);
    assert_near(gim_pacing_wait(&pacing, workload, 0), 0, 0);

    workload.unshown_frames = 2;
    assert_true(isinf(gim_pacing_wait(&pacing, workload, 0)));
    workload.is_urgent = true;
    assert_near(gim_pacing_wait(&pacing, workload, 0), 0, 0);
}

static void the_overlay_settles_and_then_the_window_sleeps(void **state) {
    gim_pacing pacing = gim_pacing_make();
    gim_workload idle = {.period = 0.1};
    gim_pacing_refresh_overlay(&pacing);
    for (int second = 0; second < 10; second++) {
        assert_near(gim_pacing_wait(&pacing, idle, second), 0, 0);
        gim_pacing_note_present(&pacing, second, true);
    }
    gim_pacing_note_present(&pacing, 10, false);
    assert_true(isinf(gim_pacing_wait(&pacing, idle, 11)));
}

/* Its Image pass took this long at full size, and the user moved something when `now` was 10. */
static gim_pacing dragged(double image_seconds) {
    gim_pacing pacing = gim_pacing_make();
    gim_pacing_note_draw(&pacing, 1, image_seconds);
    gim_pacing_note_movement(&pacing, 10);
    return pacing;
}

static void the_pixel_size_suits_the_cost_of_a_frame(void **state) {
    gim_pacing light = dragged(0.01);
    assert_int_equal(gim_pacing_pixel_size(&light, PLAIN, 10), 1);
    gim_pacing heavy = dragged(0.2);
    assert_int_equal(gim_pacing_pixel_size(&heavy, PLAIN, 10), 3);
    assert_int_equal(gim_pacing_pixel_size(&heavy, (gim_interaction){.is_steering = true}, 10), 1);
    gim_pacing_note_overhead(&heavy, 5);
    assert_int_equal(gim_pacing_pixel_size(&heavy, PLAIN, 10), 6);
    gim_pacing hopeless = dragged(1000);
    assert_int_equal(gim_pacing_pixel_size(&hopeless, PLAIN, 10), 16);
}

static void a_picture_stays_coarse_through_a_drag_and_then_sharpens(void **state) {
    gim_pacing pacing = dragged(0.2);
    gim_pacing_note_draw(&pacing, 3, 0.001);
    gim_pacing_note_present(&pacing, 10, false);
    assert_int_equal(gim_pacing_pixel_size(&pacing, PLAIN, 10.1), 3);
    gim_interaction held = {.may_be_coarse = true, .has_button_down = true};
    assert_int_equal(gim_pacing_pixel_size(&pacing, held, 60), 3);

    assert_true(gim_pacing_wait(&pacing, (gim_workload){.period = 0.01}, 10.1) < 0.2);
    assert_int_equal(gim_pacing_pixel_size(&pacing, PLAIN, 10.3), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_picture_is_drawn_only_after_a_change),
        cmocka_unit_test(an_animation_is_drawn_until_it_is_paused),
        cmocka_unit_test(only_a_step_or_painting_moves_a_paused_simulation),
        cmocka_unit_test(only_a_step_moves_a_paused_script),
        cmocka_unit_test(the_display_sets_the_period_unless_the_user_has),
        cmocka_unit_test(work_waits_for_the_period_and_for_the_other_thread),
        cmocka_unit_test(only_a_slow_frame_is_begun_before_the_last_is_shown),
        cmocka_unit_test(the_overlay_settles_and_then_the_window_sleeps),
        cmocka_unit_test(the_pixel_size_suits_the_cost_of_a_frame),
        cmocka_unit_test(a_picture_stays_coarse_through_a_drag_and_then_sharpens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
