#include "render/scene.h"

#include "compile/samplers.h"

gim_variant gim_scene_variant(const gim_scene_desc *desc, const gim_pass *pass) {
    if (desc->image_variant && pass->kind == GIM_PASS_IMAGE)
        return *desc->image_variant;
    return (gim_variant){.is_adjustable = desc->is_adjustable};
}

gim_variant gim_variant_for_driver(const gim_variant *variant, const gim_quirks *quirks) {
    gim_variant suited = *variant;
    suited.target = quirks->target;
    /* A driver that cuts loops short is its own guard. */
    suited.guard = !quirks->cuts_loops;
    return suited;
}

/* Shadertoy keeps one wrap mode for each buffer, where gimbal follows each input's own. */
static void find_readers(gim_gpu_pass *gpu_pass) {
    const gim_pass *pass = gpu_pass->pass;
    gim_pass_readers readers = gim_project_readers(gpu_pass->scene->project, pass);
    gpu_pass->is_read = readers.is_read;
    gpu_pass->needs_mipmaps = readers.needs_mipmaps;
    if (readers.wraps_differ && pass->kind == GIM_PASS_BUFFER &&
        gim_pass_source(pass)->kind == GIM_SOURCE_JSON)
        gim_diagnostics_note(gpu_pass->scene->notes, GIM_CODE_UNPORTABLE,
                             "%s is read with different wrap modes; shadertoy.com may apply one of "
                             "them to every reader",
                             pass->name);
}

static bool takes_texture(const gim_gpu_pass *gpu_pass, const gim_input *texture) {
    return gim_input_is_replaceable(
        gim_inputs_find(gpu_pass->bindings, texture->sampler, texture->channel));
}

/* The texture is sampled as the input that it replaces was. */
static void bind_texture(gim_gpu_pass *gpu_pass, const gim_input *texture) {
    const gim_input *old = gim_inputs_find(gpu_pass->bindings, texture->sampler, texture->channel);
    gim_input input = *texture;
    input.sampling = old ? old->sampling : gim_default_sampling(false);
    input.sampling.flip = false;
    gim_bindings_put(gpu_pass, &input);
}

static bool check_texture(const gim_scene *scene, const gim_input *texture, gim_error *err) {
    if (MAX(texture->image->width, texture->image->height) > scene->gpu->max_size)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "the texture for '%s' is over the device's limit of %d a side",
                        texture->sampler, scene->gpu->max_size);
    bool is_wanted = false;
    GIM_EACH_PASS(gpu_pass, scene)
    GIM_EACH (gim_uniform, uniform, gim_gpu_pass_translation(gpu_pass)->uniforms) {
        if (!takes_texture(gpu_pass, texture) || !gim_uniform_asks_for(uniform, texture))
            continue;
        if (!gim_check_sampler(gpu_pass->build.assembly, uniform, texture, err))
            return false;
        is_wanted = true;
    }
    return is_wanted ||
           gim_fail(err, GIM_CODE_UNKNOWN_NAME,
                    "no pass has a sampler '%s' that can take a texture", texture->sampler);
}

bool gim_scene_put_texture(gim_scene *scene, const gim_input *input, gim_error *err) {
    if (!check_texture(scene, input, err))
        return false;
    GIM_EACH_PASS(gpu_pass, scene) {
        if (!takes_texture(gpu_pass, input))
            continue;
        bind_texture(gpu_pass, input);
        if (!gim_bindings_open(gpu_pass, &gpu_pass->build, err))
            return false;
    }
    return true;
}

static bool build_pass(gim_gpu_pass *gpu_pass, const gim_scene_desc *desc, gim_error *err) {
    const gim_pass *pass = gpu_pass->pass;
    GIM_EACH_POINTER (gim_input, texture, desc->textures)
        if (takes_texture(gpu_pass, texture))
            bind_texture(gpu_pass, texture);
    find_readers(gpu_pass);
    gim_variant variant = gim_scene_variant(desc, pass);
    gim_translated_pass *ready = desc->ready ? &desc->ready[pass->index] : NULL;
    bool is_built = desc->only_reuses
                        ? gim_gpu_pass_reuse(gpu_pass, &variant, &gpu_pass->build, err)
                        : gim_gpu_pass_build(gpu_pass, &variant, ready, &gpu_pass->build, err);
    if (!is_built)
        return false;
    gim_gpu_pass_note_discards(gpu_pass);
    return true;
}

gim_scene *gim_scene_new(gim_gpu *gpu, const gim_project *project, const gim_scene_desc *desc,
                         gim_error *err) {
    g_autoptr(gim_scene) scene = g_new(gim_scene, 1);
    *scene = (gim_scene){.gpu = gpu,
                         .project = project,
                         .passes = g_new0(gim_gpu_pass, project->passes->len),
                         .count = (int)project->passes->len,
                         .policy = desc->policy,
                         .draws_image = !desc->image_variant,
                         .microphone = desc->microphone,
                         .notes = desc->notes};
    for (int i = 0; i < scene->count; i++)
        gim_gpu_pass_init(&scene->passes[i], scene, project->passes->pdata[i]);
    GIM_EACH_PASS(gpu_pass, scene)
    if (!build_pass(gpu_pass, desc, err))
        return NULL;
    GIM_EACH_POINTER (gim_input, texture, desc->textures)
        if (!check_texture(scene, texture, err))
            return NULL;
    return g_steal_pointer(&scene);
}

void gim_scene_free(gim_scene *scene) {
    if (!scene)
        return;
    GIM_EACH_PASS(gpu_pass, scene)
    gim_gpu_pass_clear(gpu_pass);
    g_free(scene->passes);
    g_free(scene);
}

/* Whether the pass can show anything of the frame before. */
static bool carries_state(const gim_gpu_pass *gpu_pass) {
    if (gim_gpu_pass_has_history(gpu_pass) && gim_gpu_pass_translation(gpu_pass)->discards &&
        !gpu_pass->pass->vertex)
        return true;
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        const gim_pass *source = binding->input.pass;
        if (source && source->index >= gpu_pass->pass->index &&
            gim_binding_is_read(gpu_pass, binding, gpu_pass->build.program))
            return true;
    }
    return false;
}

bool gim_scene_has_state(const gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (gpu_pass->pass->kind != GIM_PASS_SOUND && carries_state(gpu_pass))
        return true;
    return false;
}

static bool follows_time(const gim_gpu_pass *gpu_pass, const gim_playback *playback) {
    unsigned flags = gim_program_host_flags(gpu_pass->build.program, gpu_pass->pass);
    if (gpu_pass->expression.build.program)
        flags |= gim_program_host_flags(gpu_pass->expression.build.program, gpu_pass->pass);
    if ((flags & GIM_HOST_ANIMATED) ||
        ((flags & GIM_HOST_CAMERA) && gim_camera_is_animated(&playback->camera)))
        return true;
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        const gim_feed *feed = binding->feed;
        if (feed && (gim_feed_is_animated(feed) ||
                     ((flags & GIM_HOST_CHANNEL_TIME) && gim_feed_has_position(feed))))
            return true;
    }
    return false;
}

bool gim_scene_is_animated(const gim_scene *scene, const gim_playback *playback) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (gpu_pass->pass->kind != GIM_PASS_SOUND && follows_time(gpu_pass, playback))
        return true;
    return gim_scene_has_state(scene);
}

bool gim_scene_has_feed(const gim_scene *scene, gim_input_kind kind) {
    GIM_EACH_PASS(gpu_pass, scene)
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings)
        if (binding->feed && binding->input.kind == kind)
            return true;
    return false;
}
