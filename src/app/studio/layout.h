/* The keyboard's layout. GLFW names a key for its place on a US keyboard, and a browser for what it
 * types. Every key here is one of GLFW's codes. */
#pragma once

#include "base/glfw_surface.h"

/* Zeroed, it is the US layout. */
typedef struct {
    gunichar typed[GLFW_KEY_WORLD_2 + 1]; /* by place, with no modifier; 0 if it is not known */
} gim_layout;

/* The layout now in use. Call it only for a key's event: with no keyboard, GLFW may crash. */
gim_layout gim_layout_read(void);

/* The key that the one at `place` stands for. That is the one that types the same on a US keyboard,
 * if there is one. The digits' row, and all keys of a layout with no Latin letters, stay put. */
int gim_layout_key(const gim_layout *layout, int place);

/* Fills in a text for the help. "{W}" becomes what is printed on the key at W's place, and "{.}"
 * what is printed on the key that stands for the full stop. */
char *gim_layout_name_keys(const gim_layout *layout, const char *text);
