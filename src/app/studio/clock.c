#include "studio/clock.h"

#include "base/loop.h"

/* Shadertoy gives these when it has nothing to measure. */
static const double DEFAULT_RATE = 60;
static const double DEFAULT_TIME_DELTA = 1.0 / 60;

static const double MAX_SPEED = 64;
static const double RATE_PERIOD = 0.5;
/* So that one slow frame does not throw a flying camera far. */
static const double MAX_CAMERA_SECONDS = 0.1;

gim_clock gim_clock_make(gim_clock_mode mode, double fps, int first_frame, double first_time) {
    return (gim_clock){.mode = mode,
                       .fps = fps,
                       .speed = 1,
                       .rate = DEFAULT_RATE,
                       .last = {.frame = -1, .time = first_time},
                       .next_frame = first_frame,
                       .time = first_time,
                       .has_jumped = true,
                       .last_frame_at = -INFINITY};
}

void gim_clock_start_at(gim_clock *clock, int first_frame, double first_time) {
    clock->next_frame = first_frame;
    clock->time = first_time;
    clock->last.time = first_time;
}

/* It may be past the end of the loop. */
static double unwrapped_time(const gim_clock *clock, double now) {
    if (clock->is_paused || clock->mode != GIM_CLOCK_REAL_TIME || !clock->has_started)
        return clock->time;
    return clock->time + (now - clock->time_set_at) * clock->speed;
}

double gim_clock_time(const gim_clock *clock, double now) {
    return gim_loop_wrap(unwrapped_time(clock, now), clock->loop);
}

bool gim_clock_was_moved(const gim_clock *clock) {
    return clock->time != clock->last.time;
}

double gim_clock_step_seconds(const gim_clock *clock) {
    double speed = clock->mode == GIM_CLOCK_SCRIPTED ? 1 : clock->speed;
    return 1 / gim_loop_rate(clock->loop, clock->fps / speed);
}

void gim_clock_seek(gim_clock *clock, double time, double now) {
    if (clock->mode != GIM_CLOCK_SCRIPTED)
        clock->time = gim_loop_wrap(time, clock->loop);
    clock->time_set_at = now;
    clock->has_jumped = true;
}

/* Call before changing how the time runs, so that the change affects only what is to come. */
static void settle_time(gim_clock *clock, double now) {
    gim_clock_seek(clock, gim_clock_time(clock, now), now);
}

void gim_clock_pause(gim_clock *clock, bool keeps_frame, double now) {
    if (clock->is_paused)
        return;
    if (keeps_frame && clock->has_started)
        gim_clock_seek(clock, clock->last.time, now);
    else
        settle_time(clock, now);
    clock->is_paused = true;
}

void gim_clock_resume(gim_clock *clock, double now) {
    settle_time(clock, now);
    clock->is_paused = false;
}

void gim_clock_step(gim_clock *clock) {
    clock->owes_step = true;
}

void gim_clock_set_speed(gim_clock *clock, double speed, double now) {
    settle_time(clock, now);
    clock->speed = CLAMP(speed, 1 / MAX_SPEED, MAX_SPEED);
}

void gim_clock_set_loop(gim_clock *clock, double seconds, double now) {
    if (seconds == clock->loop)
        return;
    double time = gim_clock_time(clock, now);
    clock->loop = seconds;
    gim_clock_seek(clock, time, now);
}

void gim_clock_set_video(gim_clock *clock, bool is_video, double now) {
    gim_clock_mode mode = is_video ? GIM_CLOCK_VIDEO : GIM_CLOCK_REAL_TIME;
    if (clock->mode == GIM_CLOCK_SCRIPTED || clock->mode == mode)
        return;
    settle_time(clock, now);
    clock->mode = mode;
}

void gim_clock_rewind(gim_clock *clock) {
    clock->time = 0;
    clock->next_frame = 0;
    clock->has_started = false;
    clock->has_jumped = true;
}

void gim_clock_interrupt(gim_clock *clock) {
    clock->has_jumped = true;
}

void gim_clock_start_camera(gim_clock *clock, double now) {
    clock->camera_moved_at = now;
}

static double take_camera_seconds(gim_clock *clock, double now) {
    double seconds = clock->mode == GIM_CLOCK_VIDEO ? 1 / clock->fps : now - clock->camera_moved_at;
    clock->camera_moved_at = now;
    return MIN(seconds, MAX_CAMERA_SECONDS);
}

static void measure_rate(gim_clock *clock, double now) {
    bool was_idle = clock->has_jumped && now - clock->last_frame_at > RATE_PERIOD;
    clock->last_frame_at = now;
    if (was_idle) {
        clock->count_started_at = now;
        clock->frames_counted = 0;
        return;
    }
    clock->frames_counted++;
    double seconds = now - clock->count_started_at;
    if (seconds <= RATE_PERIOD)
        return;
    clock->rate = clock->frames_counted / seconds;
    clock->has_new_rate = true;
    clock->count_started_at = now;
    clock->frames_counted = 0;
}

static void enter_frame(gim_clock *clock, const gim_tick *tick, double now) {
    measure_rate(clock, now);
    clock->played = clock->is_paused && !clock->owes_step ? 0 : gim_clock_step_seconds(clock);
    clock->last = *tick;
    clock->next_frame = (tick->frame + 1) % GIM_MAX_FRAME;
    clock->time = tick->time;
    clock->time_set_at = now;
    clock->has_started = true;
    clock->has_jumped = false;
    clock->owes_step = false;
}

gim_tick gim_clock_tick(gim_clock *clock, double now) {
    gim_tick tick = {.frame = clock->next_frame,
                     .time = unwrapped_time(clock, now),
                     .time_delta = DEFAULT_TIME_DELTA,
                     .frame_rate = clock->rate};
    tick.camera_seconds = take_camera_seconds(clock, now);

    bool is_filming = clock->mode == GIM_CLOCK_VIDEO && !clock->is_paused;
    bool moves_by_step = clock->has_started && (clock->owes_step || is_filming);
    if (moves_by_step)
        tick.time += gim_clock_step_seconds(clock);
    if (moves_by_step || (!clock->has_jumped && !clock->is_paused))
        tick.time_delta = tick.time - clock->last.time;
    tick.time = gim_loop_wrap(tick.time, clock->loop);
    enter_frame(clock, &tick, now);
    return tick;
}

gim_tick gim_clock_hold(gim_clock *clock, double now) {
    clock->last.time = clock->time;
    clock->last.camera_seconds = take_camera_seconds(clock, now);
    return clock->last;
}

void gim_clock_follow(gim_clock *clock, int frame, double time, double now) {
    gim_tick tick = {
        .frame = frame, .time = time, .time_delta = 1 / clock->fps, .frame_rate = clock->fps};
    enter_frame(clock, &tick, now);
}

bool gim_clock_take_rate(gim_clock *clock) {
    bool is_new = clock->has_new_rate;
    clock->has_new_rate = false;
    return is_new;
}
