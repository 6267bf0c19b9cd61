/* From a pass's inputs to the textures that its samplers read. */
#include "compile/samplers.h"
#include "render/scene.h"

void gim_binding_free(void *self) {
    gim_binding *binding = self;
    gim_feed_unref(binding->feed);
    glDeleteSamplers(1, &binding->sampler);
    g_free(binding);
}

void gim_bindings_put(gim_gpu_pass *gpu_pass, const gim_input *input) {
    g_ptr_array_remove(gpu_pass->bindings,
                       gim_inputs_find(gpu_pass->bindings, input->sampler, input->channel));
    gim_binding *binding = g_new(gim_binding, 1);
    *binding = (gim_binding){.input = *input};
    g_ptr_array_add(gpu_pass->bindings, binding);
}

gim_binding *gim_binding_of(const gim_gpu_pass *gpu_pass, const gim_uniform *sampler) {
    return (gim_binding *)gim_inputs_find(gpu_pass->bindings, sampler->name, sampler->channel);
}

bool gim_binding_is_read(const gim_gpu_pass *gpu_pass, const gim_binding *binding,
                         const gim_program *program) {
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms)
        if (uniform->sampler && gim_program_uses(program, uniform) &&
            gim_binding_of(gpu_pass, uniform) == binding)
            return true;
    return false;
}

static GLuint make_sampler(const gim_input *input) {
    gim_sampling sampling = gim_input_sampling(input);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, gim_filter_mode(sampling.min_filter));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, gim_filter_mode(sampling.mag_filter));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, gim_wrap_mode(sampling.wrap));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, gim_wrap_mode(sampling.wrap));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, gim_wrap_mode(sampling.wrap));
    return sampler;
}

static bool check_samplers(const gim_gpu_pass *gpu_pass, const gim_build *build, gim_error *err) {
    GIM_EACH (gim_uniform, uniform, build->program->translation->uniforms) {
        if (!uniform->sampler || !uniform->referenced)
            continue;
        const gim_binding *binding = gim_binding_of(gpu_pass, uniform);
        if (binding && !gim_check_sampler(build->assembly, uniform, &binding->input, err))
            return false;
        if (!binding && build == &gpu_pass->build)
            gim_note_unfed(gpu_pass->scene->project, uniform, gpu_pass->bindings->len > 0,
                           gpu_pass->scene->notes);
    }
    return true;
}

static bool check_present(const gim_gpu_pass *gpu_pass, const gim_input *input, gim_error *err) {
    const gim_scene *scene = gpu_pass->scene;
    if (input->kind == GIM_INPUT_MICROPHONE && scene->microphone.listen)
        return true;
    return gim_check_present(scene->project, gpu_pass->pass, input, scene->notes, err);
}

static bool open_binding(const gim_gpu_pass *gpu_pass, gim_binding *binding, gim_error *err) {
    if (binding->input.kind != GIM_INPUT_PASS) {
        if (!check_present(gpu_pass, &binding->input, err))
            return false;
        binding->feed = gim_feed_get(gpu_pass->scene->gpu, &binding->input, err);
        if (!binding->feed)
            return false;
    }
    binding->sampler = make_sampler(&binding->input);
    return true;
}

/* Media that no code can observe is not loaded, and so may be missing. */
bool gim_bindings_open(gim_gpu_pass *gpu_pass, const gim_build *build, gim_error *err) {
    if (!check_samplers(gpu_pass, build, err))
        return false;
    bool describes_channels =
        gim_program_host_flags(build->program, gpu_pass->pass) & GIM_HOST_CHANNELS;
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        bool is_heard = binding->input.kind == GIM_INPUT_AUDIO && binding->input.paths[0];
        bool is_needed = describes_channels || is_heard ||
                         gim_binding_is_read(gpu_pass, binding, build->program);
        if (is_needed && !binding->sampler && !open_binding(gpu_pass, binding, err))
            return false;
    }
    return true;
}

static gim_gpu_pass *source_pass(const gim_gpu_pass *reader, const gim_binding *binding) {
    return &reader->scene->passes[binding->input.pass->index];
}

void gim_bindings_select(gim_gpu_pass *gpu_pass) {
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings)
        if (binding->input.kind == GIM_INPUT_PASS)
            binding->target = source_pass(gpu_pass, binding)->latest;
}

/* NULL for media that is not loaded. */
static const gim_texture *texture_of(const gim_gpu_pass *gpu_pass, const gim_binding *binding) {
    if (binding->input.kind == GIM_INPUT_PASS)
        return &source_pass(gpu_pass, binding)->targets[binding->target];
    if (binding->feed && gim_input_is_spectrum(&binding->input))
        return &binding->feed->spectrum_textures[binding->input.sampling.spectrum];
    return binding->feed ? &binding->feed->texture : NULL;
}

static void describe_channel(const gim_gpu_pass *gpu_pass, const gim_binding *binding,
                             gim_frame_inputs *frame) {
    const gim_input *input = &binding->input;
    const gim_texture *texture = texture_of(gpu_pass, binding);
    if (!texture || input->channel == GIM_NO_CHANNEL || input->channel == GIM_KEYBOARD_CHANNEL)
        return;
    if (binding->feed)
        frame->channel_times[input->channel] = binding->feed->position;
    if (!gim_input_has_resolution(input, gpu_pass->pass))
        return;
    double *size = frame->channel_sizes[input->channel];
    size[0] = texture->width;
    size[1] = texture->height;
    size[2] = texture->depth;
}

static gim_input_state read_input(const void *self, const char *sampler) {
    const gim_gpu_pass *gpu_pass = self;
    int channel = gim_translation_channel(gim_gpu_pass_translation(gpu_pass), sampler);
    const gim_binding *binding =
        (gim_binding *)gim_inputs_find(gpu_pass->bindings, sampler, channel);
    const gim_texture *texture = binding ? texture_of(gpu_pass, binding) : NULL;
    if (!texture)
        return (gim_input_state){0};
    return (gim_input_state){.width = texture->width,
                             .height = texture->height,
                             .seconds = binding->feed ? binding->feed->position : 0};
}

bool gim_bindings_update(gim_gpu_pass *gpu_pass, gim_frame_inputs *frame, gim_error *err) {
    frame->read_input = read_input;
    frame->self = gpu_pass;
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        bool needs_mipmaps =
            gim_filter_needs_mipmaps(gim_input_sampling(&binding->input).min_filter);
        if (binding->feed && !gim_feed_update(binding->feed, frame->playback,
                                              &gpu_pass->scene->microphone, needs_mipmaps, err))
            return false;
        describe_channel(gpu_pass, binding, frame);
    }
    return true;
}

/* A sampler of any type then reads nothing that another pass left on the active unit. */
static void unbind_textures(void) {
    glBindTexture(GL_TEXTURE_1D, 0);
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindTexture(GL_TEXTURE_3D, 0);
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
}

void gim_bindings_bind(const gim_gpu_pass *gpu_pass, const gim_program *program, GArray *summary) {
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        int unit = gim_program_unit(program, uniform);
        if (unit < 0)
            continue;
        const gim_binding *binding = gim_binding_of(gpu_pass, uniform);
        const gim_texture *texture = binding ? texture_of(gpu_pass, binding) : NULL;
        glActiveTexture(GL_TEXTURE0 + unit);
        if (texture && texture->id)
            glBindTexture(texture->kind, texture->id);
        else
            unbind_textures();
        glBindSampler(unit, binding ? binding->sampler : 0);
        if (summary && texture)
            g_array_append_vals(summary, &(double){(double)texture->version}, 1);
    }
}
