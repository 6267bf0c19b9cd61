#include "render/loop_counts.h"

#include "render/records.h"

/* The words that GIM_INSTRUMENT_COST writes. */
enum { ITERATIONS = 0, LONGEST_LOOP = 1, WAS_STOPPED = 2 };

static void blame_loop(const gim_build *build, const gim_texel *worst, gim_error *err) {
    if (worst->words[WAS_STOPPED])
        gim_error_set(err, GIM_CODE_ENDLESS_LOOP,
                      "this loop does not end: it was stopped after %d turns", GIM_LOOP_CAP);
    else
        gim_error_set(
            err, GIM_CODE_ENDLESS_LOOP,
            "this loop does not end within the 65535 turns that the driver allows a pixel");
    if (worst->words[LONGEST_LOOP])
        gim_error_locate(
            err, gim_stage_token(&build->assembly->fragment, (int)worst->words[LONGEST_LOOP] - 1));
}

uint32_t *gim_count_iterations(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                               gim_region region, gim_error *err) {
    if (!gim_image_check_size("the frame", region.width, region.height, err))
        return NULL;
    const gim_build *build =
        gim_gpu_pass_use_instrument(gpu_pass, &GIM_INSTRUMENT_COST, playback, err);
    if (!build)
        return NULL;
    g_autofree gim_texel *texels = gim_instrument_draw(build->program, gpu_pass->pass, region);
    size_t count = (size_t)region.width * region.height;
    g_autofree uint32_t *iterations = g_new(uint32_t, count);
    const gim_texel *worst = texels;
    for (size_t i = 0; i < count; i++) {
        iterations[i] = texels[i].words[ITERATIONS];
        if (iterations[i] > worst->words[ITERATIONS])
            worst = &texels[i];
    }
    if (!gim_gpu_take_cut(build->program->gpu) && !worst->words[WAS_STOPPED])
        return g_steal_pointer(&iterations);
    blame_loop(build, worst, err);
    return NULL;
}
