/* Turns the window's events into actions. What the overlay or one of gimbal's keys takes never
 * reaches the shader. */
#pragma once

#include "studio/action.h"
#include "studio/layout.h"
#include "studio/player.h"

/* The functions are called while the window's events are handled. */
typedef struct {
    void (*act)(void *self, const gim_action *action);
    void (*resized)(void *self);
    void (*minimized)(void *self); /* or restored */
    void *self;
} gim_input_listener;

typedef struct {
    bool is_down;
    gim_button sent_as; /* Shift makes any button the middle one */
} gim_held_button;

/* The owner fills in the first four fields. Others may read the next three. */
typedef struct {
    gim_window *window;
    const gim_player *player;
    const gim_viewer *viewer;
    gim_input_listener listener;

    gim_point cursor; /* in window units */
    bool is_over_picture;
    gim_layout layout; /* at the last key press */

    gim_held_button buttons[GLFW_MOUSE_BUTTON_LAST + 1];
    int held_codes[GLFW_KEY_LAST + 1]; /* by place: the code that the press was sent as, or 0 */
    bool has_activity;
    /* While pixels are inspected, the left button's press waits to be a click or a drag. */
    bool has_undecided_press;
    gim_point pressed_at;
    /* The last click of the left button that reached the shader, unless it ended a double click. */
    bool has_clicked;
    gim_point clicked_at;
    double click_time;
} gim_window_input;

/* Sets the window's callbacks, so `input` must then stay where it is. */
void gim_window_input_attach(gim_window_input *input);
/* Whether there has been any event since the last call. The overlay may have to answer it. */
bool gim_window_input_take_activity(gim_window_input *input);
