#include "render/session.h"

#include <uv.h>

#include "compile/build.h"
#include "formats/format.h"
#include "playback/options.h"
#include "render/sound.h"
#include "render/tuning.h"

/* The pixels in a job that repays a second compile and a trial: about nine frames at 1280x720. */
static const double PIXELS_WORTH_TUNING = 8e6;

gim_session *gim_session_new(void) {
    gim_session *session = g_new(gim_session, 1);
    *session = (gim_session){.playback = gim_playback_new(), .drawn = -1};
    return session;
}

bool gim_session_load(gim_session *session, const gim_shader_desc *shader,
                      const char *const *options, gim_error *err) {
    session->project = gim_project_new(shader, NULL);
    if (!gim_project_load(session->project, shader, err))
        return false;
    gim_playback_reset_camera(session->playback, session->project->camera, NULL);
    return gim_options_apply(session->playback, options, err);
}

typedef struct {
    const gim_project *project;
    const gim_scene_desc *desc;
    bool failed;
    gim_error error;
} prefetch;

/* Begins the builds that the scene will ask for. */
static void translate_ahead(void *self) {
    prefetch *job = self;
    GIM_EACH_POINTER (gim_pass, pass, job->project->passes) {
        gim_variant variant = gim_scene_variant(job->desc, pass);
        variant.target = gim_target_strictest();
        gim_build *build = &job->desc->begun[pass->index];
        if ((build->assembly = gim_assemble(pass, &variant, &job->error)))
            build->translation = gim_translate_cached(build->assembly, &job->error);
        if ((job->failed = !build->translation))
            return;
    }
}

/* The compiler and the driver each take tens of milliseconds to start, so they start together. */
static bool open_device(gim_session *session, int device, const gim_scene_desc *desc,
                        gim_error *err) {
    prefetch job = {.project = session->project, .desc = desc};
    uv_thread_t thread;
    bool started = uv_thread_create(&thread, translate_ahead, &job) == 0;
    session->gpu = gim_gpu_headless(device, err);
    session->owns_gpu = true;
    if (started)
        uv_thread_join(&thread);
    if (job.failed && err)
        *err = job.error;
    return session->gpu && !job.failed;
}

bool gim_session_start(gim_session *session, gim_gpu *gpu, int device, const gim_scene_desc *desc,
                       gim_error *err) {
    session->gpu = gpu;
    if (session->playback->script)
        gim_store_probe(session->project->store, session->playback->script->path);
    gim_scene_desc wanted = *desc;
    g_autofree gim_build *begun = wanted.begun = g_new0(gim_build, session->project->passes->len);
    bool started = (gpu || open_device(session, device, &wanted, err)) &&
                   (session->scene = gim_scene_new(session->gpu, session->project, &wanted, err));
    for (guint i = 0; i < session->project->passes->len; i++)
        gim_build_clear(&begun[i]);
    if (started)
        gim_scene_note_unset(session->scene, session->playback);
    return started &&
           gim_parameters_check_playback(session->scene->parameters, session->playback, err);
}

void gim_session_free(gim_session *session) {
    if (!session)
        return;
    gim_scene_free(session->scene);
    if (session->owns_gpu)
        gim_gpu_free(session->gpu);
    gim_playback_free(session->playback);
    gim_project_unref(session->project);
    g_free(session);
}

void gim_session_expect(gim_session *session, double frames) {
    double pixels = frames * session->playback->width * session->playback->height;
    if (pixels < PIXELS_WORTH_TUNING || session->is_tuned || !session->scene->desc.optimize)
        return;
    session->is_tuned = true;
    gim_scene_tune(session->scene);
}

bool gim_session_draw(gim_session *session, int frame, bool skip_image, gim_error *err) {
    int next = frame;
    if (gim_scene_has_state(session->scene)) {
        next = frame > session->drawn ? session->drawn + 1 : 0;
        if (next == 0)
            gim_scene_rewind(session->scene);
    }
    /* A caller that did not say how long its job is may turn out to have a long one. */
    session->frames_drawn += frame - next + 1;
    gim_session_expect(session, session->frames_drawn);
    for (session->drawn = -1; next <= frame; next++) {
        gim_playback_seek(session->playback, next);
        gim_frame_desc desc = {.skip_image = skip_image || next < frame};
        if (!gim_scene_draw(session->scene, session->playback, &desc, err) ||
            !gim_gpu_check(session->gpu, session->allow_cut_loops, err))
            return false;
    }
    session->drawn = frame;
    return true;
}

gim_stage *gim_session_stage(const gim_session *session, const char *pass, gim_error *err) {
    const gim_pass *found = gim_project_find_pass(session->project, pass, err);
    return found ? &session->scene->stages[found->index] : NULL;
}

gim_stage *gim_session_draw_pass(gim_session *session, const char *pass, bool skip_image,
                                 gim_error *err) {
    gim_stage *stage = gim_session_stage(session, pass, err);
    if (!stage || !gim_session_draw(session, gim_playback_first_frame(session->playback),
                                    skip_image || stage->pass->kind != GIM_PASS_IMAGE, err))
        return NULL;
    bool drawn = stage->pass->kind != GIM_PASS_SOUND ||
                 (gim_stage_draw_sound(stage, session->playback, 0, err) &&
                  gim_gpu_check(session->gpu, session->allow_cut_loops, err));
    return drawn ? stage : NULL;
}
