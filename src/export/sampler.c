#include "export/sampler.h"

static void filter(gim_gpu *gpu, const gim_sampling_desc *desc, float weight,
                   const gim_texture *source, gim_texture *target) {
    GLuint program = gim_program_builtin(gpu, "average.glsl");
    glUniform1f(glGetUniformLocation(program, "weight"), weight);
    glUniform1i(glGetUniformLocation(program, "is_linear"), desc->is_linear);
    glUniform1i(glGetUniformLocation(program, "has_alpha"), desc->alpha);
    gim_draw_filter(gpu, source, target);
}

static bool add_moment(gim_sampler *sampler, gim_stage *stage, const gim_playback *playback,
                       gim_region region, gim_error *err) {
    int side = MAX(sampler->desc.supersample, 1);
    float weight = 1.F / (float)(side * side * MAX(sampler->desc.motion_blur, 1));
    region.target = &sampler->sample;
    for (int i = 0; i < side * side; i++) {
        int column = i % side, row = i / side;
        region.jitter[0] = (column + 0.5) / side - 0.5;
        region.jitter[1] = (row + 0.5) / side - 0.5;
        if (!gim_stage_feed(stage, stage->build.program, playback, NULL, err))
            return false;
        gim_draw(stage->build.program, stage->pass, &region);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
        filter(stage->scene->gpu, &sampler->desc, weight, &sampler->sample, &sampler->sum);
        glDisable(GL_BLEND);
    }
    return true;
}

bool gim_sampler_draw(gim_sampler *sampler, gim_scene *scene, gim_playback *playback,
                      gim_region region, gim_error *err) {
    const gim_sampling_desc *desc = &sampler->desc;
    gim_stage *stage = gim_scene_image(scene);
    if (gim_sampling_is_plain(desc)) {
        if (!gim_stage_feed(stage, stage->build.program, playback, NULL, err))
            return false;
        gim_draw(stage->build.program, stage->pass, &region);
        return true;
    }
    int width = region.target->width, height = region.target->height;
    gim_texture_shape(scene->gpu, &sampler->sample, GL_TEXTURE_2D, GL_RGBA32F, width, height,
                      false);
    gim_texture_shape(scene->gpu, &sampler->sum, GL_TEXTURE_2D, GL_RGBA32F, width, height, false);
    gim_texture_attach(scene->gpu, &sampler->sum, 0);
    gim_texture_zero_attached(&sampler->sum);

    double time = playback->time;
    bool drawn = true;
    for (int moment = 0; drawn && moment < MAX(desc->motion_blur, 1); moment++) {
        if (desc->motion_blur > 1) {
            playback->time =
                time + playback->time_delta * desc->shutter * (moment + 0.5) / desc->motion_blur;
            drawn = gim_scene_draw(scene, playback, &(gim_frame_desc){.skip_image = true}, err);
        }
        drawn = drawn && add_moment(sampler, stage, playback, region, err);
    }
    playback->time = time;
    filter(scene->gpu, desc, 0, &sampler->sum, region.target);
    return drawn;
}

void gim_sampler_clear(gim_sampler *sampler) {
    gim_texture_clear(&sampler->sample);
    gim_texture_clear(&sampler->sum);
}
