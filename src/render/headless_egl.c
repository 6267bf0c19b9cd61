/* Contexts with no display, through EGL's devices. */
#include <glad/egl.h>

#include "render/gpu.h"

enum { MOST_DEVICES = 32 };

typedef struct {
    EGLDisplay display;
    EGLContext context;
} egl_surface;

static bool is_software(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

/* Hardware first. A NULL entry stands for Mesa's surfaceless platform. */
static int list_devices(EGLDeviceEXT sorted[MOST_DEVICES]) {
    EGLDeviceEXT found[MOST_DEVICES];
    EGLint count = 0;
    if (!eglGetPlatformDisplayEXT &&
        (!gladLoaderLoadEGL(EGL_NO_DISPLAY) || !eglGetPlatformDisplayEXT))
        return 0;
    if (!eglQueryDevicesEXT || !eglQueryDevicesEXT(MOST_DEVICES, found, &count) || !count) {
        sorted[0] = NULL;
        return 1;
    }
    int placed = 0;
    for (int software = 0; software < 2; software++)
        for (int i = 0; i < count; i++)
            if (is_software(found[i]) == software)
                sorted[placed++] = found[i];
    return placed;
}

int gim_headless_device_count(void) {
    EGLDeviceEXT devices[MOST_DEVICES];
    return list_devices(devices);
}

static bool bind_context(void *self) {
    const egl_surface *surface = self;
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(surface->display, EGL_NO_SURFACE, EGL_NO_SURFACE, surface->context);
}

/* The display stays initialised, since other contexts in the process may be using it. */
static void destroy_context(void *self) {
    egl_surface *surface = self;
    eglMakeCurrent(surface->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(surface->display, surface->context);
    g_free(surface);
}

static GLADapiproc load_function(const char *name) {
    return eglGetProcAddress(name);
}

bool gim_headless_open(int device, gim_surface *surface, gim_error *err) {
    static const EGLint CONFIG[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint CONTEXT[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     1,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    EGLDeviceEXT devices[MOST_DEVICES];
    if (device >= list_devices(devices))
        return gim_fail(err, GIM_CODE_NO_CONTEXT,
                        "no EGL driver was found; on Debian, install libegl1, "
                        "libegl-mesa0 and libgl1-mesa-dri");
    EGLDisplay display = eglGetPlatformDisplayEXT(devices[device] ? EGL_PLATFORM_DEVICE_EXT
                                                                  : EGL_PLATFORM_SURFACELESS_MESA,
                                                  devices[device], NULL);
    EGLConfig config;
    EGLint configs = 0;
    EGLContext context = EGL_NO_CONTEXT;
    /* Most of EGL can be loaded only once a display is initialised. */
    if (display && eglInitialize(display, NULL, NULL) && gladLoaderLoadEGL(display) &&
        eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, CONFIG, &config, 1, &configs) &&
        configs)
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, CONTEXT);
    if (!context)
        return gim_fail(err, GIM_CODE_NO_CONTEXT,
                        "EGL device %d gives no OpenGL 4.1 core context (error 0x%04X)", device,
                        eglGetError());
    egl_surface made = {display, context};
    *surface =
        (gim_surface){g_memdup2(&made, sizeof made), bind_context, destroy_context, load_function};
    return true;
}
