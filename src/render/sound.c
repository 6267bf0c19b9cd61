#include "render/sound.h"

G_STATIC_ASSERT(GIM_SOUND_BLOCK == GIM_SOUND_BLOCK_SIDE * GIM_SOUND_BLOCK_SIDE);
G_STATIC_ASSERT((int)GIM_SOUND_RATE == (int)GIM_AUDIO_RATE);

/* A level of 1 from the shader is this many steps of a 16-bit sample. */
static const float FULL_SCALE = 32768;

/* Each audio file once, however many inputs read it. */
static GPtrArray *tracks_of(const gim_scene *scene) {
    GPtrArray *tracks = g_ptr_array_new();
    GIM_EACH_PASS(gpu_pass, scene)
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        GArray *track = binding->feed ? binding->feed->track : NULL;
        if (track && !g_ptr_array_find(tracks, track, NULL))
            g_ptr_array_add(tracks, track);
    }
    return tracks;
}

gim_gpu_pass *gim_scene_sound_pass(const gim_scene *scene) {
    const gim_pass *pass = gim_project_pass_of_kind(scene->project, GIM_PASS_SOUND);
    return pass ? &scene->passes[pass->index] : NULL;
}

bool gim_scene_has_sound(const gim_scene *scene) {
    g_autoptr(GPtrArray) tracks = tracks_of(scene);
    return tracks->len || gim_scene_sound_pass(scene);
}

static bool draw_block(gim_gpu_pass *sound, const gim_playback *playback, const gim_drawer *drawer,
                       gim_error *err) {
    gim_region region = gim_gpu_pass_frame(sound, playback, 0);
    region.target = gim_gpu_pass_result(sound);
    gim_texture_shape(sound->scene->gpu, region.target, GL_TEXTURE_2D, GL_RGBA32F, region.width,
                      region.height, false);
    gim_bindings_select(sound);
    if (!gim_gpu_pass_use(sound, sound->build.program, playback, err))
        return false;
    if (drawer)
        return drawer->draw(drawer->self, sound, &region, err);
    gim_draw(sound->build.program, sound->pass, &region);
    return true;
}

bool gim_draw_sound(gim_gpu_pass *sound, const gim_playback *playback, int block,
                    const gim_drawer *drawer, gim_error *err) {
    sound->first_sample = (double)block * GIM_SOUND_BLOCK;
    bool drawn = draw_block(sound, playback, drawer, err);
    sound->first_sample = 0;
    return drawn;
}

static int16_t saturate(float level) {
    return (int16_t)(isnan(level) ? 0 : CLAMP(floorf(level), INT16_MIN, INT16_MAX));
}

bool gim_scene_mix_sound(gim_scene *scene, const gim_playback *playback, int block, gim_sample *out,
                         gim_error *err) {
    gim_gpu_pass *sound = gim_scene_sound_pass(scene);
    memset(out, 0, GIM_SOUND_BLOCK * sizeof *out);
    if (sound) {
        if (!gim_draw_sound(sound, playback, block, NULL, err))
            return false;
        g_autoptr(gim_image) levels =
            gim_texture_download(scene->gpu, gim_gpu_pass_result(sound), 0, true);
        const float(*texels)[4] = levels->data;
        for (int i = 0; i < GIM_SOUND_BLOCK; i++)
            out[i] = (gim_sample){.left = saturate(texels[i][0] * FULL_SCALE),
                                  .right = saturate(texels[i][1] * FULL_SCALE)};
    }
    g_autoptr(GPtrArray) tracks = tracks_of(scene);
    g_autofree gim_sample *part = g_new(gim_sample, GIM_SOUND_BLOCK);
    GIM_EACH_POINTER (GArray, track, tracks) {
        gim_audio_copy(track, (int64_t)block * GIM_SOUND_BLOCK, part, GIM_SOUND_BLOCK);
        for (int i = 0; i < GIM_SOUND_BLOCK; i++)
            out[i] = (gim_sample){.left = saturate((float)(out[i].left + part[i].left)),
                                  .right = saturate((float)(out[i].right + part[i].right))};
    }
    return true;
}
