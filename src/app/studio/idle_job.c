#include "studio/idle_job.h"

#include "base/base.h"

static bool keep_working(void *self, gim_progress progress) {
    const gim_idle_job *job = self;
    return !job->is_cancelled;
}

static bool prepare_shader(gim_idle_job *job) {
    const gim_job_desc *desc = &job->desc;
    if (!gim_shader_compile(desc->shader, NULL) || job->is_cancelled)
        return false;
    if (desc->kind == GIM_JOB_TUNING && !gim_shader_tune(desc->shader))
        return false;
    return !job->is_cancelled && gim_shader_warm_up(desc->shader, desc->timing, desc->self, NULL);
}

static void run_thread(void *self) {
    gim_idle_job *job = self;
    gim_shader *shader = job->desc.shader;
    gim_shader_set_monitor(shader, (gim_monitor){.keep_drawing = keep_working, .self = job});
    job->is_good = prepare_shader(job);
    gim_shader_set_monitor(shader, (gim_monitor){.keep_drawing = NULL});
    gim_context_release(job->desc.context);
    uv_async_send(job->desc.done);
}

bool gim_idle_job_start(gim_idle_job *job, const gim_job_desc *desc) {
    job->desc = *desc;
    job->is_cancelled = false;
    if (uv_thread_create(&job->thread, run_thread, job) == 0)
        return true;
    gim_shader_destroy(&job->desc.shader);
    return false;
}

void gim_idle_job_cancel(gim_idle_job *job) {
    if (job->desc.kind != GIM_JOB_ADJUSTABLE)
        job->is_cancelled = true;
}

gim_shader *gim_idle_job_finish(gim_idle_job *job) {
    uv_thread_join(&job->thread);
    return g_steal_pointer(&job->desc.shader);
}
