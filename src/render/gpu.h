/* One GL context, and the objects that everything drawn with it shares. Unless stated, functions in
 * this folder need their context to be current on the calling thread. */
#pragma once

#include <glad/gl.h>

#include "base/base.h"
#include "gimbal/live.h"
#include "render/quirks.h"

typedef struct gim_program gim_program;
typedef struct gim_scratch gim_scratch;

/* How a shader wants its draws to be made. Zero is the default. */
typedef struct {
    int max_iterations;
    bool allows_cut_loops;
    bool gives_way; /* an edit may be waiting for the monitor to abandon the draw */
    gim_monitor monitor;
} gim_draw_policy;

typedef struct {
    gim_surface surface;
    const char *renderer, *version;
    gim_quirks quirks;
    int max_size;
    bool tells_of_resets;
    GLuint framebuffer, vertex_array;
    GHashTable *programs, *media; /* by key; entries remove themselves */
    gim_scratch *scratch;         /* what draw.c keeps between draws; NULL until it needs any */
    void (*free_scratch)(gim_scratch *scratch);

    gim_draw_policy policy; /* of whoever is drawing */
    /* Why a draw failed, unless its status is GIM_OK. Later draws do nothing until gim_gpu_check
     * has taken it. A reset stays for good. */
    gim_error failure;
    double queued_seconds; /* that the draws since the last wait should take */

    GLuint counters; /* for loop_reports.c; 0 if the driver has none */
    bool has_vertex_counters;
    gim_program *reporter; /* the one that has drawn with the counters since they were read */

    GLsync fence;           /* another context's, which the next commands must follow */
    bool has_unfenced_work; /* it has been used since gim_gpu_order_before */
} gim_gpu;

/* Takes the surface, also on failure, and leaves its context current. */
gim_gpu *gim_gpu_new(gim_surface surface, gim_error *err);
/* `device` counts from 0, hardware first; -1 takes the first that works. */
gim_gpu *gim_gpu_headless(int device, gim_error *err);
void gim_gpu_free(gim_gpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_gpu, gim_gpu_free)

bool gim_gpu_bind(gim_gpu *gpu);
/* Waits for its draws, and leaves no context current. */
void gim_gpu_release(gim_gpu *gpu);
/* Asks the current context. glad's own flags describe only the one that it was loaded with. */
bool gim_gpu_has_extension(const char *name);

/* Waits for its draws, and notes a reset. */
void gim_gpu_wait(gim_gpu *gpu);
/* Has `next`, which shares its objects, run no further command until `gpu` has run all of its own.
 */
void gim_gpu_order_before(gim_gpu *gpu, gim_gpu *next);

static inline bool gim_gpu_has_failed(const gim_gpu *gpu) {
    return gpu->failure.status != GIM_OK;
}

/* Fails if the device has been reset. */
bool gim_gpu_check_reset(gim_gpu *gpu, gim_error *err);
/* Also fails if, since the last call, a draw has failed or GL has reported an error. What has been
 * read from the GPU can be trusted only once this has passed. */
bool gim_gpu_check(gim_gpu *gpu, gim_error *err);

/* The platform's seam: headless_egl.c, or headless_glfw.c where there is no EGL. */
int gim_headless_device_count(void);
bool gim_headless_open(int device, gim_surface *surface, gim_error *err);
