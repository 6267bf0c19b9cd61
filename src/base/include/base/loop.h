/* Time that wraps. A loop is given in seconds, and 0 is none. */
#pragma once

#include "base/base.h"

#define GIM_MIN_LOOP_SECONDS 0.001

/* A time that only rounding error keeps from the loop's end is its start. */
static inline double gim_loop_wrap(double time, double loop) {
    if (loop <= 0)
        return time;
    double wrapped = time - loop * floor(time / loop);
    return wrapped < 0 || loop - wrapped < 1e-9 ? 0 : wrapped;
}

/* A film cannot join in the middle of a frame, so a loop is a whole number of them. */
static inline double gim_loop_frames(double loop, double fps) {
    return fmax(round(loop * fps), 1);
}

/* The frames to a second of the shader's time, such that they divide the loop evenly. */
static inline double gim_loop_rate(double loop, double fps) {
    if (loop <= 0)
        return fps;
    double frames = gim_loop_frames(loop, fps);
    return fabs(frames - loop * fps) < 1e-9 ? fps : frames / loop;
}
