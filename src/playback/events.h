/* Input, whether from the window or from an events file. */
#pragma once

#include "base/base.h"

typedef enum {
    GIM_EVENT_MOVE,
    GIM_EVENT_PRESS,
    GIM_EVENT_RELEASE,
    GIM_EVENT_WHEEL,
    GIM_EVENT_KEY_DOWN,
    GIM_EVENT_KEY_UP,
    GIM_EVENT_GO,     /* a smooth move to a named view */
    GIM_EVENT_SPIN,   /* the turntable's new rate, from where the camera is */
    GIM_EVENT_OPTION, /* a playback option */
} gim_event_kind;

enum { GIM_BUTTON_LEFT, GIM_BUTTON_RIGHT, GIM_BUTTON_MIDDLE };
enum { GIM_KEY_SHIFT = 16, GIM_KEYS = 256 };

typedef struct {
    gim_event_kind kind;
    int frame; /* it happens just before this frame is drawn */
    double x,
        y;    /* pixels from the bottom left; `x` is also the wheel's steps and the spin's rate */
    int code; /* the button, the browser's key code, or the view */
    const char *option, *value;
    int line;
} gim_event;

typedef struct {
    char *path;
    GArray *events; /* gim_event, by frame */
    GStringChunk *strings;
} gim_script;

gim_script *gim_script_parse(const char *path, const char *text, gim_error *err);
void gim_script_free(gim_script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_script, gim_script_free)

/* Gives `err` the place of one of the script's events. Returns false. */
bool gim_script_blame(const gim_script *script, const gim_event *event, gim_error *err);

/* Appends the event as a line of an events file. */
void gim_event_write(const gim_event *event, GString *text);
