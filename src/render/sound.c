#include "render/sound.h"

static GPtrArray *tracks_of(const gim_scene *scene) {
    GPtrArray *tracks = g_ptr_array_new();
    for (int i = 0; i < scene->count * GIM_CHANNELS; i++) {
        const gim_feed *feed = scene->stages[i / GIM_CHANNELS].feeds[i % GIM_CHANNELS];
        if (feed && feed->track && !g_ptr_array_find(tracks, feed->track, NULL))
            g_ptr_array_add(tracks, feed->track);
    }
    return tracks;
}

bool gim_scene_has_sound(const gim_scene *scene) {
    g_autoptr(GPtrArray) tracks = tracks_of(scene);
    return tracks->len || scene->stages->pass->kind == GIM_PASS_SOUND;
}

bool gim_stage_prepare_sound(gim_stage *stage, const gim_playback *playback, int block,
                             gim_region *region, gim_error *err) {
    gim_program *program = stage->build.program;
    gim_texture *target = gim_stage_result(stage);
    gim_texture_shape(program->gpu, target, GL_TEXTURE_2D, GL_RGBA32F, GIM_SOUND_BLOCK_SIDE,
                      GIM_SOUND_BLOCK_SIDE, false);
    if (!gim_stage_select_inputs(stage, playback, err) ||
        !gim_stage_feed(stage, program, playback, NULL, err))
        return false;
    double first = (double)block * GIM_SOUND_BLOCK;
    GIM_SET(program, "gim_first_sample", first);
    GIM_SET(program, "gim_block_start", first / GIM_AUDIO_RATE);
    GIM_SET(program, "iSampleOffset", first);
    GIM_SET(program, "iTimeOffset", first / GIM_AUDIO_RATE);
    *region = gim_region_whole(target, 0);
    return true;
}

bool gim_stage_draw_sound(gim_stage *stage, const gim_playback *playback, int block,
                          gim_error *err) {
    gim_region region;
    if (!gim_stage_prepare_sound(stage, playback, block, &region, err))
        return false;
    gim_draw(stage->build.program, stage->pass, &region);
    return true;
}

static int16_t saturate(float level) {
    return (int16_t)(isnan(level) ? 0 : CLAMP(floorf(level), INT16_MIN, INT16_MAX));
}

bool gim_scene_sound(gim_scene *scene, const gim_playback *playback, int block, gim_sample *out,
                     gim_error *err) {
    gim_stage *stage = scene->stages;
    memset(out, 0, GIM_SOUND_BLOCK * sizeof *out);
    if (stage->pass->kind == GIM_PASS_SOUND) {
        if (!gim_stage_draw_sound(stage, playback, block, err))
            return false;
        g_autoptr(gim_image) levels =
            gim_texture_download(scene->gpu, gim_stage_result(stage), 0, true);
        const float *level = levels->data;
        for (int i = 0; i < GIM_SOUND_BLOCK; i++, level += 4)
            out[i] = (gim_sample){saturate(level[0] * 32768), saturate(level[1] * 32768)};
    }
    g_autoptr(GPtrArray) tracks = tracks_of(scene);
    g_autofree gim_sample *part = g_new(gim_sample, GIM_SOUND_BLOCK);
    GIM_EACH_POINTER (GArray, track, tracks) {
        gim_audio_copy(track, (int64_t)block * GIM_SOUND_BLOCK, part, GIM_SOUND_BLOCK);
        for (int i = 0; i < GIM_SOUND_BLOCK; i++)
            out[i] = (gim_sample){saturate((float)(out[i].left + part[i].left)),
                                  saturate((float)(out[i].right + part[i].right))};
    }
    return true;
}
