/* Decides what the wheel, drags and the view keys mean for the shader on show: moving the camera
 * about a surface, handing the picture to mainVR, or magnifying it. Each becomes an event that
 * holds the whole answer, so that a replay reads no depth.
 *
 * Depths are read on an examiner's thread. Input that needs one waits for it, while the picture
 * goes on. */
#pragma once

#include "studio/examiner.h"
#include "studio/input.h"
#include "studio/messages.h"

typedef enum {
    GIM_GOAL_NONE,
    GIM_GOAL_WARM_UP, /* only to have the program compiled before it is needed */
    GIM_GOAL_ZOOM,
    GIM_GOAL_PIVOT,
    GIM_GOAL_FIT,
} gim_goal_kind;

/* What depths are wanted for. */
typedef struct {
    gim_goal_kind kind;
    gim_area pixel;
    double steps;  /* of the wheel */
    bool is_asked; /* the examiner is at work on it */
} gim_goal;

/* What the wheel last zoomed towards. Zooming leaves it under the same pixel. */
typedef struct {
    bool is_valid;
    gim_area pixel;
    gim_pick pick;
    double used_at;
} gim_zoom_anchor;

/* Zero but for the first group to begin with, of which the examiner needs its own first fields. */
typedef struct {
    gim_player *player;
    gim_pacing *pacing;
    gim_messages *messages;
    const gim_window_input *input;
    gim_examiner examiner;

    gim_goal goal;
    gim_zoom_anchor anchor;
    unsigned pan_buttons; /* a bit for each gim_button that is dragging the picture */
    gim_point pan_from;   /* in the frame's pixels */
    /* Of the shader on show: */
    bool is_warm, has_failed, has_explained;
} gim_navigator;

/* Looks at an event on its way to the shader. Returns true if it has taken the event's place. */
bool gim_navigator_intercept(gim_navigator *navigator, const gim_event *event);
/* Has the camera orbit the surface under the pointer. */
void gim_navigator_pivot(gim_navigator *navigator);
/* Shows the whole scene, or the whole picture. */
void gim_navigator_frame(gim_navigator *navigator);

/* Starts and collects the examiner's work. Call it between draws. It may change the context. */
void gim_navigator_update(gim_navigator *navigator);
/* The shader has been replaced by one that may draw something else. */
void gim_navigator_reset(gim_navigator *navigator);
/* Releases all that it holds. Fails as gim_examiner_stop does. */
bool gim_navigator_stop(gim_navigator *navigator, double seconds);
