/* What Wayland tells of a window and GLFW does not pass on: when a frame has been shown.
 *
 * A compositor shows no frame of a hidden window, so a swap that waited for the display would block
 * until the window came back. We swap without waiting, and follow the frames here instead.
 * Main thread. */
#pragma once

#include "base/glfw_surface.h"

/* Whether GLFW, which must have started, is using Wayland. */
bool gim_wayland_is_in_use(void);

typedef struct gim_wayland_frames gim_wayland_frames;

/* Only if Wayland is in use. Destroy it before the window. */
gim_wayland_frames *gim_wayland_frames_create(GLFWwindow *window, gim_error *err);
void gim_wayland_frames_destroy(gim_wayland_frames **frames);

/* Call just before each swap. The compositor's answer is an event, which ends GLFW's wait. */
void gim_wayland_frames_add(gim_wayland_frames *frames);
bool gim_wayland_frames_any_shown(const gim_wayland_frames *frames);
/* How many have been swapped since the compositor last showed one. */
int gim_wayland_frames_unshown(const gim_wayland_frames *frames);
/* How long the last one waited to be shown, or has waited so far. */
double gim_wayland_frames_delay(const gim_wayland_frames *frames);
