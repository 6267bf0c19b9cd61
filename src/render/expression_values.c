#include "render/expression_values.h"

#include "render/scene.h"

void gim_gpu_pass_set_visit(gim_gpu_pass *gpu_pass, const gim_visit *visit) {
    gim_build_clear(&gpu_pass->expression.build);
    g_clear_pointer(&gpu_pass->expression.failure, g_free);
    gpu_pass->expression.visit = visit;
}

static bool build_once(gim_gpu_pass *gpu_pass, gim_error *err) {
    gim_pass_expression *expression = &gpu_pass->expression;
    if (expression->build.program)
        return true;
    if (!expression->failure) {
        bool has_meshes = gpu_pass->pass->vertex != NULL;
        gim_variant variant = {.instrument =
                                   has_meshes ? &GIM_INSTRUMENT_MESH_VALUE : &GIM_INSTRUMENT_VALUE,
                               .visit = expression->visit};
        gim_error problem;
        if (gim_gpu_pass_build(gpu_pass, &variant, NULL, &expression->build, &problem))
            return true;
        expression->failure = g_memdup2(&problem, sizeof problem);
    }
    if (err)
        *err = *expression->failure;
    return false;
}

gim_texel *gim_draw_values(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region region,
                           bool wants_fourth, gim_error *err) {
    if (!gim_scene_check_size(gpu_pass, region.width, region.height, err))
        return NULL;
    if (!build_once(gpu_pass, err))
        return NULL;
    gim_program *program = gpu_pass->expression.build.program;
    if (!gim_gpu_pass_use(gpu_pass, program, playback, err))
        return NULL;
    GIM_SET(program, "gim_wants_fourth", wants_fourth);
    g_autofree gim_texel *texels = gim_instrument_draw(program, gpu_pass->pass, region);
    if (!gim_gpu_check(program->gpu, err))
        return NULL;
    return g_steal_pointer(&texels);
}
