/* The supersampled picture that a window shows of a still frame. */
#include "gimbal/refine.h"

#include "render/accumulator.h"
#include "session/session.h"

/* Samples between the texels of such an input would blend its neighbours. */
static bool reads_texel_for_pixel(gim_gpu_pass *image) {
    const gim_texture *picture = gim_gpu_pass_result(image);
    GIM_EACH_POINTER (gim_binding, binding, image->bindings) {
        if (!gim_binding_is_read(image, binding, image->build.program))
            continue;
        const gim_texture *input = binding->feed ? &binding->feed->texture : NULL;
        if (binding->input.pass)
            input = gim_gpu_pass_result(&image->scene->passes[binding->input.pass->index]);
        if (input && input->width == picture->width && input->height == picture->height)
            return true;
    }
    return false;
}

bool gim_shader_may_refine(const gim_shader *shader) {
    if (!shader->drawn || !shader->scene->draws_image || gim_session_reads_live_media(shader))
        return false;
    gim_gpu_pass *image = gim_scene_image(shader->scene);
    bool is_whole = gim_gpu_pass_result(image)->id && !image->is_stale && !image->drawn.coarseness;
    return is_whole && !gim_gpu_pass_is_refined(image) && !gim_gpu_pass_has_history(image) &&
           !reads_texel_for_pixel(image);
}

/* Takes the texture, and leaves none in its place. */
static void set_refined(gim_gpu_pass *image, gim_texture *refined) {
    gim_texture_clear(&image->refined);
    image->refined = *refined;
    image->refined_from = gim_gpu_pass_result(image)->version;
    *refined = (gim_texture){0};
}

bool gim_shader_refine(gim_shader *shader, int supersample, gim_error *err) {
    if (supersample < 1 || supersample > GIM_MAX_SUPERSAMPLE)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the samples along a side must be from 1 to %d",
                        GIM_MAX_SUPERSAMPLE);
    gim_gpu_pass *image = gim_session_drawn_pass(shader, gim_shader_pass_count(shader) - 1, err);
    if (!image)
        return false;
    if (!shader->scene->draws_image || gim_gpu_pass_has_history(image))
        return gim_fail(err, GIM_CODE_ARGUMENT, "this Image pass cannot be drawn again");

    gim_accumulator accumulator = {.desc = {.supersample = supersample, .motion_blur = 1}};
    gim_region frame = gim_gpu_pass_frame(image, shader->drawn, 0);
    bool gave_way = shader->policy.gives_way;
    shader->policy.gives_way = true;
    bool is_drawn = gim_accumulator_draw(&accumulator, shader->scene, shader->drawn, frame, err) &&
                    gim_gpu_check(shader->scene->gpu, err);
    shader->policy.gives_way = gave_way;
    if (is_drawn)
        set_refined(image, &accumulator.tile);
    gim_accumulator_clear(&accumulator);
    return is_drawn;
}

bool gim_shader_take_refined(gim_shader *shader, gim_shader *clone) {
    if (!shader->scene || !clone->scene || shader == clone)
        return false;
    gim_gpu_pass *image = gim_scene_image(shader->scene);
    gim_gpu_pass *copy = gim_scene_image(clone->scene);
    if (!copy->refined.id || copy->refined_from != gim_gpu_pass_result(image)->version)
        return false;
    if (!gim_context_use(shader->context, NULL))
        return false;
    set_refined(image, &copy->refined);
    return true;
}

bool gim_shader_drop_refined(gim_shader *shader) {
    gim_gpu_pass *image = shader->scene ? gim_scene_image(shader->scene) : NULL;
    if (!image || !gim_gpu_pass_is_refined(image) || !gim_context_use(shader->context, NULL))
        return false;
    gim_texture_clear(&image->refined);
    return true;
}
