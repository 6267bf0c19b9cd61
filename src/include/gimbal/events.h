/* libgimbal: input and settings as typed events. Needs no OpenGL.
 *
 * A command-line option, a camera pragma, a line of an events file and a movement of the mouse all
 * become a gim_event. */
#ifndef GIMBAL_EVENTS_H
#define GIMBAL_EVENTS_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GIM_BUTTON_LEFT, GIM_BUTTON_RIGHT, GIM_BUTTON_MIDDLE } gim_button;

typedef enum {
    GIM_VIEW_FRONT,
    GIM_VIEW_BACK,
    GIM_VIEW_RIGHT,
    GIM_VIEW_LEFT,
    GIM_VIEW_TOP,
    GIM_VIEW_BOTTOM,
    GIM_VIEW_HOME, /* where the shader and the settings put the camera */
} gim_named_view;

/* Keys have the browser's key codes, which are below this. */
enum { GIM_KEY_COUNT = 256 };

/* Each comment names the member of gim_event that the kind uses. */
typedef enum {
    /* What a user does. */
    GIM_EVENT_MOVE,            /* pointer, without its button */
    GIM_EVENT_PRESS,           /* pointer */
    GIM_EVENT_RELEASE,         /* pointer, with only its button */
    GIM_EVENT_WHEEL,           /* amount, in steps */
    GIM_EVENT_KEY_DOWN,        /* key */
    GIM_EVENT_KEY_UP,          /* key */
    GIM_EVENT_GO,              /* view: the camera moves there smoothly */
    GIM_EVENT_SPIN,            /* amount: the turntable's new rate, from where the camera is */
    GIM_EVENT_RESET_PARAMETER, /* parameter, with only its name: back to its default */

    /* The options of the same names. */
    GIM_EVENT_SIZE,       /* size */
    GIM_EVENT_FPS,        /* amount */
    GIM_EVENT_FRAME,      /* frame: the first one */
    GIM_EVENT_TIME,       /* amount: the first frame, in seconds */
    GIM_EVENT_EVENTS,     /* path: an events file to replay */
    GIM_EVENT_MOUSE,      /* vector: iMouse */
    GIM_EVENT_DATE,       /* vector: iDate at time 0 */
    GIM_EVENT_SET,        /* parameter */
    GIM_EVENT_TARGET,     /* point */
    GIM_EVENT_ORBIT,      /* orbit */
    GIM_EVENT_EYE,        /* point */
    GIM_EVENT_VIEW,       /* view */
    GIM_EVENT_ROLL,       /* amount, in degrees */
    GIM_EVENT_FOV,        /* amount, in degrees */
    GIM_EVENT_CLIP,       /* clip */
    GIM_EVENT_PROJECTION, /* is_orthographic */
    GIM_EVENT_CAMERA,     /* flies */
    GIM_EVENT_TURNTABLE,  /* amount, in degrees a second */
    GIM_EVENT_KEYFRAME,   /* keyframe */
    GIM_EVENT_MODEL,      /* model */
    GIM_EVENT_LOOP,       /* amount, in seconds; 0 for no loop */

    /* What a user does about a point of the scene. */
    GIM_EVENT_PIVOT, /* point: the camera turns smoothly to orbit that, and the eye stays */
    GIM_EVENT_ZOOM,  /* vector: a point, then the steps of the wheel to move towards it */
    GIM_EVENT_FIT,   /* vector: a sphere's centre, then its radius; a smooth move to show it all */
    /* The options of the same names. */
    GIM_EVENT_MAGNIFY,     /* magnification */
    GIM_EVENT_VR,          /* shows_vr */
    GIM_EVENT_PRESET,      /* path: a preset, which the other options of its settings beat */
    GIM_EVENT_CAMERA_PATH, /* follows_path */

    /* What a user does to the camera's path. */
    GIM_EVENT_REMOVE_KEYFRAME, /* amount: its time */
} gim_event_kind;

/* Angles are in degrees. Yaw 0 is on +Z, and 90 on +X. */
typedef struct {
    double yaw, elevation, distance;
} gim_orbit;

typedef struct {
    double time;
    gim_orbit orbit;
    double target[3];
    bool has_target;
} gim_keyframe;

typedef struct {
    double position[3];
    double rotation[3]; /* Euler angles, in degrees */
    double scale;
} gim_transform;

/* The part of the picture that fills the frame. The whole picture is 1, about 0.5, 0.5. */
typedef struct {
    double factor;
    double center[2]; /* in the picture's widths and heights, from its bottom left */
} gim_magnification;

#define GIM_MIN_MAGNIFICATION (1.0 / 64)
#define GIM_MAX_MAGNIFICATION 4096.0

/* A function that takes an event borrows its pointers for the call. */
typedef struct {
    gim_event_kind kind;
    union {
        struct {
            double x, y; /* in the frame's pixels, from its bottom left */
            gim_button button;
        } pointer;
        struct {
            const char *name;
            const double *values; /* matrices are column-major */
            size_t count;
        } parameter;
        struct {
            int width, height;
        } size;
        struct {
            double near_plane, far_plane;
        } clip;
        double amount;
        int key, frame;
        gim_named_view view;
        const char *path;
        double vector[4], point[3];
        gim_orbit orbit;
        gim_keyframe keyframe;
        gim_transform model;
        gim_magnification magnification;
        bool is_orthographic, flies, shows_vr, follows_path;
    };
} gim_event;

/* The name of the option, or the word in an events file. */
GIM_API const char *gim_event_name(gim_event_kind kind);
/* What follows that name. It reads back as the same event. Release it with gim_free. */
GIM_API char *gim_event_value(const gim_event *event);

/* A playback option, for a program's help. */
typedef struct {
    gim_event_kind kind;
    const char *name, *form, *help;
} gim_option;

/* NULL past the last. */
GIM_API const gim_option *gim_option_at(size_t index);

/* Options that are applied together, as those of one command line are. */
typedef struct gim_settings gim_settings;

GIM_API gim_settings *gim_settings_create(void);
GIM_API void gim_settings_destroy(gim_settings **settings);
/* Checks the event, which must be an option, and adds a copy. An events file or a preset is
 * read now. */
GIM_API bool gim_settings_add(gim_settings *settings, const gim_event *event, gim_error *err);
/* The same from text. `name` has no dashes: ("fov", "60"). */
GIM_API bool gim_settings_parse(gim_settings *settings, const char *name, const char *value,
                                gim_error *err);
/* In the order in which they were added; NULL past the last. Valid until the next is added. */
GIM_API const gim_event *gim_settings_at(const gim_settings *settings, size_t index);
GIM_API bool gim_settings_has(const gim_settings *settings, gim_event_kind kind);

#ifdef __cplusplus
}
#endif

#endif
