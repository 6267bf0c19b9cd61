/* Everything outside the project that a frame depends on: clock, pointer, keys, camera and
 * parameters. The window and an events file drive the same state. */
#pragma once

#include "playback/camera.h"
#include "playback/events.h"

/* The rows of the keyboard's texture. */
enum { GIM_KEY_HELD, GIM_KEY_PRESSED, GIM_KEY_TOGGLED, GIM_KEY_RELEASED, GIM_KEY_ROWS };

typedef struct {
    int width, height;
    double fps;
    int start_frame;
    double start_time; /* NaN when the start was given as a frame */

    int frame; /* -1 before the first */
    double time, time_delta, frame_rate;
    double date[4];
    bool date_is_fixed; /* by an option; its seconds then advance with the time */

    double mouse[4];   /* iMouse */
    double pointer[2]; /* also while hovering, and outside the frame */
    unsigned buttons;
    bool just_pressed;
    uint8_t keys[GIM_KEY_ROWS][GIM_KEYS];

    gim_camera camera;
    double model[7];        /* position, Euler angles in degrees, scale */
    GHashTable *parameters; /* name to GArray of double */
    gim_script *script;
    guint next_event;
} gim_playback;

gim_playback *gim_playback_new(void);
void gim_playback_free(gim_playback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_playback, gim_playback_free)

/* The frame that --frame or --time names, and its time. */
int gim_playback_first_frame(const gim_playback *playback);
double gim_playback_first_time(const gim_playback *playback);

/* Ends the present frame and moves to `frame` at a fixed step, replaying the script on the way. */
void gim_playback_seek(gim_playback *playback, int frame);

/* The parts of that, for the window, whose input comes between frames. */
void gim_playback_begin_frame(gim_playback *playback, int frame);
void gim_playback_end_frame(gim_playback *playback);
void gim_playback_move_camera(gim_playback *playback, double seconds);
bool gim_playback_camera_is_moving(const gim_playback *playback);

/* An event at `cursor`, which is from the top left of a window of `size`, both in window units. */
gim_event gim_playback_pointer_event(const gim_playback *playback, gim_event_kind kind,
                                     const double cursor[2], const int size[2]);
void gim_playback_handle(gim_playback *playback, const gim_event *event);

/* The value that the host feeds to a uniform of this name. Returns the count, or 0. */
int gim_playback_uniform(const gim_playback *playback, const char *name, double values[16]);
/* Whether that value changes as time passes, with no input. */
bool gim_playback_uniform_is_animated(const gim_playback *playback, const char *name);
bool gim_playback_feeds(const char *name);
