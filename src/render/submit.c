#include "render/submit.h"

#include "render/loop_reports.h"

/* A shader's speed changes with its inputs, so a measurement is good for this many seconds. */
static const double MAX_AGE = 0.25;
/* The longest that an edit which needs no compile should wait for another draw. */
static const double SHORT_BAND_SECONDS = 0.005;
/* Timing a draw of so few pixels would tell nothing about a frame. */
enum { TINY_DRAW = 16, SMALL_DRAW = 1024 };

typedef struct {
    const gim_submission *submission;
    gim_draw_band band;
} band_job;

static void run_job(const void *self) {
    const band_job *job = self;
    job->submission->draw(job->submission->self, &job->band);
}

static void draw_band(const gim_submission *submission, gim_draw_band band) {
    band_job job = {.submission = submission, .band = band};
    gim_loop_reports_draw(submission->program, run_job, &job, (int64_t)band.width * band.height);
}

static void consult_monitor(gim_gpu *gpu, gim_progress progress) {
    gim_monitor monitor = gpu->policy.monitor;
    if (!monitor.keep_drawing)
        return;
    bool goes_on = monitor.keep_drawing(monitor.self, progress);
    if (!gim_gpu_bind(gpu))
        gim_error_set(&gpu->failure, GIM_CODE_NO_CONTEXT, "cannot make the context current again");
    else if (!goes_on && !gim_gpu_has_failed(gpu))
        gim_error_set(&gpu->failure, GIM_CODE_ABANDONED, "the draw was abandoned");
}

/* Short bands cost a software driver little. A GPU would stand idle between them. */
static double band_seconds(const gim_gpu *gpu) {
    const gim_draw_policy *policy = &gpu->policy;
    bool is_short = policy->gives_way && policy->monitor.keep_drawing && gpu->quirks.is_software;
    return is_short ? SHORT_BAND_SECONDS : GIM_BAND_SECONDS;
}

static void draw_in_bands(const gim_submission *submission) {
    gim_program *program = submission->program;
    gim_gpu *gpu = program->gpu;
    gim_gpu_wait(gpu);
    gim_bands bands =
        gim_bands_start(&program->cost, submission->width, submission->height, band_seconds(gpu));
    gim_draw_band band;
    while (!gim_gpu_has_failed(gpu) && gim_bands_next(&bands, &band)) {
        double start = gim_now();
        draw_band(submission, band);
        gim_gpu_wait(gpu);
        gim_bands_note(&bands, &band, gim_now() - start);
        gim_loop_reports_collect(gpu);
        if (!gim_gpu_has_failed(gpu))
            consult_monitor(gpu, (gim_progress){.pass = submission->pass, .share = band.end});
    }
    program->timed_at = gim_now();
}

/* Waiting for a draw would keep the GPU from working while the CPU does, so a quick one is only
 * queued. What is queued runs as one job, which must be short too. */
static bool try_to_queue(const gim_submission *submission) {
    gim_program *program = submission->program;
    gim_gpu *gpu = program->gpu;
    double pixels = (double)submission->width * submission->height;
    double expected = pixels > TINY_DRAW ? gim_draw_cost_predict(&program->cost, pixels) : 0;
    bool is_outdated = pixels > SMALL_DRAW && gim_now() - program->timed_at > MAX_AGE;
    if (is_outdated || gpu->queued_seconds + expected > band_seconds(gpu))
        return false;
    gpu->queued_seconds += expected;
    draw_band(submission,
              (gim_draw_band){.width = submission->width, .height = submission->height, .end = 1});
    return true;
}

void gim_submit(const gim_submission *submission) {
    glEnable(GL_SCISSOR_TEST);
    if (!try_to_queue(submission))
        draw_in_bands(submission);
    glDisable(GL_SCISSOR_TEST);
}
