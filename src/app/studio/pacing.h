/* What to draw, when to draw and present it, and how coarsely.
 *
 * It reads no clock and touches no window. Every `now` is in seconds, from any origin. */
#pragma once

#include <stdbool.h>

typedef enum {
    GIM_DRAW_NOTHING,
    GIM_DRAW_IMAGE, /* the present frame's Image pass again, which leaves feedback as it is */
    GIM_DRAW_FRAME, /* the next frame */
} gim_drawing;

/* What has happened since the last draw. */
typedef struct {
    bool needs_frame;   /* a step or a rewind, or a pass has no picture */
    bool was_painted;   /* the pointer was pressed, dragged or released on the picture */
    bool has_new_input; /* something else that the shader may read is different */
    bool needs_image;   /* the Image pass is wanted in another form, or is another program */
} gim_changes;

typedef struct {
    bool is_paused;
    bool is_scripted; /* events are being replayed or recorded */
    bool is_animated; /* frames are wanted even with no input */
    bool has_state;   /* a frame depends on those before it */
} gim_motion;

gim_drawing gim_pacing_choose(gim_changes changes, gim_motion motion);

/* The seconds between presents. `refresh_rate` is the display's, or 0 if that is not known. */
double gim_pacing_period(double fps, bool has_fixed_step, int refresh_rate);

/* Others may read `pixel_size`. */
typedef struct {
    int pixel_size; /* of the last draw */
    int presents_owed;
    double presented_at, moved_at;
    double image_seconds; /* that the Image pass would take at full size */
    double other_seconds; /* that the rest of a frame takes */
} gim_pacing;

/* One present is owed. */
gim_pacing gim_pacing_make(void);

/* The overlay has changed. It takes a few presents to settle. */
void gim_pacing_refresh_overlay(gim_pacing *pacing);
/* The user has dragged or turned the wheel. */
void gim_pacing_note_movement(gim_pacing *pacing, double now);

typedef struct {
    bool may_be_coarse;
    bool is_steering;     /* a control is held, or the camera is moving by itself */
    bool has_button_down; /* on the picture */
} gim_interaction;

/* The side of the squares in which to shade the Image pass, so that interaction stays smooth. */
int gim_pacing_pixel_size(const gim_pacing *pacing, gim_interaction interaction, double now);

typedef struct {
    bool has_drawing;
    bool is_urgent;     /* it is not to wait for the period */
    bool is_held;       /* another thread is timing its draws */
    int unshown_frames; /* presented, but not yet shown by the display; an event comes when they are
                         */
    double period;
} gim_workload;

/* 0 if it is time to draw and present. Otherwise the seconds after which to ask again, which are
 * infinite if only an event can bring more work. */
double gim_pacing_wait(const gim_pacing *pacing, gim_workload workload, double now);

/* `image_seconds` is 0 if the Image pass did not need drawing. */
void gim_pacing_note_draw(gim_pacing *pacing, int pixel_size, double image_seconds);
/* What a frame took, from start to finish, apart from the Image pass. */
void gim_pacing_note_overhead(gim_pacing *pacing, double seconds);
/* `started_at` is when the drawing for it began. A control that is held needs another. */
void gim_pacing_note_present(gim_pacing *pacing, double started_at, bool is_control_held);
