/* What each kind of event is called, where it may be used, and which values it takes. */
#pragma once

#include "base/arena.h"
#include "gimbal/events.h"

typedef enum {
    GIM_SCOPE_ACTION, /* something that a user does; it is no option */
    GIM_SCOPE_RUN,    /* an option that is fixed for a whole run */
    GIM_SCOPE_INPUT,  /* an option that may also change from frame to frame */
    GIM_SCOPE_CAMERA, /* likewise, and a shader may state it */
} gim_event_scope;

typedef struct {
    gim_option option; /* an action has no help */
    gim_event_scope scope;
    bool places_camera; /* it replaces any path and turntable from earlier settings */
    bool starts_vr;     /* as a setting, it makes mainVR take over */
    double min, max;    /* of `amount`, if the kind uses that */
} gim_event_spec;

/* NULL for a number that is no kind. */
const gim_event_spec *gim_event_spec_of(gim_event_kind kind);
/* Both give NULL if there is none. An action's name may be in any letter case. */
const gim_event_spec *gim_option_find(const char *name);
const gim_event_spec *gim_action_find(const char *name);

/* Fails if a value is out of range. An event that passes can always be applied. */
bool gim_event_check(const gim_event *event, gim_error *err);
/* A copy whose pointers are into the arena. */
gim_event gim_event_copy(const gim_event *event, gim_arena *arena);
