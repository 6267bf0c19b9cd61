/* Switching passes between mainImage and mainVR. Each has programs of its own, so nothing in mainVR
 * can slow or break the picture of mainImage. */
#include "render/expression_values.h"
#include "render/scene.h"

static bool offers_vr(const gim_gpu_pass *gpu_pass) {
    bool is_drawn = gpu_pass->pass->kind != GIM_PASS_IMAGE || gpu_pass->scene->draws_image;
    return gpu_pass->pass->offers_vr && is_drawn && !gpu_pass->has_broken_vr;
}

bool gim_scene_offers_vr(const gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (offers_vr(gpu_pass))
        return true;
    return false;
}

static void swap_entries(gim_gpu_pass *gpu_pass) {
    gim_idle_entry next = gpu_pass->idle_entry;
    gpu_pass->idle_entry = (gim_idle_entry){.build = gpu_pass->build,
                                            .tuning_result = gpu_pass->tuning_result,
                                            .instrumented = gpu_pass->instrumented};
    gpu_pass->build = next.build;
    gpu_pass->tuning_result = next.tuning_result;
    gpu_pass->instrumented = next.instrumented;
    gpu_pass->calls_vr = !gpu_pass->calls_vr;
}

/* It is linked too, since the driver may refuse it. */
static bool build_vr(gim_gpu_pass *gpu_pass, gim_error *err) {
    gim_variant variant = {.is_adjustable =
                               gpu_pass->idle_entry.build.assembly->variant.is_adjustable};
    if (gim_gpu_pass_build(gpu_pass, &variant, NULL, &gpu_pass->build, err) &&
        gim_program_use(gpu_pass->build.program, err))
        return true;
    gim_build_clear(&gpu_pass->build);
    return false;
}

static void switch_entry(gim_gpu_pass *gpu_pass) {
    swap_entries(gpu_pass);
    gim_error problem;
    if (!gpu_pass->build.program && !build_vr(gpu_pass, &problem)) {
        swap_entries(gpu_pass);
        gpu_pass->has_broken_vr = true;
        gim_diagnostics_note(gpu_pass->scene->notes, problem.code,
                             "%s keeps to mainImage, because its mainVR cannot be used: %s",
                             gpu_pass->pass->name, problem.message);
        return;
    }
    g_hash_table_remove_all(gpu_pass->visits);
    gim_gpu_pass_set_visit(gpu_pass, gpu_pass->expression.visit);
    g_array_set_size(gpu_pass->drawn_from, 0);
    gim_gpu_pass_note_discards(gpu_pass);
}

void gim_scene_choose_entries(gim_scene *scene, const gim_playback *playback) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (offers_vr(gpu_pass) && gpu_pass->calls_vr != playback->camera.now.shows_vr)
        switch_entry(gpu_pass);
}
