#include "studio/idle_work.h"

#include "base/base.h"

static void report(gim_idle_work *work, gim_job_kind kind, int slot, bool is_good) {
    if (kind == GIM_JOB_EXACT)
        work->owes_exact = false;
    else if (kind == GIM_JOB_TUNING)
        work->owes_tuning = false;
    work->desc.finished(work->desc.self, kind, slot, is_good);
}

static void start_job(gim_idle_work *work, gim_job_kind kind) {
    gim_slots *slots = work->desc.slots;
    bool is_adjustable = kind == GIM_JOB_ADJUSTABLE;
    int slot = is_adjustable ? gim_slots_for_adjustable(slots) : gim_slots_for_exact(slots);
    gim_job_desc desc = {.kind = kind,
                         .context = slots->contexts[slot],
                         .timing = work->desc.timing,
                         .self = work->desc.self,
                         .done = &work->job_done};
    gim_playback *playback = work->desc.copy_playback(work->desc.self);
    if (is_adjustable)
        desc.shader = gim_shader_clone_adjustable(work->source, desc.context, playback);
    else
        desc.shader = gim_shader_clone(work->source, desc.context, playback);
    gim_playback_destroy(&playback);

    if (gim_idle_job_start(&work->job, &desc))
        slots->busy = slot;
    else
        report(work, kind, slot, false);
}

static void start_next_job(gim_idle_work *work) {
    if (gim_idle_job_is_running(&work->job) || uv_is_active((uv_handle_t *)&work->timer))
        return;
    if (work->owes_exact) {
        start_job(work, GIM_JOB_EXACT);
    } else if (work->owes_adjustable) {
        /* A save that comes during this job may call for another. */
        work->owes_adjustable = false;
        start_job(work, GIM_JOB_ADJUSTABLE);
    } else if (work->owes_tuning) {
        start_job(work, GIM_JOB_TUNING);
    }
}

static void on_pause_over(uv_timer_t *timer) {
    start_next_job(timer->data);
}

static void on_job_done(uv_async_t *handle) {
    gim_idle_work *work = handle->data;
    gim_slots *slots = work->desc.slots;
    gim_idle_job *job = &work->job;
    gim_shader *shader = gim_idle_job_finish(job);
    int slot = slots->busy;
    slots->busy = GIM_NO_SLOT;
    bool is_wanted = !job->is_cancelled && !work->is_closing;
    gim_slots_keep_or_destroy(slots, slot, shader, is_wanted && job->is_good);
    if (work->is_closing) {
        uv_close((uv_handle_t *)handle, NULL);
        return;
    }
    if (is_wanted)
        report(work, job->desc.kind, slot, job->is_good);
    start_next_job(work);
}

int gim_idle_work_init(gim_idle_work *work, uv_loop_t *loop, const gim_idle_desc *desc) {
    *work = (gim_idle_work){.desc = *desc};
    int result = uv_async_init(loop, &work->job_done, on_job_done);
    if (result < 0)
        return result;
    uv_timer_init(loop, &work->timer);
    work->job_done.data = work;
    work->timer.data = work;
    return 0;
}

void gim_idle_work_close(gim_idle_work *work) {
    gim_idle_work_pause(work);
    work->is_closing = true;
    gim_shader_destroy(&work->source);
    uv_close((uv_handle_t *)&work->timer, NULL);
    if (!gim_idle_job_is_running(&work->job))
        uv_close((uv_handle_t *)&work->job_done, NULL);
}

void gim_idle_work_follow(gim_idle_work *work, const gim_shader *on_show) {
    gim_shader_destroy(&work->source);
    work->source = gim_shader_clone(on_show, NULL, NULL);
}

void gim_idle_work_pause(gim_idle_work *work) {
    uv_timer_stop(&work->timer);
    gim_idle_job_cancel(&work->job);
}

void gim_idle_work_resume(gim_idle_work *work, int delay_ms) {
    /* The loop's time stands still during a compile. */
    uv_update_time(work->timer.loop);
    uv_timer_start(&work->timer, on_pause_over, delay_ms, 0);
}
