#include "base/glfw_surface.h"

/* GLFW 3.4 added this hint. The library that we run with may be newer than its header. */
#ifndef GLFW_WAYLAND_APP_ID
#define GLFW_WAYLAND_APP_ID 0x00026001
#endif

/* The desktop groups windows, and matches its rules to them, by this name. */
static void hint_app_id(void) {
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gimbal");
    int major = 0;
    int minor = 0;
    glfwGetVersion(&major, &minor, NULL);
    if (major > 3 || minor >= 4)
        glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gimbal");
}

GLFWwindow *gim_glfw_window(int width, int height, GLFWwindow *share, gim_error *err) {
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, true);
        glfwWindowHint(GLFW_VISIBLE, false);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        glfwWindowHint(GLFW_ALPHA_BITS, 0);
        hint_app_id();
        /* A driver that cannot tell of resets may refuse to be asked. */
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
        window = glfwCreateWindow(width, height, "gimbal", NULL, share);
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_NO_ROBUSTNESS);
        if (!window)
            window = glfwCreateWindow(width, height, "gimbal", NULL, share);
    }
    const char *reason = NULL;
    if (!window) {
        glfwGetError(&reason);
        gim_error_set(err, GIM_CODE_NO_CONTEXT, "cannot open a window: %s",
                      reason ? reason : "no reason given");
    }
    return window;
}

static bool bind_window(void *window) {
    if (glfwGetCurrentContext() != window)
        glfwMakeContextCurrent(window);
    return glfwGetCurrentContext() == window;
}

static void release_window(void *window) {
    glfwMakeContextCurrent(NULL);
}

static void destroy_window(void *window) {
    glfwDestroyWindow(window);
}

gim_surface gim_glfw_surface(GLFWwindow *window) {
    return (gim_surface){.self = window,
                         .bind = bind_window,
                         .release = release_window,
                         .destroy = destroy_window,
                         .load = glfwGetProcAddress};
}
