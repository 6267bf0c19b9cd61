/* libgimbal: OpenGL contexts, headless or the caller's own. */
#ifndef GIMBAL_CONTEXT_H
#define GIMBAL_CONTEXT_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*gim_gl_function)(void);

/* An OpenGL 4.1 core context that the caller has made, such as a window's. gimbal owns its state.
 */
typedef struct {
    bool (*bind)(void *self);    /* makes it current on the calling thread */
    void (*release)(void *self); /* leaves no context current on the calling thread */
    void (*destroy)(void *self); /* may be NULL */
    gim_gl_function (*load)(const char *name);
    void *self;
} gim_surface;

typedef struct {
    const char *renderer, *version;
    int max_texture_size;
    bool is_software;      /* drawing and presenting use the CPU */
    bool cuts_loops;       /* the driver ends long loops by itself */
    bool has_speed_passes; /* they are measured to help on this driver */
    /* The driver's LLVM takes twice as long for each loop in a row, unless the process has given it
     * the option -disable-lsr. That is a process-wide setting, so it is left to the program. */
    bool compiles_loops_slowly;
} gim_device_info;

/* Zero is the best device, with no display. */
typedef struct {
    bool has_device;
    int device;          /* from 0, hardware first */
    gim_surface surface; /* if it has a `bind`, it is used instead; it is taken, even on failure */
    /* Open the device only when a shader first needs it, while that shader is being translated. A
     * failure to open is then that call's. */
    bool is_deferred;
    /* Called once the device is open, before anything is compiled on it. May be NULL. */
    void (*opened)(void *self, const gim_device_info *info);
    void *self;
} gim_context_desc;

/* The devices that need no display. */
GIM_API int gim_device_count(void);

GIM_API gim_context *gim_context_open(const gim_context_desc *desc, gim_error *err);
/* `device` counts from 0 in the order of `gimbal info`; -1 takes the best one. */
GIM_API gim_context *gim_context_create(int device, gim_error *err);
/* Destroy its shaders first. Accepts a NULL handle, and clears the handle. */
GIM_API void gim_context_destroy(gim_context **context);

/* Both live as long as the context, and are NULL while a deferred device is not yet open. */
GIM_API const gim_device_info *gim_context_info(const gim_context *context);
GIM_API const char *gim_context_renderer(const gim_context *context);

/* Makes it current, for the caller's own GL calls. Other functions do so by themselves. After a
 * reset of the GPU they all fail with GIM_CODE_DEVICE_RESET, and the context and its shaders can
 * only be destroyed or cloned. A caller's own context must have asked to be told of resets. */
GIM_API bool gim_context_bind(gim_context *context, gim_error *err);
/* Waits for its draws and lets go of it, so that another thread may use it and its shaders. */
GIM_API void gim_context_release(gim_context *context);

#ifdef __cplusplus
}
#endif

#endif
