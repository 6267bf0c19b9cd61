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
    GLenum kind = GL_TEXTURE_2D;
    if (sampler == GIM_SAMPLER_CUBE)
        kind = GL_TEXTURE_CUBE_MAP;
    else if (sampler == GIM_SAMPLER_3D)
        kind = GL_TEXTURE_3D;
    else if (sampler == GIM_SAMPLER_1D)
        kind = GL_TEXTURE_1D;
    int depth = kind == GL_TEXTURE_3D ? NOISE_SIDE : 1;
    g_autoptr(gim_image) noise = gim_image_new(NOISE_SIDE, NOISE_SIDE, depth, 4, false);
    g_autoptr(GRand) random = g_rand_new_with_seed(NOISE_SEED);
    for (size_t i = 0; i < gim_image_row_size(noise) * NOISE_SIDE * depth; i++)
        ((uint8_t *)noise->data)[i] = (uint8_t)g_rand_int(random);
    for (int face = 0; face < (kind == GL_TEXTURE_CUBE_MAP ? GIM_CUBE_FACES : 1); face++)
        gim_texture_upload(texture, kind, face, noise, false);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

/* Puts noise behind every sampler of the current program. `noise` has a texture for each kind. */
static void bind_noise(const gim_program *program, gim_texture *noise, gim_frame_inputs *frame) {
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        int unit = gim_program_unit(program, uniform);
        if (unit < 0)
            continue;
        gim_texture *texture = &noise[uniform->sampler];
        if (!texture->id)
            make_noise(texture, uniform->sampler);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(texture->kind, texture->id);
        glBindSampler(unit, 0);
        if (uniform->channel != GIM_KEYBOARD_CHANNEL)
            memcpy(frame->channel_sizes[uniform->channel],
                   (double[]){texture->width, texture->height, texture->depth}, 3 * sizeof(double));
    }
}

static bool draw_moments(const gim_gpu_pass *gpu_pass, gim_program *program, gim_texture *noise,
                         gim_texture *target, gim_error *err) {
    g_autoptr(gim_playback) playback = gim_playback_new();
    playback->width = TRIAL_WIDTH;
    playback->height = TRIAL_HEIGHT;
    gim_frame_inputs frame = {.playback = playback, .pass = gpu_pass->pass};
    if (!gim_program_use(program, err))
        return false;
    program->gpu->policy =
        (gim_draw_policy){.gives_way = true, .monitor = gpu_pass->scene->policy->monitor};
    bind_noise(program, noise, &frame);
    for (int i = 0; i < GIM_COUNT(MOMENTS); i++) {
        gim_playback_seek(playback, MOMENTS[i].frame);
        memcpy(playback->mouse, MOMENTS[i].mouse, sizeof playback->mouse);
        gim_region region = gim_gpu_pass_frame(gpu_pass, playback, 0);
        region.width = TRIAL_WIDTH;
        region.height = TRIAL_HEIGHT;
        region.target = target;
        region.target_y = i * TRIAL_HEIGHT;
        gim_write_uniforms(program, &frame, NULL);
        gim_draw(program, gpu_pass->pass, &region);
        if (!gim_gpu_check(program->gpu, err))
            return false;
    }
    return true;
}

/* The floats that the program draws at each moment, one frame above another; NULL on failure. Every
 * parameter has its default. */
static gim_image *draw_trial(const gim_gpu_pass *gpu_pass, gim_program *program, gim_error *err) {
    gim_texture noise[GIM_SAMPLER_KIND_COUNT] = {0};
    gim_texture target = {0};
    gim_texture_shape(program->gpu, &target, GL_TEXTURE_2D, GL_RGBA32F, TRIAL_WIDTH,
                      TRIAL_HEIGHT * GIM_COUNT(MOMENTS), false);
    bool drawn = draw_moments(gpu_pass, program, noise, &target, err);
    gim_image *floats = drawn ? gim_texture_download(program->gpu, &target, 0, true) : NULL;
    gim_texture_clear(&target);
    for (int i = 0; i < GIM_COUNT(noise); i++)
        gim_texture_clear(&noise[i]);
    return floats;
}

/* Sets `err` only if a draw failed. */
static bool passes_trial(const gim_gpu_pass *gpu_pass, gim_program *faster, gim_error *err) {
    g_autoptr(gim_image) expected = draw_trial(gpu_pass, gpu_pass->build.program, err);
    g_autoptr(gim_image) actual = expected ? draw_trial(gpu_pass, faster, err) : NULL;
    if (!actual)
        return false;
    size_t size = gim_image_row_size(actual) * actual->height, pixel_size = 4 * sizeof(float);
    /* A picture of one colour shows that the trial did not reach the shader's work. */
    bool is_blank = memcmp(actual->data, (char *)actual->data + pixel_size, size - pixel_size) == 0;
    return !is_blank && memcmp(expected->data, actual->data, size) == 0;
}

static bool is_trusted(const gim_gpu_pass *gpu_pass, gim_program *faster) {
    const gim_gpu *gpu = faster->gpu;
    g_autofree char *subject = g_strdup_printf("trial %s %d %s %s", faster->key,
                                               gpu_pass->pass->kind, gpu->renderer, gpu->version);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject, -1);
    g_autoptr(json_t) verdict = gim_cache_load(key);
    if (!verdict) {
        gim_error problem = {.status = GIM_OK};
        verdict = json_boolean(passes_trial(gpu_pass, faster, &problem));
        /* A trial that was interrupted says nothing about the program. */
        if (problem.code != GIM_CODE_ABANDONED && problem.status != GIM_ERR_GL)
            gim_cache_save(key, verdict);
    }
    return json_is_true(verdict);
}

static bool may_tune(const gim_gpu_pass *gpu_pass, gim_tuning tuning) {
    const gim_translation *plain = gim_gpu_pass_translation(gpu_pass);
    bool is_picture =
        gpu_pass->pass->kind != GIM_PASS_SOUND && !gpu_pass->build.program->instrument;
    return gim_tuning_is_on(tuning) && is_picture && !gpu_pass->pass->vertex && plain->has_loops &&
           !plain->guards_fragment;
}

bool gim_gpu_pass_tune(gim_gpu_pass *gpu_pass, gim_tuning tuning) {
    if (!may_tune(gpu_pass, tuning))
        return false;
    g_auto(gim_build) build = {0};
    if (!gim_gpu_pass_build(gpu_pass, &(gim_variant){.tuning = tuning}, NULL, &build, NULL) ||
        !build.program->translation->tuned)
        return false;
    gpu_pass->tuning_result =
        is_trusted(gpu_pass, build.program) ? GIM_TUNING_USED : GIM_TUNING_REJECTED;
    if (gpu_pass->tuning_result == GIM_TUNING_REJECTED)
        return false;
    gim_build plain = gpu_pass->build;
    gpu_pass->build = build;
    build = plain;
    return true;
}

bool gim_scene_tune(gim_scene *scene) {
    bool changed = false;
    GIM_EACH_PASS(gpu_pass, scene)
    changed |= gim_gpu_pass_tune(gpu_pass, scene->gpu->quirks.tuning);
    return changed;
}

bool gim_scene_may_tune(const gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (may_tune(gpu_pass, scene->gpu->quirks.tuning))
        return true;
    return false;
}
