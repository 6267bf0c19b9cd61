/* Contexts with no display, through EGL's devices. */
#include <glad/egl.h>

#include "render/gpu.h"

enum { MAX_DEVICES = 32 };

typedef struct {
    EGLDisplay display;
    EGLContext context;
} egl_surface;

/* Held while EGL's functions may still be loaded. Once a context exists they no longer change, so
 * binding and destroying it need no lock. */
static GMutex loading;

/* Loads the functions that need no display. */
static bool load_client_functions(void) {
    if (!eglGetPlatformDisplayEXT && !gladLoaderLoadEGL(EGL_NO_DISPLAY))
        return false;
    return eglGetPlatformDisplayEXT != NULL;
}

/* Most of EGL can be loaded only once a display is initialised. */
static bool load_display_functions(EGLDisplay display) {
    static bool is_loaded;
    if (!is_loaded)
        is_loaded = gladLoaderLoadEGL(display);
    return is_loaded;
}

static bool is_software(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

/* Mesa does not apply this setting to a device that a program picks, so the order must. */
static bool prefers_software(void) {
    const char *setting = g_getenv("LIBGL_ALWAYS_SOFTWARE");
    return setting && (gim_equal(setting, "1") || gim_equal(setting, "true"));
}

/* Puts the preferred kind first, and returns the count. NULL stands for Mesa's surfaceless
 * platform. */
static int list_devices(EGLDeviceEXT sorted[MAX_DEVICES]) {
    if (!load_client_functions())
        return 0;
    EGLDeviceEXT found[MAX_DEVICES];
    EGLint count = 0;
    if (!eglQueryDevicesEXT || !eglQueryDevicesEXT(MAX_DEVICES, found, &count) || !count) {
        sorted[0] = NULL;
        return 1;
    }
    int placed = 0;
    for (int i = 0; i < count; i++)
        if (is_software(found[i]) == prefers_software())
            sorted[placed++] = found[i];
    for (int i = 0; i < count; i++)
        if (is_software(found[i]) != prefers_software())
            sorted[placed++] = found[i];
    return placed;
}

int gim_headless_device_count(void) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loading);
    EGLDeviceEXT devices[MAX_DEVICES];
    return list_devices(devices);
}

static bool bind_context(void *self) {
    const egl_surface *surface = self;
    if (!eglBindAPI(EGL_OPENGL_API))
        return false;
    return eglMakeCurrent(surface->display, EGL_NO_SURFACE, EGL_NO_SURFACE, surface->context);
}

static void release_context(void *self) {
    const egl_surface *surface = self;
    eglMakeCurrent(surface->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

/* The display stays initialised, since other contexts in the process may be using it. */
static void destroy_context(void *self) {
    egl_surface *surface = self;
    release_context(surface);
    eglDestroyContext(surface->display, surface->context);
    g_free(surface);
}

static GLADapiproc load_function(const char *name) {
    return eglGetProcAddress(name);
}

static EGLContext create_context_with(EGLDisplay display, EGLConfig config, bool tells_of_resets) {
    /* clang-format off */
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 1,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        tells_of_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE,
    };
    /* clang-format on */
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

static EGLContext create_context(EGLDisplay display) {
    static const EGLint CONFIG[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    if (!display || !eglInitialize(display, NULL, NULL))
        return EGL_NO_CONTEXT;
    if (!load_display_functions(display) || !eglBindAPI(EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    EGLConfig config;
    EGLint count = 0;
    if (!eglChooseConfig(display, CONFIG, &config, 1, &count) || !count)
        return EGL_NO_CONTEXT;
    /* A driver that cannot tell of resets refuses to be asked. */
    EGLContext context = create_context_with(display, config, true);
    return context ? context : create_context_with(display, config, false);
}

bool gim_headless_open(int device, gim_surface *surface, gim_error *err) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loading);
    EGLDeviceEXT devices[MAX_DEVICES];
    if (device >= list_devices(devices))
        return gim_fail(err, GIM_CODE_NO_CONTEXT,
                        "no EGL driver was found; on Debian, install libegl1, "
                        "libegl-mesa0 and libgl1-mesa-dri");
    EGLenum platform = devices[device] ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
    egl_surface made = {.display = eglGetPlatformDisplayEXT(platform, devices[device], NULL)};
    made.context = create_context(made.display);
    if (!made.context)
        return gim_fail(err, GIM_CODE_NO_CONTEXT,
                        "EGL device %d gives no OpenGL 4.1 core context (error 0x%04X)", device,
                        eglGetError());
    *surface = (gim_surface){.self = g_memdup2(&made, sizeof made),
                             .bind = bind_context,
                             .release = release_context,
                             .destroy = destroy_context,
                             .load = load_function};
    return true;
}
