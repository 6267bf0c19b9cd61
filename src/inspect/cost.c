/* Counts loop turns a pixel, and names a loop that does not end. */
#include "inspect/heat_map.h"
#include "inspect/probe.h"

static gim_texel *count_turns(gim_stage *stage, gim_build *build, const gim_playback *playback,
                              gim_region region, gim_error *err) {
    if (!gim_image_check_size("the frame", region.width, region.height, err) ||
        !gim_probe_prepare(stage, build, &(gim_variant){.instrument = &GIM_INSTRUMENT_COST},
                           playback, err))
        return NULL;
    return gim_instrument_draw(build->program, stage->pass, region);
}

/* Fails if the guard or the driver stopped a loop. */
static bool check_ended(const gim_build *build, const gim_texel *texels, gim_region region,
                        gim_error *err) {
    const uint32_t *worst = texels->words;
    for (int i = 0; i < region.width * region.height; i++)
        worst = texels[i].words[0] > worst[0] ? texels[i].words : worst;
    if (!gim_gpu_take_cut(build->program->gpu) && !worst[2])
        return true;
    gim_error_set(err, GIM_CODE_ENDLESS_LOOP,
                  worst[2]
                      ? "this loop does not end: it was stopped after %u turns"
                      : "this loop does not end within the %u turns that the driver allows a pixel",
                  worst[2] ? GIM_LOOP_CAP : 65535U);
    if (worst[1])
        gim_error_locate(err, gim_stage_token(&build->assembly->fragment, (int)worst[1] - 1));
    return false;
}

bool gim_probe_loops_end(gim_stage *stage, gim_build *build, const gim_playback *playback,
                         gim_region region, gim_error *err) {
    g_autofree gim_texel *texels = count_turns(stage, build, playback, region, err);
    return texels && check_ended(build, texels, region, err);
}

gim_image *gim_probe_cost(gim_stage *stage, gim_build *build, const gim_playback *playback,
                          gim_error *err) {
    gim_region region = gim_region_of_stage(stage, playback, 0);
    g_autofree gim_texel *texels = count_turns(stage, build, playback, region, err);
    if (!texels || !check_ended(build, texels, region, err))
        return NULL;
    return gim_heat_map(texels, region.width, region.height);
}
