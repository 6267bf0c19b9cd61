/* The window itself, and its OpenGL contexts. Main thread. */
#pragma once

#include "base/glfw_surface.h"
#include "studio/wayland.h"

typedef struct {
    int x, y, width, height;
} gim_window_place;

/* Others may read the first group of fields. On a dense screen a window unit is several pixels. */
typedef struct {
    GLFWwindow *handle;
    gim_context *screen; /* owns the handle */
    int width, height;   /* in window units */
    int pixel_width, pixel_height;
    float content_scale; /* how much larger than usual the system wants text to be */
    int refresh_rate;    /* 0 if it is not known */

    gim_window_place windowed; /* where to go back to from full screen */
    bool awaits_density; /* the size in pixels is the one asked for, and may not be true yet */
    gim_wayland_frames *frames; /* NULL except on Wayland */
} gim_window;

/* Hidden until shown. The size is in pixels. `context` is for all but its surface. */
bool gim_window_open(gim_window *window, int width, int height, gim_context_desc context,
                     gim_error *err);
/* Closes it and opens another like it, with a new context. Any that shared the old one must have
 * been destroyed. */
bool gim_window_reopen(gim_window *window, gim_context_desc context, gim_error *err);
/* GLFW stays started: stopping it unloads the driver, which a leak checker then blames. */
void gim_window_close(gim_window *window);
/* A context with nothing on screen, which shares textures with the window's. */
gim_context *gim_window_open_shared_context(const gim_window *window, gim_context_desc context,
                                            gim_error *err);

/* Brings the sizes and the scale up to date. */
void gim_window_measure(gim_window *window);
bool gim_window_is_minimized(const gim_window *window);
bool gim_window_is_full_screen(const gim_window *window);
void gim_window_toggle_full_screen(gim_window *window);
void gim_window_set_title(const gim_window *window, const char *shader_path);

/* Shows what has been drawn, with the window's context current. Except on Wayland, this waits for
 * the display. */
void gim_window_swap(gim_window *window);
/* How many swapped frames Wayland has yet to show. An event comes when it has, which is not while
 * the window is hidden. 0 on other systems. */
int gim_window_unshown_frames(const gim_window *window);
/* Whether Wayland has kept the last frame waiting for so long that the window must have been
 * hidden. It gives no other sign of that. */
bool gim_window_was_hidden(const gim_window *window);

/* Handles the events that have come, waiting up to `seconds` for one. That may be infinite. */
void gim_window_wait(double seconds);

typedef struct {
    double x, y;
} gim_point;

/* From window units, from the top left, to the pixels of a picture that fills the window, from its
 * bottom left. */
static inline gim_point gim_window_to_picture(const gim_window *window, gim_point point, int width,
                                              int height) {
    return (gim_point){.x = point.x * width / window->width,
                       .y = height - point.y * height / window->height};
}
