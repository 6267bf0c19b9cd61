#include "render/tuning.h"

#include "compile/cache.h"

enum { TRIAL_WIDTH = 192, TRIAL_HEIGHT = 108, NOISE_SIDE = 32, NOISE_SEED = 1 };

static const struct {
    int frame;
    double mouse[4];
} MOMENTS[] = {
    {.frame = 0},
    {.frame = 120},
    {.frame = 437, .mouse = {131, 67, 40, -25}},
    {.frame = 2021, .mouse = {59, 80, -150, -25}},
};

static void make_noise(gim_texture *texture, gim_sampler_kind sampler) {
    GLenum kind = sampler == GIM_SAMPLER_CUBE ? GL_TEXTURE_CUBE_MAP
                  : sampler == GIM_SAMPLER_3D ? GL_TEXTURE_3D
                                              : GL_TEXTURE_2D;
    int depth = kind == GL_TEXTURE_3D ? NOISE_SIDE : 1;
    g_autoptr(gim_image) noise = gim_image_new(NOISE_SIDE, NOISE_SIDE, depth, 4, false);
    g_autoptr(GRand) random = g_rand_new_with_seed(NOISE_SEED);
    for (size_t i = 0; i < gim_image_row_size(noise) * NOISE_SIDE * depth; i++)
        ((uint8_t *)noise->data)[i] = (uint8_t)g_rand_int(random);
    for (int face = 0; face < (kind == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++)
        gim_texture_upload(texture, kind, face, noise, false);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

/* The floats that the program draws at each moment, one frame above another; NULL on failure. Every
 * channel holds noise, and every parameter its default. */
static gim_image *draw_trial(const gim_stage *real, gim_program *program) {
    gim_gpu *gpu = program->gpu;
    gim_stage stage = {.scene = real->scene, .pass = real->pass};
    gim_texture noise[GIM_INPUTS] = {0}, target = {0};
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms)
        if (uniform->sampler && uniform->referenced && !stage.bound[uniform->channel]) {
            make_noise(&noise[uniform->channel], uniform->sampler);
            stage.bound[uniform->channel] = &noise[uniform->channel];
        }
    gim_texture_shape(gpu, &target, GL_TEXTURE_2D, GL_RGBA32F, TRIAL_WIDTH,
                      TRIAL_HEIGHT * GIM_COUNT(MOMENTS), false);
    g_autoptr(gim_playback) playback = gim_playback_new();
    playback->width = TRIAL_WIDTH;
    playback->height = TRIAL_HEIGHT;
    bool drawn = true;
    for (int i = 0; drawn && i < GIM_COUNT(MOMENTS); i++) {
        gim_playback_seek(playback, MOMENTS[i].frame);
        memcpy(playback->mouse, MOMENTS[i].mouse, sizeof playback->mouse);
        gim_region region = {.width = TRIAL_WIDTH,
                             .height = TRIAL_HEIGHT,
                             .target = &target,
                             .target_y = i * TRIAL_HEIGHT};
        gim_stage_size(&stage, playback, &region.frame_width, &region.frame_height);
        drawn = gim_stage_feed(&stage, program, playback, NULL, NULL);
        if (drawn)
            gim_draw(program, stage.pass, &region);
        drawn = drawn && gim_gpu_check(gpu, false, NULL);
    }
    gim_image *floats = drawn ? gim_texture_download(gpu, &target, 0, true) : NULL;
    gim_texture_clear(&target);
    for (int i = 0; i < GIM_INPUTS; i++)
        gim_texture_clear(&noise[i]);
    return floats;
}

static bool passes_trial(const gim_stage *stage, gim_program *faster) {
    g_autoptr(gim_image) expected = draw_trial(stage, stage->build.program);
    g_autoptr(gim_image) actual = expected ? draw_trial(stage, faster) : NULL;
    if (!actual)
        return false;
    size_t size = gim_image_row_size(actual) * actual->height, pixel_size = 4 * sizeof(float);
    /* A picture of one colour shows that the trial did not reach the shader's work. */
    bool is_blank = memcmp(actual->data, (char *)actual->data + pixel_size, size - pixel_size) == 0;
    return !is_blank && memcmp(expected->data, actual->data, size) == 0;
}

static bool is_trusted(const gim_stage *stage, gim_program *faster) {
    const gim_gpu *gpu = faster->gpu;
    g_autofree char *subject = g_strdup_printf("trial %s %d %s %s", faster->key, stage->pass->kind,
                                               gpu->renderer, gpu->version);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject, -1);
    g_autoptr(json_t) verdict = gim_cache_load(key);
    if (!verdict) {
        verdict = json_boolean(passes_trial(stage, faster));
        gim_cache_save(key, verdict);
    }
    return json_is_true(verdict);
}

bool gim_stage_tune(gim_stage *stage, gim_tuning tuning) {
    const gim_translation *plain = stage->build.program->translation;
    /* The trial's inputs could make a loop endless that ends with the user's own. */
    bool may_hang = plain->may_run_long && !stage->scene->gpu->quirks.cuts_loops;
    if (!gim_tuning_is_on(tuning) || !plain->has_loops || may_hang)
        return false;
    gim_variant variant = stage->build.assembly->variant;
    variant.tuning = tuning;
    g_auto(gim_build) build = {0};
    if (!gim_stage_build(stage, &variant, &build, NULL) || !build.program->translation->tuned)
        return false;
    stage->tuning_result = is_trusted(stage, build.program) ? GIM_TUNED : GIM_REJECTED;
    if (stage->tuning_result == GIM_REJECTED)
        return false;
    gim_build replaced = stage->build;
    stage->build = build;
    build = replaced;
    stage->scene->translations->pdata[stage->pass->index] = stage->build.program->translation;
    return true;
}

bool gim_scene_tune(gim_scene *scene) {
    bool changed = false;
    for (gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        bool is_instrument = stage->build.assembly->variant.instrument != NULL;
        if (stage->pass->kind != GIM_PASS_SOUND && !stage->pass->vertex && !is_instrument)
            changed |= gim_stage_tune(stage, scene->gpu->quirks.tuning);
    }
    return changed;
}
