#include "render/loop_counts.h"

#include "render/loop_reports.h"
#include "render/records.h"

/* The words that GIM_INSTRUMENT_COST writes. */
enum { ITERATIONS = 0, LONGEST_LOOP = 1, WAS_STOPPED = 2 };

/* The driver tells only that it cut some loop. The counts say which. */
static void blame_cut_loop(const gim_build *build, const gim_texel *worst, gim_error *err) {
    if (!worst->words[LONGEST_LOOP])
        return;
    gim_error_set(err, GIM_CODE_CUT_LOOP,
                  "this loop does not end within the 65535 turns that the driver allows a pixel");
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
    gim_error problem;
    if (gim_gpu_check(build->program->gpu, &problem)) {
        if (!worst->words[WAS_STOPPED])
            return g_steal_pointer(&iterations);
        gim_loop_report_stop(build->program, worst->words[LONGEST_LOOP], false, &problem);
    } else if (problem.code == GIM_CODE_CUT_LOOP) {
        blame_cut_loop(build, worst, &problem);
    }
    if (err)
        *err = problem;
    return NULL;
}
