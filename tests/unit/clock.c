/* The window's clock, with no window and no real time. */
#include "unit.h"

#include "studio/clock.h"

static const double CLOSE = 1e-9;

/* At 10 frames a second, with frame 0 drawn when `now` was 100. */
static gim_clock started_clock(void) {
    gim_clock clock = gim_clock_make(GIM_CLOCK_REAL_TIME, 10, 0, 0);
    gim_clock_tick(&clock, 100);
    return clock;
}

static void time_waits_for_the_first_frame(void **state) {
    gim_clock clock = gim_clock_make(GIM_CLOCK_REAL_TIME, 60, 408, 6.8);
    assert_near(gim_clock_time(&clock, 50), 6.8, 0);
    assert_false(gim_clock_was_moved(&clock));
    gim_tick first = gim_clock_tick(&clock, 100);
    assert_int_equal(first.frame, 408);
    assert_near(first.time, 6.8, 0);
    assert_near(first.time_delta, 1.0 / 60, 0);

    gim_tick second = gim_clock_tick(&clock, 100.25);
    assert_int_equal(second.frame, 409);
    assert_near(second.time, 7.05, CLOSE);
    assert_near(second.time_delta, 0.25, CLOSE);
}

static void pausing_keeps_the_frame_on_show_and_resuming_skips_nothing(void **state) {
    gim_clock clock = started_clock();
    gim_clock_tick(&clock, 101);
    gim_clock_pause(&clock, true, 101.5);
    assert_near(gim_clock_time(&clock, 200), 1, CLOSE);
    assert_false(gim_clock_was_moved(&clock));

    gim_clock_resume(&clock, 300);
    gim_tick tick = gim_clock_tick(&clock, 300.5);
    assert_near(tick.time, 1.5, CLOSE);
    assert_near(tick.time_delta, 1.0 / 60, 0);
}

static void a_still_picture_pauses_at_the_present(void **state) {
    gim_clock clock = started_clock();
    gim_clock_pause(&clock, false, 130);
    assert_near(gim_clock_time(&clock, 200), 30, CLOSE);
}

static void a_step_moves_on_once_by_the_speed(void **state) {
    gim_clock clock = started_clock();
    gim_clock_pause(&clock, true, 101);
    gim_clock_set_speed(&clock, 2, 102);
    gim_clock_step(&clock);
    gim_tick tick = gim_clock_tick(&clock, 103);
    assert_near(tick.time, 0.2, CLOSE);
    assert_near(tick.time_delta, 0.2, CLOSE);
    assert_false(clock.owes_step);
    assert_near(gim_clock_tick(&clock, 104).time, 0.2, CLOSE);
}

static void speed_affects_only_what_follows_and_is_bounded(void **state) {
    gim_clock clock = started_clock();
    gim_clock_set_speed(&clock, 4, 101);
    assert_near(gim_clock_time(&clock, 102), 5, CLOSE);
    gim_clock_set_speed(&clock, 1000, 102);
    assert_near(clock.speed, 64, 0);
    gim_clock_set_speed(&clock, -1, 102);
    assert_near(clock.speed, 1.0 / 64, 0);
}

static void a_loop_wraps_the_time_and_a_rewind_goes_to_zero(void **state) {
    gim_clock clock = gim_clock_make(GIM_CLOCK_REAL_TIME, 10, 10, 1);
    gim_clock_set_loop(&clock, 3, 99);
    gim_clock_tick(&clock, 100);
    gim_tick wrapped = gim_clock_tick(&clock, 102.25);
    assert_int_equal(wrapped.frame, 11);
    assert_near(wrapped.time, 0.25, CLOSE);
    assert_near(wrapped.time_delta, 2.25, CLOSE);
    gim_clock_pause(&clock, false, 105);

    gim_clock_rewind(&clock);
    gim_clock_step(&clock);
    gim_tick tick = gim_clock_tick(&clock, 110);
    assert_int_equal(tick.frame, 0);
    assert_near(tick.time, 0, 0);
}

static void a_video_has_even_steps_however_slow_the_frames(void **state) {
    gim_clock clock = started_clock();
    gim_clock_set_video(&clock, true, 101);
    assert_near(gim_clock_tick(&clock, 105).time, 1.1, CLOSE);
    assert_near(gim_clock_tick(&clock, 120).time, 1.2, CLOSE);
    gim_clock_set_video(&clock, false, 130);
    assert_near(gim_clock_time(&clock, 131), 2.2, CLOSE);
}

static void a_script_alone_moves_its_time(void **state) {
    gim_clock clock = gim_clock_make(GIM_CLOCK_SCRIPTED, 10, 0, 0);
    gim_clock_follow(&clock, 7, 0.7, 100);
    gim_clock_seek(&clock, 20, 101);
    gim_clock_set_video(&clock, true, 101);
    assert_int_equal(clock.mode, GIM_CLOCK_SCRIPTED);
    assert_near(gim_clock_time(&clock, 150), 0.7, 0);
}

static void ticks_carry_on_from_a_catch_up(void **state) {
    gim_clock clock = gim_clock_make(GIM_CLOCK_REAL_TIME, 10, 50, 5);
    gim_clock_follow(&clock, 50, 5, 100);
    gim_tick tick = gim_clock_tick(&clock, 100.1);
    assert_int_equal(tick.frame, 51);
    assert_near(tick.time, 5.1, CLOSE);
}

static void holding_moves_the_camera_and_the_time_but_not_the_frame(void **state) {
    gim_clock clock = started_clock();
    gim_clock_pause(&clock, true, 101);
    gim_clock_seek(&clock, 9, 102);
    assert_true(gim_clock_was_moved(&clock));
    gim_clock_start_camera(&clock, 103);
    gim_tick tick = gim_clock_hold(&clock, 103.02);
    assert_int_equal(tick.frame, 0);
    assert_near(tick.time, 9, 0);
    assert_near(tick.camera_seconds, 0.02, CLOSE);
    assert_false(gim_clock_was_moved(&clock));

    assert_near(gim_clock_hold(&clock, 110).camera_seconds, 0.1, 0);
    assert_int_equal(gim_clock_tick(&clock, 111).frame, 1);
}

static void the_rate_is_measured_and_leaves_out_a_pause(void **state) {
    gim_clock clock = started_clock();
    for (int frame = 1; frame <= 12; frame++)
        gim_clock_tick(&clock, 100 + frame / 20.0);
    assert_true(gim_clock_take_rate(&clock));
    assert_false(gim_clock_take_rate(&clock));
    assert_near(clock.rate, 20, CLOSE);

    gim_clock_interrupt(&clock);
    assert_near(gim_clock_tick(&clock, 200).frame_rate, 20, CLOSE);
    assert_false(gim_clock_take_rate(&clock));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_waits_for_the_first_frame),
        cmocka_unit_test(pausing_keeps_the_frame_on_show_and_resuming_skips_nothing),
        cmocka_unit_test(a_still_picture_pauses_at_the_present),
        cmocka_unit_test(a_step_moves_on_once_by_the_speed),
        cmocka_unit_test(speed_affects_only_what_follows_and_is_bounded),
        cmocka_unit_test(a_loop_wraps_the_time_and_a_rewind_goes_to_zero),
        cmocka_unit_test(a_video_has_even_steps_however_slow_the_frames),
        cmocka_unit_test(a_script_alone_moves_its_time),
        cmocka_unit_test(ticks_carry_on_from_a_catch_up),
        cmocka_unit_test(holding_moves_the_camera_and_the_time_but_not_the_frame),
        cmocka_unit_test(the_rate_is_measured_and_leaves_out_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
