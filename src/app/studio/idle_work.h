/* Decides which idle job runs when. They run one at a time, once saves have paused.
 *
 * All this is for the reloader's thread. */
#pragma once

#include "studio/idle_job.h"
#include "studio/slots.h"

/* The work borrows the pointers. */
typedef struct {
    gim_slots *slots;
    gim_playback *(*copy_playback)(void *self);
    void (*timing)(void *self, bool is_timing); /* is called from a job's thread */
    /* Is told of each job that was not cancelled. If it `is_good`, its shader is in the slot. */
    void (*finished)(void *self, gim_job_kind kind, int slot, bool is_good);
    void *self;
} gim_idle_desc;

/* The reloader sets which jobs are owed. */
typedef struct {
    bool owes_exact, owes_adjustable, owes_tuning;
    gim_shader *source; /* a clone of the shader on show, with no context; NULL if there is none */

    gim_idle_desc desc;
    gim_idle_job job;
    uv_timer_t timer;
    uv_async_t job_done;
    bool is_closing;
} gim_idle_work;

/* Returns a libuv error code. */
int gim_idle_work_init(gim_idle_work *work, uv_loop_t *loop, const gim_idle_desc *desc);
/* The loop goes on until any job has ended. */
void gim_idle_work_close(gim_idle_work *work);

/* Has later jobs compile this shader's files. */
void gim_idle_work_follow(gim_idle_work *work, const gim_shader *on_show);
/* Call these before and after dealing with a save. */
void gim_idle_work_pause(gim_idle_work *work);
void gim_idle_work_resume(gim_idle_work *work, int delay_ms);
