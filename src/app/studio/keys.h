/* What each key means, to gimbal and to a shader. `key` is always GLFW's code. */
#pragma once

#include "studio/action.h"

typedef struct {
    int key;
    gim_action action;
    /* For gim_layout_name_keys. NULL if the help leaves it out, or an earlier row covers it. */
    const char *label, *help;
    bool needs_control; /* even with a shader that does not read the keyboard */
    bool repeats;       /* while it is held */
} gim_key_binding;

/* In the order of the help; NULL past the last. */
const gim_key_binding *gim_key_binding_at(int index);
/* NULL if the key has none. A key may have two, of which one needs Ctrl. */
const gim_key_binding *gim_key_binding_find(int key, bool prefers_control);

bool gim_key_is_for_flying(int key);

/* The code that a browser gives the key, or 0. */
int gim_key_browser_code(int key);
