/* Putting a shader on the GPU. */
#include <uv.h>

#include "analysis/explain.h"
#include "render/last_driver.h"
#include "render/sound.h"
#include "render/tuning.h"
#include "session/session.h"

/* The pixels in a job that repays a second compile and a trial: about nine frames at 1280x720. */
static const double PIXELS_WORTH_TUNING = 8e6;

/* Translating for a driver that is not open yet. */
typedef struct {
    const gim_project *project;
    const gim_scene_desc *desc;
    gim_quirks guess;
    gim_error problem; /* GIM_OK if there is none */
} head_start;

static void translate_ahead(void *self) {
    head_start *job = self;
    job->guess = gim_last_driver_quirks();
    GIM_EACH_POINTER (gim_pass, pass, job->project->passes) {
        gim_variant plain = gim_scene_variant(job->desc, pass);
        gim_variant variant = gim_variant_for_driver(&plain, &job->guess);
        gim_error problem;
        if (!gim_translate_pass(pass, &variant, &job->desc->ready[pass->index], &problem)) {
            job->problem = problem;
            return;
        }
    }
}

static bool compile_alike(const gim_quirks *a, const gim_quirks *b) {
    return gim_target_equal(a->target, b->target) && a->cuts_loops == b->cuts_loops;
}

/* The compiler and the driver each take tens of milliseconds to start, so they start together. */
static gim_gpu *open_while_translating(gim_shader *shader, const gim_scene_desc *desc,
                                       gim_error *err) {
    head_start job = {.project = shader->project, .desc = desc};
    uv_thread_t thread;
    if (uv_thread_create(&thread, translate_ahead, &job) != 0)
        return gim_context_use(shader->context, err);
    gim_gpu *gpu = gim_context_use(shader->context, err);
    uv_thread_join(&thread);
    if (gpu && !compile_alike(&gpu->quirks, &job.guess)) {
        /* What failed for the guess may not fail for this driver. */
        gim_last_driver_remember(gpu);
        return gpu;
    }
    if (job.problem.status == GIM_OK)
        return gpu;
    *err = job.problem;
    return NULL;
}

static gim_scene *build_scene(gim_shader *shader, const gim_variant *image_variant,
                              gim_error *err) {
    gim_translated_pass ready[GIM_MAX_PASSES] = {0};
    gim_scene_desc desc = {.policy = &shader->policy,
                           .microphone = shader->options.microphone,
                           .notes = shader->diagnostics,
                           .textures = shader->textures,
                           .image_variant = image_variant,
                           .ready = ready,
                           .is_adjustable = shader->is_adjustable,
                           .only_reuses = shader->only_reuses};
    bool is_deferred = shader->context && !shader->context->gpu;
    gim_gpu *gpu = is_deferred ? open_while_translating(shader, &desc, err)
                               : gim_context_use(shader->context, err);
    gim_scene *scene = gpu ? gim_scene_new(gpu, shader->project, &desc, err) : NULL;
    for (int i = 0; i < GIM_COUNT(ready); i++)
        gim_translated_pass_clear(&ready[i]);
    return scene;
}

static bool check_against_scene(gim_shader *shader, const gim_scene *scene, gim_error *err) {
    gim_translated_pass passes[GIM_MAX_PASSES];
    GIM_EACH_PASS(gpu_pass, scene)
    passes[gpu_pass->pass->index] = (gim_translated_pass){
        .assembly = gpu_pass->build.assembly, .translation = gpu_pass->build.program->translation};
    if (!gim_session_reflect(shader, passes, err))
        return false;
    if (!shader->tolerates_parameters && !gim_shader_check_parameters(shader, err))
        return false;
    gim_parameters_note_unset(shader->parameters, shader->playback, shader->diagnostics);
    return true;
}

void gim_session_note_missing_vr(const gim_shader *shader) {
    if (shader->project->camera->is_for_vr)
        return;
    GIM_EACH (gim_event, event, shader->settings->events)
        if (event->kind == GIM_EVENT_VR && event->shows_vr)
            gim_diagnostics_note(shader->diagnostics, GIM_CODE_NO_ENTRY,
                                 "--vr has no effect: there is no mainVR, or mainImage uses the "
                                 "camera itself");
}

bool gim_session_compile(gim_shader *shader, const gim_variant *image_variant, gim_error *err) {
    if (shader->scene)
        return gim_context_use(shader->context, err);
    if (!gim_shader_is_loaded(shader, err))
        return false;
    gim_error problem;
    g_autoptr(gim_scene) scene = build_scene(shader, image_variant, &problem);
    const GPtrArray *passes = shader->project->passes;
    if (!scene && !gim_session_refuse_stage(shader->project, &problem))
        gim_explain_failure((gim_pass *const *)passes->pdata, (int)passes->len, &problem,
                            shader->diagnostics);
    if (!scene || !check_against_scene(shader, scene, &problem))
        return gim_session_report(shader, &problem, err);
    shader->scene = g_steal_pointer(&scene);
    gim_scene_choose_entries(shader->scene, shader->playback);
    gim_session_note_missing_vr(shader);
    gim_session_attach_expression(shader);
    return true;
}

bool gim_shader_compile(gim_shader *shader, gim_error *err) {
    return gim_session_compile(shader, NULL, err);
}

bool gim_session_has_entry(const gim_shader *shader) {
    const gim_unit *unit = gim_project_image(shader->project)->fragment;
    return gim_unit_declares(unit, "mainImage") || gim_unit_declares(unit, "main") ||
           gim_unit_declares(unit, "mainVR");
}

gim_shader *gim_shader_load(gim_context *context, const gim_shader_desc *desc, gim_error *err) {
    static const gim_variant NO_ENTRY = {.instrument = &GIM_INSTRUMENT_VERDICT,
                                         .entry = "void gim_entry() {}"};
    g_autoptr(gim_shader) shader = gim_shader_open(context, desc, NULL);
    if (!gim_shader_is_loaded(shader, err))
        return NULL;
    return gim_session_compile(shader, gim_session_has_entry(shader) ? NULL : &NO_ENTRY, err)
               ? g_steal_pointer(&shader)
               : NULL;
}

bool gim_shader_tune(gim_shader *shader) {
    if (shader->is_tuned || !shader->optimizes || !gim_shader_compile(shader, NULL))
        return false;
    shader->is_tuned = true;
    return gim_scene_tune(shader->scene);
}

void gim_session_expect(gim_shader *shader, double frames) {
    double pixels = frames * shader->playback->width * shader->playback->height;
    if (pixels >= PIXELS_WORTH_TUNING && !shader->options.manual_tuning)
        gim_shader_tune(shader);
}

gim_shader_traits gim_shader_get_traits(const gim_shader *shader) {
    const gim_scene *scene = shader->scene;
    if (!scene)
        return (gim_shader_traits){0};
    unsigned flags = 0;
    GIM_EACH_PASS(gpu_pass, scene)
    flags |= gim_program_host_flags(gpu_pass->build.program, gpu_pass->pass);
    return (gim_shader_traits){
        .has_state = gim_scene_has_state(scene),
        .is_animated = gim_scene_is_animated(scene, shader->playback),
        .has_sound = gim_scene_has_sound(scene),
        .reads_keyboard = gim_scene_has_feed(scene, GIM_INPUT_KEYBOARD),
        .reads_microphone = gim_scene_has_feed(scene, GIM_INPUT_MICROPHONE),
        .reads_hover = flags & GIM_HOST_HOVER,
        .image_has_history = gim_gpu_pass_has_history(gim_scene_image(scene)),
        .may_tune = shader->optimizes && !shader->is_tuned && gim_scene_may_tune(scene)};
}
