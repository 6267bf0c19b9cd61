/* Traces a pixel, searches for NaN, reads depths or refines the picture on a thread of its own,
 * while the window goes on.
 *
 * All compile, and llvmpipe makes machine code separately in each context. So the examiner keeps a
 * context and a clone of the shader on show, and gives the clone a copy of the frame for each job.
 *
 * The functions here are for the main thread. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "gimbal/explore.h"
#include "studio/pixel_trace.h"
#include "studio/reloader.h"
#include "studio/window.h"

typedef enum {
    GIM_EXAMINE_NOTHING,
    GIM_EXAMINE_PIXEL,
    GIM_EXAMINE_NAN,
    GIM_EXAMINE_SURFACE,
    GIM_EXAMINE_BOUNDS,
    GIM_EXAMINE_REFINEMENT, /* its result stays in the clone */
} gim_examination_kind;

/* A job and its result. */
typedef struct {
    gim_examination_kind kind;
    gim_area area;
    gim_pixel_trace *trace;
    gim_nan_report *nan;
    gim_pick pick;
    double sphere[4];
    gim_error error; /* its status is GIM_OK unless the job failed */
    double seconds;  /* that it took */
} gim_examination;

/* Zero but for the first four fields to begin with. */
typedef struct {
    const gim_window *window;
    gim_context_desc context_desc;
    int supersample;              /* for a refinement */
    const gim_reloader *reloader; /* if not NULL, draws wait while it is busy */

    gim_context *context;  /* NULL until the first job */
    gim_shader *clone;     /* may be NULL */
    gim_shader *old_clone; /* shares its media with the next, until that is compiled */
    bool is_clone_ready;   /* it is compiled, and is of the shader on show */
    bool is_outdated;      /* the shader on show has changed since the job began */

    bool is_busy; /* the thread has the context, the clones and the job */
    uv_thread_t thread;
    gim_examination job;
    atomic_bool is_cancelled, is_done;
} gim_examiner;

/* Starts on the last frame of `shader`, unless it is busy. Returns whether it did. The first call
 * for a shader only starts to prepare, so call it again after that result. It may change the
 * current context. */
bool gim_examiner_start(gim_examiner *examiner, const gim_shader *shader, gim_examination_kind kind,
                        gim_area area);
/* Hands over a job that has ended, which wakes the main loop. One that only prepared, or was
 * cancelled, is of the kind GIM_EXAMINE_NOTHING. */
bool gim_examiner_take(gim_examiner *examiner, gim_examination *result);

/* Ends the job early if it is of that kind. */
void gim_examiner_cancel(gim_examiner *examiner, gim_examination_kind kind);
/* Says that the shader on show has been replaced by one of other files. */
void gim_examiner_forget_shader(gim_examiner *examiner);
/* Releases all that it holds. A compile cannot be interrupted, so this fails if the thread is still
 * busy after `seconds`. */
bool gim_examiner_stop(gim_examiner *examiner, double seconds);
