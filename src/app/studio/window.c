#include "studio/window.h"

#include "base/base.h"

static const double HIDDEN_SECONDS = 0.5;

/* Wayland tells a window its density only once it is on a screen. If the screens differ, this is
 * the lowest, so that with a guess above 1 the true density is sure to come as a change. */
static int guess_density(void) {
    if (!glfwInit() || !gim_wayland_is_in_use())
        return 1;
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    float lowest = 1;
    for (int i = 0; i < count; i++) {
        float scale = 1;
        glfwGetMonitorContentScale(monitors[i], &scale, NULL);
        lowest = i == 0 ? scale : MIN(lowest, scale);
    }
    return MAX((int)lowest, 1);
}

static int to_units(int pixels, double density) {
    return MAX((int)lround(pixels / density), 1);
}

static bool set_up_swapping(gim_window *window, gim_error *err) {
    if (!gim_context_bind(window->screen, err))
        return false;
    if (!gim_wayland_is_in_use()) {
        glfwSwapInterval(1);
        return true;
    }
    /* A compositor shows only whole frames, so this does not tear. */
    glfwSwapInterval(0);
    window->frames = gim_wayland_frames_create(window->handle, err);
    return window->frames != NULL;
}

bool gim_window_open(gim_window *window, int width, int height, gim_context_desc context,
                     gim_error *err) {
    if (MAX(width, height) > GIM_MAX_IMAGE_SIDE || (int64_t)width * height > GIM_MAX_IMAGE_PIXELS)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "'the window' is %dx%d, over the image limit of %d a side and %d pixels",
                        width, height, GIM_MAX_IMAGE_SIDE, GIM_MAX_IMAGE_PIXELS);
    int density = guess_density();
    int unit_width = to_units(width, density);
    int unit_height = to_units(height, density);
    GLFWwindow *handle = gim_glfw_window(unit_width, unit_height, NULL, err);
    if (!handle)
        return false;
    context.surface = gim_glfw_surface(handle);
    gim_context *screen = gim_context_open(&context, err);
    if (!screen)
        return false;

    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    *window = (gim_window){.handle = handle,
                           .screen = screen,
                           .width = unit_width,
                           .height = unit_height,
                           .pixel_width = width,
                           .pixel_height = height,
                           .refresh_rate = mode ? mode->refreshRate : 0,
                           .awaits_density = true};
    gim_window_measure(window);
    if (!gim_wayland_is_in_use())
        window->awaits_density = false;
    return set_up_swapping(window, err);
}

void gim_window_close(gim_window *window) {
    gim_wayland_frames_destroy(&window->frames);
    gim_context_destroy(&window->screen);
    window->handle = NULL;
}

bool gim_window_reopen(gim_window *window, gim_context_desc context, gim_error *err) {
    bool was_full_screen = gim_window_is_full_screen(window);
    int x = 0;
    int y = 0;
    glfwGetWindowPos(window->handle, &x, &y);
    gim_window old = *window;
    gim_window_close(window);
    if (!gim_window_open(window, old.pixel_width, old.pixel_height, context, err))
        return false;
    glfwSetWindowPos(window->handle, x, y);
    glfwShowWindow(window->handle);
    if (was_full_screen)
        gim_window_toggle_full_screen(window);
    window->windowed = old.windowed;
    return true;
}

gim_context *gim_window_open_shared_context(const gim_window *window, gim_context_desc context,
                                            gim_error *err) {
    GLFWwindow *hidden = gim_glfw_window(1, 1, window->handle, err);
    if (!hidden)
        return NULL;
    context.surface = gim_glfw_surface(hidden);
    return gim_context_open(&context, err);
}

static void read_sizes(gim_window *window) {
    gim_window measured = *window;
    glfwGetWindowSize(window->handle, &measured.width, &measured.height);
    glfwGetFramebufferSize(window->handle, &measured.pixel_width, &measured.pixel_height);
    /* On some systems a minimized window has no size. */
    if (MIN(measured.width, measured.height) > 0 &&
        MIN(measured.pixel_width, measured.pixel_height) > 0)
        *window = measured;
}

/* Once a new window's density is known, sizes it to have the pixels that were asked for. */
static void fit_to_density(gim_window *window) {
    gim_window actual = *window;
    read_sizes(&actual);
    bool was_resized = actual.width != window->width || actual.height != window->height;
    bool is_dense = actual.pixel_width != actual.width;
    if (!was_resized && !is_dense)
        return;
    window->awaits_density = false;
    /* It has had its pixels on a plain screen, and has now been moved to a dense one. */
    bool was_moved = window->pixel_width == window->width && window->frames &&
                     gim_wayland_frames_any_shown(window->frames);
    if (!was_resized && !was_moved)
        glfwSetWindowSize(window->handle, to_units(window->pixel_width, window->content_scale),
                          to_units(window->pixel_height, window->content_scale));
}

void gim_window_measure(gim_window *window) {
    glfwGetWindowContentScale(window->handle, &window->content_scale, NULL);
    if (window->awaits_density)
        fit_to_density(window);
    if (!window->awaits_density)
        read_sizes(window);
}

bool gim_window_is_minimized(const gim_window *window) {
    return glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
}

bool gim_window_is_full_screen(const gim_window *window) {
    return glfwGetWindowMonitor(window->handle) != NULL;
}

void gim_window_toggle_full_screen(gim_window *window) {
    gim_window_place *place = &window->windowed;
    if (gim_window_is_full_screen(window)) {
        glfwSetWindowMonitor(window->handle, NULL, place->x, place->y, place->width, place->height,
                             GLFW_DONT_CARE);
        return;
    }
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    glfwGetWindowPos(window->handle, &place->x, &place->y);
    glfwGetWindowSize(window->handle, &place->width, &place->height);
    /* The editor may be on another screen, so losing focus must not minimize the picture. */
    glfwSetWindowAttrib(window->handle, GLFW_AUTO_ICONIFY, false);
    glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                         mode->refreshRate);
}

void gim_window_set_title(const gim_window *window, const char *shader_path) {
    g_autofree char *name = g_filename_display_basename(shader_path);
    g_autofree char *title = g_strconcat(name, " - gimbal", NULL);
    glfwSetWindowTitle(window->handle, title);
}

void gim_window_swap(gim_window *window) {
    if (window->frames)
        gim_wayland_frames_add(window->frames);
    glfwSwapBuffers(window->handle);
}

int gim_window_unshown_frames(const gim_window *window) {
    return window->frames ? gim_wayland_frames_unshown(window->frames) : 0;
}

bool gim_window_was_hidden(const gim_window *window) {
    return window->frames && gim_wayland_frames_delay(window->frames) > HIDDEN_SECONDS;
}

void gim_window_wait(double seconds) {
    if (seconds <= 0)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
}
