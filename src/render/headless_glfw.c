/* Where there is no EGL, a hidden window provides the context. Nothing is drawn in the window. */
#include "base/glfw_surface.h"
#include "render/gpu.h"

int gim_headless_device_count(void) {
    return 1;
}

bool gim_headless_open(int device, gim_surface *surface, gim_error *err) {
    GLFWwindow *window = gim_glfw_window(16, 16, NULL, err);
    if (!window)
        return false;
    *surface = gim_glfw_surface(window);
    return true;
}
