#include "studio/examiner.h"

#include "gimbal/refine.h"

enum { POLL_MS = 2 };

static bool keep_working(void *self, gim_progress progress) {
    const gim_examiner *examiner = self;
    while (examiner->reloader && gim_reloader_is_busy(examiner->reloader) &&
           !examiner->is_cancelled)
        uv_sleep(POLL_MS);
    return !examiner->is_cancelled;
}

static void examine(gim_examiner *examiner) {
    gim_shader *clone = examiner->clone;
    gim_examination *job = &examiner->job;
    const gim_area *area = &job->area;
    gim_error *err = &job->error;
    switch (job->kind) {
    case GIM_EXAMINE_NOTHING: break;
    case GIM_EXAMINE_PIXEL: job->trace = gim_pixel_trace_new(clone, area, err); break;
    case GIM_EXAMINE_NAN: job->nan = gim_shader_find_nan(clone, area, err); break;
    case GIM_EXAMINE_SURFACE: gim_shader_pick(clone, area->x, area->y, &job->pick, err); break;
    case GIM_EXAMINE_BOUNDS: gim_shader_find_framing(clone, job->sphere, err); break;
    case GIM_EXAMINE_REFINEMENT: gim_shader_refine(clone, examiner->supersample, err); break;
    }
}

static void run_thread(void *self) {
    gim_examiner *examiner = self;
    double start = gim_now();
    if (examiner->is_clone_ready) {
        examine(examiner);
    } else {
        gim_shader_compile(examiner->clone, &examiner->job.error);
        gim_shader_destroy(&examiner->old_clone);
    }
    gim_context_release(examiner->context);
    examiner->job.seconds = gim_now() - start;
    examiner->is_done = true;
    glfwPostEmptyEvent();
}

static bool open_context(gim_examiner *examiner, gim_error *err) {
    examiner->context =
        gim_window_open_shared_context(examiner->window, examiner->context_desc, err);
    if (!examiner->context)
        return false;
    gim_context_release(examiner->context);
    return true;
}

static void replace_clone(gim_examiner *examiner, const gim_shader *shader) {
    gim_playback *playback = gim_shader_copy_playback(shader);
    examiner->old_clone = examiner->clone;
    examiner->clone = gim_shader_clone(shader, examiner->context, playback);
    gim_playback_destroy(&playback);
    gim_shader_set_monitor(examiner->clone,
                           (gim_monitor){.keep_drawing = keep_working, .self = examiner});
}

static bool start_thread(gim_examiner *examiner, const gim_shader *shader, gim_error *err) {
    if (!examiner->context && !open_context(examiner, err))
        return false;
    if (!examiner->is_clone_ready)
        replace_clone(examiner, shader);
    else if (!gim_shader_copy_frame(examiner->clone, shader, err))
        return false;
    int result = uv_thread_create(&examiner->thread, run_thread, examiner);
    if (result == 0)
        return true;
    gim_shader_destroy(&examiner->old_clone);
    return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread: %s", uv_strerror(result));
}

bool gim_examiner_start(gim_examiner *examiner, const gim_shader *shader, gim_examination_kind kind,
                        gim_area area) {
    if (examiner->is_busy || examiner->is_done)
        return false;
    if (examiner->is_outdated)
        examiner->is_clone_ready = false;
    examiner->is_outdated = false;
    examiner->is_cancelled = false;
    examiner->job = (gim_examination){.kind = kind, .area = area};
    bool only_prepares = !examiner->is_clone_ready;
    gim_error problem;
    examiner->is_busy = start_thread(examiner, shader, &problem);
    if (examiner->is_busy)
        return !only_prepares;
    examiner->job.error = problem;
    examiner->is_done = true;
    glfwPostEmptyEvent();
    return true;
}

static void drop_result(gim_examination *job) {
    gim_pixel_trace_free(job->trace);
    gim_result_free(job->nan);
    *job = (gim_examination){.kind = GIM_EXAMINE_NOTHING};
}

bool gim_examiner_take(gim_examiner *examiner, gim_examination *result) {
    if (!examiner->is_done)
        return false;
    if (examiner->is_busy)
        uv_thread_join(&examiner->thread);
    examiner->is_busy = false;
    examiner->is_done = false;
    bool has_prepared = !examiner->is_clone_ready && examiner->job.error.status == GIM_OK;
    if (has_prepared)
        examiner->is_clone_ready = true;
    if (has_prepared || examiner->is_cancelled)
        drop_result(&examiner->job);
    *result = examiner->job;
    examiner->job = (gim_examination){.kind = GIM_EXAMINE_NOTHING};
    return true;
}

void gim_examiner_cancel(gim_examiner *examiner, gim_examination_kind kind) {
    if (examiner->job.kind == kind)
        examiner->is_cancelled = true;
}

void gim_examiner_forget_shader(gim_examiner *examiner) {
    examiner->is_outdated = true;
    examiner->is_cancelled = true;
}

bool gim_examiner_stop(gim_examiner *examiner, double seconds) {
    gim_examiner_forget_shader(examiner);
    double deadline = gim_now() + seconds;
    while (examiner->is_busy && !examiner->is_done) {
        if (gim_now() > deadline)
            return false;
        uv_sleep(POLL_MS);
    }
    gim_examination cancelled;
    gim_examiner_take(examiner, &cancelled);
    gim_shader_destroy(&examiner->clone);
    gim_context_destroy(&examiner->context);
    return true;
}
