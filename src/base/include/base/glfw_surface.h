/* Contexts that belong to GLFW windows. Main thread only. */
#pragma once

#include "base/base.h"
#include "gimbal/context.h"

#include <GLFW/glfw3.h>

/* Hidden until shown. Starts GLFW if need be. `share` may be NULL. */
GLFWwindow *gim_glfw_window(int width, int height, GLFWwindow *share, gim_error *err);

/* The surface owns the window. */
gim_surface gim_glfw_surface(GLFWwindow *window);
