/* Everything is looked up at run time, since one build of gimbal runs with a GLFW that has Wayland
 * and with one that has not. */
#include "studio/wayland.h"

#include <uv.h>

struct wl_display;
struct wl_surface;

#ifdef __ELF__
/* NULL in a GLFW without Wayland. */
__attribute__((weak)) struct wl_display *glfwGetWaylandDisplay(void);
__attribute__((weak)) struct wl_surface *glfwGetWaylandWindow(GLFWwindow *window);
static struct wl_display *(*const get_display)(void) = glfwGetWaylandDisplay;
static struct wl_surface *(*const get_surface)(GLFWwindow *) = glfwGetWaylandWindow;
#else
static struct wl_display *(*const get_display)(void) = NULL;
static struct wl_surface *(*const get_surface)(GLFWwindow *) = NULL;
#endif

static const char CLIENT_LIBRARY[] = "libwayland-client.so.0";
/* The protocol's number for the request wl_surface.frame. */
enum { FRAME_OPCODE = 3 };

typedef struct {
    void (*done)(void *self, void *callback, uint32_t milliseconds);
} callback_listener;

struct gim_wayland_frames {
    uv_lib_t library;
    void *(*marshal_constructor)(void *proxy, uint32_t opcode, const void *type, ...);
    int (*add_listener)(void *proxy, const callback_listener *listener, void *self);
    void (*destroy_proxy)(void *proxy);
    const void *callback_type;

    struct wl_surface *surface;
    void *callback; /* NULL unless the compositor owes an answer */
    int unshown;
    double swapped_at, shown_at;
};

bool gim_wayland_is_in_use(void) {
    return get_display != NULL && get_display() != NULL;
}

static bool load_library(gim_wayland_frames *frames) {
    const struct {
        const char *name;
        void **address;
    } symbols[] = {
        {.name = "wl_proxy_marshal_constructor", .address = (void **)&frames->marshal_constructor},
        {.name = "wl_proxy_add_listener", .address = (void **)&frames->add_listener},
        {.name = "wl_proxy_destroy", .address = (void **)&frames->destroy_proxy},
        {.name = "wl_callback_interface", .address = (void **)&frames->callback_type},
    };
    if (uv_dlopen(CLIENT_LIBRARY, &frames->library) != 0)
        return false;
    for (int i = 0; i < GIM_COUNT(symbols); i++)
        if (uv_dlsym(&frames->library, symbols[i].name, symbols[i].address) != 0)
            return false;
    return true;
}

gim_wayland_frames *gim_wayland_frames_create(GLFWwindow *window, gim_error *err) {
    gim_wayland_frames *frames = g_new0(gim_wayland_frames, 1);
    if (!load_library(frames)) {
        gim_error_set(err, GIM_CODE_NO_CONTEXT, "cannot open a window: %s",
                      uv_dlerror(&frames->library));
        gim_wayland_frames_destroy(&frames);
        return NULL;
    }
    frames->surface = get_surface(window);
    return frames;
}

void gim_wayland_frames_destroy(gim_wayland_frames **frames) {
    if (!*frames)
        return;
    g_clear_pointer(&(*frames)->callback, (*frames)->destroy_proxy);
    uv_dlclose(&(*frames)->library);
    g_clear_pointer(frames, g_free);
}

static void on_shown(void *self, void *callback, uint32_t milliseconds) {
    gim_wayland_frames *frames = self;
    g_clear_pointer(&frames->callback, frames->destroy_proxy);
    frames->unshown = 0;
    frames->shown_at = gim_now();
}

void gim_wayland_frames_add(gim_wayland_frames *frames) {
    static const callback_listener LISTENER = {.done = on_shown};
    frames->unshown++;
    frames->swapped_at = gim_now();
    if (frames->callback)
        return;
    frames->callback =
        frames->marshal_constructor(frames->surface, FRAME_OPCODE, frames->callback_type, NULL);
    frames->add_listener(frames->callback, &LISTENER, frames);
}

bool gim_wayland_frames_any_shown(const gim_wayland_frames *frames) {
    return frames->shown_at > 0;
}

int gim_wayland_frames_unshown(const gim_wayland_frames *frames) {
    return frames->unshown;
}

double gim_wayland_frames_delay(const gim_wayland_frames *frames) {
    return (frames->callback ? gim_now() : frames->shown_at) - frames->swapped_at;
}
