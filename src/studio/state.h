/* What the parts of the studio share. Private to this folder. */
#pragma once

#include <stdatomic.h>

#include "export/encoder.h"
#include "render/glfw_surface.h"
#include "studio/reloader.h"
#include "studio/speaker.h"
#include "studio/studio.h"

typedef struct {
    bool paused;
    double speed;
    double loop;          /* seconds after which to rewind; 0 for never */
    double time, stamped; /* the shader's time when gim_now() was `stamped` */
    bool interrupted;     /* the next frame does not follow from the last */
    int frames_counted;
    double count_start, rate;
} gim_clock;

typedef struct {
    bool shows_pixel, marks_nan, shows_cost, shows_gizmo, shows_thumbnails;
    int pass;                 /* the index of the one on show, or -1 for the Image pass */
    const gim_stage *subject; /* that what follows is about */
    gim_build printer, counter;
    gim_texture heat;
    json_t *pixel;    /* what is under the pointer, or NULL */
    json_t *findings; /* of gim_probe_non_finite, or NULL */
    double next_scan;
} gim_inspector;

typedef struct {
    gim_encoder *encoder; /* NULL when not recording */
    char *path;
    int width, height, frames;
} gim_recording;

/* The overlay takes a few frames to settle after a change. */
enum { GIM_SETTLING_PRESENTS = 3 };

struct gim_studio {
    gim_studio_desc desc;
    GLFWwindow *window;
    gim_gpu *screen, *gpus[2];
    gim_reloader *reloader;
    gim_speaker *speaker;
    atomic_bool quitting;

    gim_scene *scene; /* NULL until a save is good */
    gim_build counters[GIM_MAX_PASSES];
    char *path;
    gim_settings *camera_statement;
    gim_error error; /* on show, unless GIM_OK */
    gim_playback *playback;
    gim_clock clock;
    GString *recorded_events;
    char *start_options; /* that a replay of those needs */

    bool needs_frame; /* input has changed, so a frame is drawn even when paused */
    bool needs_image; /* the last frame's picture must be drawn again */
    bool steps;       /* the next frame moves the time on even when paused */
    int presents_owed;
    int frames_drawn, coarseness;
    double last_frame, last_handled; /* when a frame was drawn, and the user last moved something */
    double last_presented, save_noticed;
    double camera_started; /* when it last began to move by itself */
    double full_image_seconds, other_seconds;

    bool shows_overlay, shows_help, shows_controls, is_hovered;
    bool reads_keyboard, has_speaker, paused_by_error;
    int held_as[GLFW_MOUSE_BUTTON_MIDDLE + 1]; /* each button's own code plus 1, while held */
    double cursor[2];                          /* in window units */
    int windowed[4];                           /* place and size, while full screen */
    float scale;
    double scrub_range;
    int clicked_key; /* that a button stood for in this frame */
    GArray *controls;
    GPtrArray *messages; /* shown until `messages_until` */
    double messages_until;
    gim_inspector inspector;
    gim_recording recording;
};

/* messages.c */
/* Takes `details`, an object. */
void gim_studio_report(gim_studio *studio, const char *event, json_t *details);
/* Reports {"message"}, and shows it for a moment. */
void gim_studio_tell(gim_studio *studio, const char *event, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gim_studio_show_error(gim_studio *studio, const gim_error *error);

/* editions.c: takes a new edition if there is one. Fails only if the options do not suit the first.
 */
bool gim_studio_take_edition(gim_studio *studio, json_t **report, gim_error *err);
/* Releases what the studio holds in the scene's context. */
void gim_studio_leave_scene(gim_studio *studio);

/* clock.c */
/* Whether events are being replayed or recorded, which count time in frames. */
bool gim_clock_is_scripted(const gim_studio *studio);
/* Whether each frame moves the time on by the same amount, whatever the wall clock does. */
bool gim_clock_is_stepped(const gim_studio *studio);
double gim_clock_time(const gim_studio *studio);
/* Moves the playback on to the next frame. */
void gim_clock_tick(gim_studio *studio);
void gim_clock_set(gim_studio *studio, bool paused, double speed);
void gim_clock_seek(gim_studio *studio, double time);
void gim_clock_rewind(gim_studio *studio);

/* input.c */
void gim_input_attach(gim_studio *studio);
void gim_input_follow_size(gim_studio *studio);
/* Input for the playback, recorded if events are. */
void gim_studio_send(gim_studio *studio, gim_event event);

/* actions.c */
typedef struct {
    int key;
    const char *key_name, *help; /* NULL for one that the row before describes */
    void (*act)(gim_studio *studio, int argument);
    int argument;
} gim_action;
/* Ended by a key of 0. */
extern const gim_action GIM_ACTIONS[];
/* Does what the key does, and says whether it does anything. */
bool gim_studio_act(gim_studio *studio, int key);

/* capture.c */
void gim_capture_screenshot(gim_studio *studio);
void gim_capture_toggle_recording(gim_studio *studio);
void gim_capture_frame(gim_studio *studio);

/* inspector.c; both need the scene's context. */
void gim_inspector_update(gim_studio *studio, bool is_new_frame);
void gim_inspector_reset(gim_inspector *inspector);
gim_stage *gim_inspector_stage(const gim_studio *studio);

/* present.c: the picture, then the overlay, then the swap. */
void gim_present(gim_studio *studio);

/* overlay.c, controls.c and readouts.c */
void gim_overlay_follow_scale(gim_studio *studio);
void gim_overlay_draw(gim_studio *studio);
GArray *gim_controls_find(const gim_scene *scene);
void gim_controls_draw(gim_studio *studio);
void gim_readouts_draw(gim_studio *studio, float width, float height);
void gim_readouts_draw_camera(const gim_studio *studio);

enum {
    GIM_INK = 0xF0F0F0,
    GIM_DIM_INK = 0xA8B0BC,
    GIM_ACCENT_INK = 0xFFD166,
    GIM_PANEL = 0x14161C
};
void gim_overlay_line(unsigned color, const char *format, ...) G_GNUC_PRINTF(2, 3);
