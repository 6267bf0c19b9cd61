#include "studio/window.h"

#include "base/base.h"

bool gim_window_open(gim_window *window, int width, int height, gim_context_desc context,
                     gim_error *err) {
    if (MAX(width, height) > GIM_MAX_IMAGE_SIDE || (int64_t)width * height > GIM_MAX_IMAGE_PIXELS)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "'the window' is %dx%d, over the image limit of %d a side and %d pixels",
                        width, height, GIM_MAX_IMAGE_SIDE, GIM_MAX_IMAGE_PIXELS);
    GLFWwindow *handle = gim_glfw_window(width, height, NULL, err);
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
                           .width = width,
                           .height = height,
                           .pixel_width = width,
                           .pixel_height = height,
                           .refresh_rate = mode ? mode->refreshRate : 0};
    gim_window_measure(window);
    return true;
}

void gim_window_close(gim_window *window) {
    gim_context_destroy(&window->screen);
    window->handle = NULL;
}

gim_context *gim_window_open_shared_context(const gim_window *window, gim_context_desc context,
                                            gim_error *err) {
    GLFWwindow *hidden = gim_glfw_window(1, 1, window->handle, err);
    if (!hidden)
        return NULL;
    context.surface = gim_glfw_surface(hidden);
    return gim_context_open(&context, err);
}

void gim_window_measure(gim_window *window) {
    gim_window measured = *window;
    glfwGetWindowSize(window->handle, &measured.width, &measured.height);
    glfwGetFramebufferSize(window->handle, &measured.pixel_width, &measured.pixel_height);
    glfwGetWindowContentScale(window->handle, &measured.content_scale, NULL);
    /* On some systems a minimized window has no size. */
    if (MIN(measured.width, measured.height) > 0 &&
        MIN(measured.pixel_width, measured.pixel_height) > 0)
        *window = measured;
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

void gim_window_wait(double seconds) {
    if (seconds <= 0)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
}
