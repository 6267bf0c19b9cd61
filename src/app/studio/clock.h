/* The window's time: running, paused, stepped, scrubbed and looped.
 *
 * It reads no real clock. Every `now` is in seconds, from any origin, and never goes back. */
#pragma once

#include "gimbal/live.h"

typedef enum {
    GIM_CLOCK_REAL_TIME, /* the time follows `now` */
    GIM_CLOCK_VIDEO,     /* each frame moves it on by a step */
    /* Events are being replayed or recorded. They count time in frames, so the shader steps itself
     * and gim_clock_follow is told where it is. */
    GIM_CLOCK_SCRIPTED,
} gim_clock_mode;

/* Others may read the fields down to `rate`. */
typedef struct {
    gim_clock_mode mode;
    double fps, speed;
    double loop; /* seconds after which the time wraps; 0 for never */
    bool is_paused;
    bool has_started; /* there has been a frame since the start or the last rewind */
    bool owes_step;
    double played; /* the step that the last frame lasts in a video; 0 if the time stood still */
    double rate;   /* frames a second, as last measured */

    gim_tick last;
    int next_frame;
    double time, time_set_at; /* the shader's time, and the `now` at which it was that */
    bool has_jumped;          /* the next frame does not follow from the last */
    double camera_moved_at;

    double last_frame_at, count_started_at;
    int frames_counted;
    bool has_new_rate;
} gim_clock;

/* The time stands at `first_time` until the first frame. */
gim_clock gim_clock_make(gim_clock_mode mode, double fps, int first_frame, double first_time);

/* Before the first frame: makes that another. */
void gim_clock_start_at(gim_clock *clock, int first_frame, double first_time);

double gim_clock_time(const gim_clock *clock, double now);
/* Whether the time stands somewhere other than at the last frame's. */
bool gim_clock_was_moved(const gim_clock *clock);
/* The time from one frame of a video to the next: speed / fps, or as near to that as divides the
 * loop evenly. */
double gim_clock_step_seconds(const gim_clock *clock);

/* With `keeps_frame` the time goes back to the last frame's, so that what is on show stays. */
void gim_clock_pause(gim_clock *clock, bool keeps_frame, double now);
void gim_clock_resume(gim_clock *clock, double now);
/* Has the next frame of a paused clock move the time on by a step. */
void gim_clock_step(gim_clock *clock);
void gim_clock_set_speed(gim_clock *clock, double speed, double now);
void gim_clock_set_loop(gim_clock *clock, double seconds, double now);
/* These two leave a scripted clock as it is. */
void gim_clock_seek(gim_clock *clock, double time, double now);
void gim_clock_set_video(gim_clock *clock, bool is_video, double now);
void gim_clock_rewind(gim_clock *clock);
/* Frames stopped for some other reason, so the gap is not to count as a frame's length. */
void gim_clock_interrupt(gim_clock *clock);
/* The camera was at rest until now. */
void gim_clock_start_camera(gim_clock *clock, double now);

/* The next frame. The date is left to the caller. */
gim_tick gim_clock_tick(gim_clock *clock, double now);
/* The last frame again, but with the present time and the camera's progress since. */
gim_tick gim_clock_hold(gim_clock *clock, double now);
/* In place of a tick: the shader has stepped itself to this frame. */
void gim_clock_follow(gim_clock *clock, int frame, double time, double now);

/* True once for each new measurement of `rate`. */
bool gim_clock_take_rate(gim_clock *clock);
