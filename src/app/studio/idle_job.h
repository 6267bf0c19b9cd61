/* A compile that no save waits for. A compile cannot be interrupted, so each has a thread of its
 * own, and the reloader's stays free for the next save. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "gimbal/gimbal.h"

typedef enum {
    GIM_JOB_EXACT,      /* the programs of a number edit that is on show */
    GIM_JOB_ADJUSTABLE, /* those that will draw the next number edit */
    GIM_JOB_TUNING,     /* the speed passes */
} gim_job_kind;

/* Zero is no job. */
typedef struct {
    gim_job_kind kind;
    gim_shader *shader; /* not yet compiled; the job has it and its context until it has finished */
    gim_context *context;
    void (*timing)(void *self, bool is_timing); /* as for gim_shader_warm_up */
    void *self;
    uv_async_t *done; /* is signalled when the job can be finished */
} gim_job_desc;

typedef struct {
    gim_job_desc desc;
    uv_thread_t thread;
    atomic_bool is_cancelled;
    bool is_good;
} gim_idle_job;

static inline bool gim_idle_job_is_running(const gim_idle_job *job) {
    return job->desc.shader != NULL;
}

/* Takes the shader, and destroys it if no thread can be started. */
bool gim_idle_job_start(gim_idle_job *job, const gim_job_desc *desc);
/* Says that the shader on show is about to change, so that the job may as well end early. An
 * adjustable shader goes on, since it serves other numbers too. */
void gim_idle_job_cancel(gim_idle_job *job);
/* Waits for the thread, and hands back the shader. It is warmed up if the job `is_good`. */
gim_shader *gim_idle_job_finish(gim_idle_job *job);
