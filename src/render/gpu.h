/* One GL context, and the objects that everything drawn with it shares. Unless stated, functions in
 * this folder need their context to be current on the calling thread. */
#pragma once

#include <glad/gl.h>

#include "base/base.h"
#include "gimbal/context.h"
#include "render/quirks.h"

typedef struct gim_scratch gim_scratch;

typedef struct {
    gim_surface surface;
    const char *renderer, *version;
    gim_quirks quirks;
    int max_size;
    GLuint framebuffer, vertex_array;
    GLuint cut_counter;  /* see host/driver/llvmpipe_head.glsl; 0 unless counts_cut_loops */
    bool may_have_cut;   /* a program that checks for cuts has drawn since the counter was read */
    gim_error long_loop; /* only a place: a loop of the first program that may have been cut */
    GHashTable *programs, *media; /* by key; entries remove themselves */
    gim_scratch *scratch;         /* what draw.c keeps between draws; NULL until it needs any */
    void (*free_scratch)(gim_scratch *scratch);
} gim_gpu;

/* Takes the surface, also on failure, and leaves its context current. */
gim_gpu *gim_gpu_new(gim_surface surface, gim_error *err);
/* `device` counts from 0, hardware first; -1 takes the first that works. */
gim_gpu *gim_gpu_headless(int device, gim_error *err);
void gim_gpu_free(gim_gpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_gpu, gim_gpu_free)

static inline bool gim_gpu_bind(gim_gpu *gpu) {
    return gpu->surface.bind(gpu->surface.self);
}

/* Waits for the current context's draws. */
static inline void gim_gpu_finish(void) {
    glFinish();
}

/* Waits for its draws, and leaves no context current. */
void gim_gpu_release(gim_gpu *gpu);

/* Whether the driver has cut a loop short since the last call. Waits for the draws. */
bool gim_gpu_take_cut(gim_gpu *gpu);
/* Fails if it has, or if GL has reported an error. */
bool gim_gpu_check(gim_gpu *gpu, bool allow_cut_loops, gim_error *err);

/* The platform's seam: headless_egl.c, or headless_glfw.c where there is no EGL. */
int gim_headless_device_count(void);
bool gim_headless_open(int device, gim_surface *surface, gim_error *err);
