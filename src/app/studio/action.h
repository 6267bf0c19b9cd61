/* All that the user can ask of the window. Keys, the pointer and the panels each yield these. */
#pragma once

#include "studio/viewer.h"

/* Each comment names the member of gim_action that the kind uses. */
typedef enum {
    GIM_ACTION_NONE,
    GIM_ACTION_SEND, /* event: input for the shader */

    GIM_ACTION_TOGGLE_PAUSE,
    GIM_ACTION_STEP,
    GIM_ACTION_STEP_BACK,
    GIM_ACTION_REWIND,
    GIM_ACTION_SEEK,        /* amount, in seconds */
    GIM_ACTION_SET_SPEED,   /* amount */
    GIM_ACTION_SCALE_SPEED, /* amount */
    GIM_ACTION_SET_LOOP,    /* amount, in seconds */

    GIM_ACTION_GO,    /* view */
    GIM_ACTION_PIVOT, /* about the surface under the pointer */
    GIM_ACTION_FRAME_SCENE,
    GIM_ACTION_TOGGLE_PROJECTION,
    GIM_ACTION_TOGGLE_TURNTABLE,
    GIM_ACTION_TOGGLE_FLYING,
    GIM_ACTION_PLACE_CAMERA, /* place, without its time */
    GIM_ACTION_ADD_KEYFRAME,
    GIM_ACTION_REPLACE_KEYFRAME, /* amount: its time */
    GIM_ACTION_SHOW_KEYFRAME,    /* amount: its time */
    GIM_ACTION_PLAY_PATH,
    GIM_ACTION_COPY_VIEW,
    GIM_ACTION_COPY_PARAMETERS,
    GIM_ACTION_RESET_PARAMETERS,
    GIM_ACTION_WRITE_BACK,
    GIM_ACTION_SAVE_PRESET,

    GIM_ACTION_POINT_AT, /* parameter_row */
    GIM_ACTION_LEARN,

    GIM_ACTION_TOGGLE_LAYER, /* layer */
    GIM_ACTION_SHOW_PASS,    /* pass */
    GIM_ACTION_SHOW_NEXT_PASS,
    GIM_ACTION_PIN, /* point, in window units */
    GIM_ACTION_UNPIN,

    GIM_ACTION_SCREENSHOT,
    GIM_ACTION_TOGGLE_RECORDING,
    GIM_ACTION_TOGGLE_FULL_SCREEN,
    GIM_ACTION_BACK_OUT, /* of learning, help, the pin, the expression or full screen, in turn */
    GIM_ACTION_OPEN,     /* path: a shader or a preset */
    GIM_ACTION_QUIT,
} gim_action_kind;

/* One vector of a parameter. The name is NULL for none. */
typedef struct {
    const char *name;
    size_t row;
} gim_parameter_row;

/* Its pointers belong to whatever yielded it. */
typedef struct {
    gim_action_kind kind;
    union {
        gim_event event;
        double amount;
        gim_named_view view;
        gim_keyframe place;
        gim_layer layer;
        gim_parameter_row parameter_row;
        int pass;
        gim_point point;
        const char *path;
    };
} gim_action;
