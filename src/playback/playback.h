/* Everything outside the project that a frame depends on: clock, pointer, keys, camera and
 * parameters. Settings, live input and an events file all drive this one state, and none can fail
 * here, since their events have been checked. */
#pragma once

#include "gimbal/shader.h"
#include "playback/camera.h"
#include "playback/settings.h"

/* The keyboard, as the rows of its texture. Each byte is 0 or 255. */
typedef struct {
    uint8_t held[GIM_KEY_COUNT];
    uint8_t pressed[GIM_KEY_COUNT]; /* in this frame */
    uint8_t toggled[GIM_KEY_COUNT];
    uint8_t released[GIM_KEY_COUNT]; /* in this frame */
} gim_keyboard;

struct gim_playback {
    int width, height;
    double fps;
    int start_frame;
    double start_time;    /* NaN when the start was given as a frame */
    double loop;          /* seconds after which the time wraps; 0 for never */
    bool has_loop_option; /* the shader was opened with one, which beats any pragma */

    int frame; /* -1 before the first */
    double time, time_delta, frame_rate;
    bool has_fixed_step; /* this frame was reached by a step or a seek, not by a live clock */
    double date[4];      /* at time 0 */
    bool date_is_fixed;  /* by a setting, so that a live clock leaves it alone */

    double mouse[4];   /* iMouse */
    double pointer[2]; /* in the picture's pixels; also while hovering, and outside the frame */
    unsigned buttons;  /* a bit for each gim_button that is down */
    bool was_clicked;  /* in this frame */
    gim_keyboard keys;
    bool has_unseen_input; /* live input has come since the last frame, so its presses must last */

    gim_camera camera;
    gim_transform model;
    GHashTable *parameters;       /* name to GArray of double, which is never changed */
    GHashTable *start_parameters; /* likewise, as the settings left them */
    GPtrArray *presets;           /* gim_script: each that has been applied */
    gim_script *script;           /* or NULL */
    guint next_line;              /* of the script */
};

gim_playback *gim_playback_new(void);
void gim_playback_free(gim_playback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_playback, gim_playback_free)

/* apply.c */

/* Does what the event says and no more. An events file can be set only through settings. */
void gim_playback_apply(gim_playback *playback, const gim_event *event);
/* Applies settings over earlier ones. Those that place the camera replace its path and turntable,
 * and the camera's new setting becomes its home. */
void gim_playback_configure(gim_playback *playback, const gim_settings *settings);
/* Starts the camera and the model again from the camera that a shader states, in written order,
 * then from the camera's options among `settings`, which may be NULL. */
void gim_playback_reset_camera(gim_playback *playback, const gim_settings *stated,
                               const gim_settings *settings);

/* playback.c */

/* Live input, for the next frame to see. */
void gim_playback_send(gim_playback *playback, const gim_event *event);

void gim_playback_set_loop(gim_playback *playback, double seconds);
/* The frames to a second of the shader's time at the fixed step. It differs from `fps` only if a
 * loop is not a whole number of frames. */
double gim_playback_rate(const gim_playback *playback);

/* The frame that the settings name, and its time. */
int gim_playback_first_frame(const gim_playback *playback);
double gim_playback_first_time(const gim_playback *playback);

/* Moves to `frame` at a fixed step, replaying the script on the way. */
void gim_playback_seek(gim_playback *playback, int frame);
/* Goes back to before frame 0. A script's pointer, keys, camera and parameters start again. */
void gim_playback_rewind(gim_playback *playback);

/* Two parts of a seek, for a caller that sets the clock itself. The first ends the clicks and key
 * presses that a frame has seen. */
void gim_playback_end_frame(gim_playback *playback);
void gim_playback_move_camera(gim_playback *playback, double seconds);
bool gim_playback_camera_is_moving(const gim_playback *playback);

/* describe.c: the options that reproduce the present frame's inputs, or only its parameters. */
char *gim_playback_describe(const gim_playback *playback);
char *gim_playback_describe_parameters(const gim_playback *playback);
