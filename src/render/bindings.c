/* From a pass's inputs to the textures that its samplers read. */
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

/* What the input needs and does not have, or NULL. */
static char *describe_lack(const gim_scene *scene, const gim_input *input) {
    if (input->paths[0])
        return NULL;
    if (input->kind == GIM_INPUT_WEBCAM)
        return g_strdup("a webcam");
    if (input->kind == GIM_INPUT_MICROPHONE)
        return scene->microphone.listen ? NULL : g_strdup("a microphone");
    if (!gim_input_is_file(input->kind))
        return NULL;
    if (input->is_left_to_user)
        return g_strdup_printf("%s (--channel %s=PATH)",
                               input->kind == GIM_INPUT_AUDIO ? "audio" : "a picture",
                               input->sampler);
    return g_strdup_printf("'%s', %s", input->source,
                           strstr(input->source, "://") ? "and nothing is downloaded"
                                                        : "which is missing");
}

static bool check_present(const gim_gpu_pass *gpu_pass, const gim_input *input, gim_error *err) {
    const gim_scene *scene = gpu_pass->scene;
    g_autofree char *lack = describe_lack(scene, input);
    if (!lack)
        return true;
    g_autofree char *problem =
        g_strdup_printf("%s of %s needs %s", input->sampler, gpu_pass->pass->name, lack);
    if (!scene->project->stand_ins)
        return gim_fail(err, GIM_CODE_MISSING_MEDIA, "%s", problem);
    gim_diagnostics_note(scene->notes, GIM_CODE_STAND_IN, "%s; using a stand-in", problem);
    return true;
}

/* Shadertoy samples some kinds of input in one way, whatever the shader asks. */
static gim_sampling effective_sampling(const gim_input *input) {
    if (gim_input_is_spectrum(input))
        return input->sampling;
    if (input->kind == GIM_INPUT_KEYBOARD)
        return (gim_sampling){
            .min_filter = GIM_NEAREST, .mag_filter = GIM_NEAREST, .wrap = GIM_CLAMP};
    if (input->kind == GIM_INPUT_AUDIO || input->kind == GIM_INPUT_MICROPHONE)
        return (gim_sampling){
            .min_filter = GIM_LINEAR, .mag_filter = GIM_LINEAR, .wrap = GIM_CLAMP};
    gim_sampling sampling = input->sampling;
    if (gim_input_is_cube(input))
        sampling.wrap = GIM_CLAMP;
    return sampling;
}

static GLuint make_sampler(const gim_input *input) {
    static const GLint FILTERS[] = {[GIM_NEAREST] = GL_NEAREST,
                                    [GIM_LINEAR] = GL_LINEAR,
                                    [GIM_NEAREST_MIPMAP_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
                                    [GIM_LINEAR_MIPMAP_NEAREST] = GL_LINEAR_MIPMAP_NEAREST,
                                    [GIM_NEAREST_MIPMAP_LINEAR] = GL_NEAREST_MIPMAP_LINEAR,
                                    [GIM_LINEAR_MIPMAP_LINEAR] = GL_LINEAR_MIPMAP_LINEAR};
    gim_sampling sampling = effective_sampling(input);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, FILTERS[sampling.min_filter]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, FILTERS[sampling.mag_filter]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, gim_wrap_mode(sampling.wrap));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, gim_wrap_mode(sampling.wrap));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, gim_wrap_mode(sampling.wrap));
    return sampler;
}

static gim_sampler_kind sampler_for(const gim_input *input) {
    if (gim_input_is_spectrum(input))
        return GIM_SAMPLER_1D;
    if (gim_input_is_cube(input))
        return GIM_SAMPLER_CUBE;
    return input->kind == GIM_INPUT_VOLUME ? GIM_SAMPLER_3D : GIM_SAMPLER_2D;
}

/* GL would read black through a sampler of the wrong type. */
bool gim_check_sampler(const gim_build *build, const gim_uniform *sampler, const gim_input *input,
                       gim_error *err) {
    static const char *const TYPES[] = {[GIM_SAMPLER_1D] = "sampler1D",
                                        [GIM_SAMPLER_2D] = "sampler2D",
                                        [GIM_SAMPLER_3D] = "sampler3D",
                                        [GIM_SAMPLER_CUBE] = "samplerCube"};
    gim_sampler_kind needed = sampler_for(input);
    if (sampler->sampler == needed || !sampler->referenced)
        return true;
    if (input->channel == GIM_NO_CHANNEL)
        gim_error_set(err, GIM_CODE_INTERFACE, "the input of '%s' needs a %s", sampler->name,
                      TYPES[needed]);
    else
        gim_error_set(err, GIM_CODE_INTERFACE, "'%s' reads channel %d, which needs a %s",
                      sampler->name, input->channel, TYPES[needed]);
    const gim_token *declaration = gim_assembly_uniform(build->assembly, sampler->name);
    if (declaration)
        gim_error_locate(err, declaration);
    return false;
}

/* Shadertoy's own channels are often read with nothing on them. But a file that reads the first,
 * and has no input at all, is a filter that lacks its picture. */
static void note_unfed(const gim_gpu_pass *gpu_pass, const gim_uniform *sampler) {
    const gim_scene *scene = gpu_pass->scene;
    bool is_filter = sampler->channel == 0 && !gpu_pass->bindings->len &&
                     gim_equal(scene->project->format, "glsl");
    if (!g_str_has_prefix(sampler->name, "iChannel"))
        gim_diagnostics_note(scene->notes, GIM_CODE_UNFED_SAMPLER,
                             "nothing feeds the sampler '%s', which reads #iChannel%d",
                             sampler->name, sampler->channel);
    else if (is_filter)
        gim_diagnostics_note(scene->notes, GIM_CODE_UNFED_SAMPLER,
                             "nothing feeds iChannel0, so it is black; give it --channel 0=PATH");
}

static bool check_samplers(const gim_gpu_pass *gpu_pass, const gim_build *build, gim_error *err) {
    GIM_EACH (gim_uniform, uniform, build->program->translation->uniforms) {
        if (!uniform->sampler || !uniform->referenced)
            continue;
        const gim_binding *binding = gim_binding_of(gpu_pass, uniform);
        if (binding && !gim_check_sampler(build, uniform, &binding->input, err))
            return false;
        if (!binding && build == &gpu_pass->build)
            note_unfed(gpu_pass, uniform);
    }
    return true;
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
    /* Shadertoy leaves these two sizes at zero. */
    if (input->kind == GIM_INPUT_CUBEMAP ||
        (input->kind == GIM_INPUT_KEYBOARD && gpu_pass->pass->kind == GIM_PASS_CUBE))
        return;
    double *size = frame->channel_sizes[input->channel];
    size[0] = texture->width;
    size[1] = texture->height;
    size[2] = texture->depth;
}

static gim_input_state read_input(const void *self, const char *sampler) {
    const gim_gpu_pass *gpu_pass = self;
    int channel = gim_channel_of_name(sampler);
    GIM_EACH (gim_uniform, uniform, gim_gpu_pass_translation(gpu_pass)->uniforms)
        if (gim_equal(uniform->name, sampler))
            channel = uniform->channel;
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
            gim_filter_needs_mipmaps(effective_sampling(&binding->input).min_filter);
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
