#include "render/accumulator.h"

#include "base/loop.h"

/* With a weight, decodes a sample for adding. With 0, encodes the sum. */
static void filter(gim_gpu *gpu, const gim_accumulation *desc, float weight,
                   const gim_texture *source, gim_texture *target) {
    GLuint program = gim_program_builtin(gpu, "average.glsl");
    glUniform1f(glGetUniformLocation(program, "weight"), weight);
    glUniform1i(glGetUniformLocation(program, "is_linear"), desc->is_linear);
    glUniform1i(glGetUniformLocation(program, "has_alpha"), desc->alpha);
    gim_draw_filter(gpu, source, target);
}

static bool draw_image(gim_scene *scene, const gim_playback *playback, const gim_region *region,
                       gim_error *err) {
    gim_gpu_pass *image = gim_scene_image(scene);
    if (!gim_gpu_pass_use(image, image->build.program, playback, err))
        return false;
    gim_draw(image->build.program, image->pass, region);
    return !gim_gpu_has_failed(scene->gpu) || gim_gpu_check(scene->gpu, err);
}

static bool add_moment(gim_accumulator *accumulator, gim_scene *scene, const gim_playback *playback,
                       gim_region region, gim_error *err) {
    int side = accumulator->desc.supersample;
    float weight = 1.F / (float)gim_accumulation_samples(&accumulator->desc);
    region.target = &accumulator->sample;
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            region.jitter[0] = (column + 0.5) / side - 0.5;
            region.jitter[1] = (row + 0.5) / side - 0.5;
            if (!draw_image(scene, playback, &region, err))
                return false;
            glEnable(GL_BLEND);
            glBlendFunc(GL_ONE, GL_ONE);
            filter(scene->gpu, &accumulator->desc, weight, &accumulator->sample, &accumulator->sum);
            glDisable(GL_BLEND);
        }
    return true;
}

static bool add_moments(gim_accumulator *accumulator, gim_scene *scene,
                        const gim_playback *playback, gim_region region, gim_error *err) {
    const gim_accumulation *desc = &accumulator->desc;
    if (desc->motion_blur == 1)
        return add_moment(accumulator, scene, playback, region, err);
    g_autoptr(gim_playback) moment = gim_playback_copy(playback);
    for (int i = 0; i < desc->motion_blur; i++) {
        double delay = playback->time_delta * desc->shutter * (i + 0.5) / desc->motion_blur;
        moment->time = gim_loop_wrap(playback->time + delay, playback->loop);
        if (!gim_scene_draw(scene, moment, &(gim_frame_desc){.skip_image = true}, NULL, err))
            return false;
        if (!add_moment(accumulator, scene, moment, region, err))
            return false;
    }
    return true;
}

/* Tiles at the frame's edge are smaller, and reuse the larger texture. */
static void grow(gim_gpu *gpu, gim_texture *texture, GLenum format, const gim_region *region) {
    gim_texture_shape(gpu, texture, GL_TEXTURE_2D, format, MAX(texture->width, region->width),
                      MAX(texture->height, region->height), false);
}

bool gim_accumulator_draw(gim_accumulator *accumulator, gim_scene *scene,
                          const gim_playback *playback, gim_region region, gim_error *err) {
    gim_gpu *gpu = scene->gpu;
    grow(gpu, &accumulator->tile, accumulator->desc.as_floats ? GL_RGBA32F : GL_RGBA8, &region);
    region.target = &accumulator->tile;
    if (gim_accumulation_samples(&accumulator->desc) == 1)
        return draw_image(scene, playback, &region, err);

    grow(gpu, &accumulator->sample, GL_RGBA32F, &region);
    grow(gpu, &accumulator->sum, GL_RGBA32F, &region);
    gim_texture_attach(gpu, &accumulator->sum, 0);
    gim_texture_zero_attached(&accumulator->sum);
    if (!add_moments(accumulator, scene, playback, region, err))
        return false;
    filter(gpu, &accumulator->desc, 0, &accumulator->sum, &accumulator->tile);
    return true;
}

void gim_accumulator_clear(gim_accumulator *accumulator) {
    gim_texture_clear(&accumulator->tile);
    gim_texture_clear(&accumulator->sample);
    gim_texture_clear(&accumulator->sum);
}
