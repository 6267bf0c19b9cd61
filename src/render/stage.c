/* What one pass is built from and fed with. */
#include "compile/build.h"
#include "render/scene.h"

static bool samples(const gim_program *program, int channel) {
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms)
        if (uniform->sampler && uniform->channel == channel && gim_program_uses(program, uniform))
            return true;
    return false;
}

bool gim_stage_reads(const gim_stage *stage, int channel) {
    return samples(stage->build.program, channel);
}

static bool accept_missing(gim_stage *stage, int channel, gim_error *err) {
    const gim_input *input = gim_pass_input(stage->pass, channel);
    gim_scene *scene = stage->scene;
    bool is_device = input->kind > GIM_INPUT_KEYBOARD;
    if (input->paths[0] || input->kind == GIM_INPUT_KEYBOARD ||
        (input->kind == GIM_INPUT_MICROPHONE && scene->desc.microphone))
        return true;
    g_autofree char *what = g_strdup_printf(
        "iChannel%d of %s needs %s%s%s", channel, stage->pass->name, is_device ? "a " : "'",
        !is_device                        ? input->source
        : input->kind == GIM_INPUT_WEBCAM ? "webcam"
                                          : "microphone",
        is_device                      ? ""
        : strstr(input->source, "://") ? "', and nothing is downloaded"
                                       : "', which is missing");
    if (scene->project->stand_ins)
        g_ptr_array_add(scene->notes, g_strdup_printf("%s; using a stand-in", what));
    return scene->project->stand_ins ||
           gim_fail(
               err, GIM_CODE_MISSING_MEDIA,
               "%s. Supply it with %s--channel %d=PATH, or accept generated media with --stand-ins",
               what, is_device ? "" : "--media DIR or ", channel);
}

static gim_sampling effective_sampling(const gim_input *input) {
    switch (input->kind) {
    case GIM_INPUT_KEYBOARD: return (gim_sampling){GIM_NEAREST, GIM_NEAREST, GIM_CLAMP, false};
    case GIM_INPUT_AUDIO:
    case GIM_INPUT_MICROPHONE: return (gim_sampling){GIM_LINEAR, GIM_LINEAR, GIM_CLAMP, false};
    default: return input->sampling;
    }
}

static GLuint make_sampler(const gim_input *input) {
    static const GLint FILTERS[] = {GL_NEAREST,
                                    GL_LINEAR,
                                    GL_NEAREST_MIPMAP_NEAREST,
                                    GL_LINEAR_MIPMAP_NEAREST,
                                    GL_NEAREST_MIPMAP_LINEAR,
                                    GL_LINEAR_MIPMAP_LINEAR};
    static const GLint WRAPS[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLenum AXES[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    gim_sampling sampling = effective_sampling(input);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, FILTERS[sampling.min_filter]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, FILTERS[sampling.mag_filter]);
    for (int i = 0; i < GIM_COUNT(AXES); i++)
        glSamplerParameteri(sampler, AXES[i],
                            WRAPS[gim_input_is_cube(input) ? GIM_CLAMP : sampling.wrap]);
    return sampler;
}

static gim_sampler_kind sampler_for(const gim_input *input) {
    return gim_input_is_cube(input)          ? GIM_SAMPLER_CUBE
           : input->kind == GIM_INPUT_VOLUME ? GIM_SAMPLER_3D
                                             : GIM_SAMPLER_2D;
}

/* GL reads black through a sampler of the wrong type, and refuses two types on one channel. */
static bool check_sampler(gim_stage *stage, const gim_build *build, const gim_uniform *uniform,
                          gim_sampler_kind *kinds, gim_error *err) {
    static const char *const NAMES[] = {[GIM_SAMPLER_2D] = "a sampler2D",
                                        [GIM_SAMPLER_3D] = "a sampler3D",
                                        [GIM_SAMPLER_CUBE] = "a samplerCube",
                                        [GIM_SAMPLER_OTHER] = "a sampler of another type"};
    const gim_input *input = gim_pass_input(stage->pass, uniform->channel);
    if (!kinds[uniform->channel])
        kinds[uniform->channel] = input->kind ? sampler_for(input) : uniform->sampler;
    if (kinds[uniform->channel] != uniform->sampler) {
        const gim_token *at = gim_assembly_uniform(build->assembly, uniform->name);
        gim_error_set(err, GIM_CODE_INTERFACE, "'%s' reads channel %d, which needs %s",
                      uniform->name, uniform->channel, NAMES[kinds[uniform->channel]]);
        if (at)
            gim_error_locate(err, at);
        return false;
    }
    if (!input->kind && build == &stage->build && !g_str_has_prefix(uniform->name, "iChannel"))
        g_ptr_array_add(stage->scene->notes,
                        g_strdup_printf("nothing feeds the sampler '%s', which reads #iChannel%d",
                                        uniform->name, uniform->channel));
    return true;
}

static bool check_samplers(gim_stage *stage, const gim_build *build, gim_error *err) {
    gim_sampler_kind kinds[GIM_INPUTS] = {0};
    GIM_EACH (gim_uniform, uniform, build->program->translation->uniforms)
        if (uniform->sampler && uniform->referenced &&
            !check_sampler(stage, build, uniform, kinds, err))
            return false;
    return true;
}

/* Media that no code can observe is not loaded, and so may be missing. */
static bool open_inputs(gim_stage *stage, const gim_program *program, gim_error *err) {
    bool describes =
        gim_program_uses(program, gim_program_uniform(program, "iChannelResolution")) ||
        gim_program_uses(program, gim_program_uniform(program, "iChannelTime"));
    for (int channel = 0; channel < GIM_INPUTS; channel++) {
        const gim_input *input = gim_pass_input(stage->pass, channel);
        bool is_soundtrack = input->kind == GIM_INPUT_AUDIO && input->paths[0];
        if (!input->kind || stage->samplers[channel] ||
            !(describes || is_soundtrack || samples(program, channel)))
            continue;
        if (input->kind != GIM_INPUT_PASS &&
            !(accept_missing(stage, channel, err) &&
              (stage->feeds[channel] = gim_feed_get(stage->scene->gpu, input, channel, err))))
            return false;
        stage->samplers[channel] = make_sampler(input);
    }
    return true;
}

bool gim_stage_build(gim_stage *stage, const gim_variant *variant, gim_build *build,
                     gim_error *err) {
    gim_variant wanted = *variant;
    wanted.target = stage->scene->gpu->quirks.target;
    if (build->assembly && !gim_target_equal(build->assembly->variant.target, wanted.target))
        gim_build_clear(build);
    return (build->assembly || (build->assembly = gim_assemble(stage->pass, &wanted, err))) &&
           (build->program =
                gim_program_get(stage->scene->gpu, build->assembly, &build->translation, err)) &&
           check_samplers(stage, build, err) && open_inputs(stage, build->program, err);
}

void gim_build_clear(gim_build *build) {
    g_clear_pointer(&build->program, gim_program_unref);
    g_clear_pointer(&build->translation, gim_translation_free);
    g_clear_pointer(&build->assembly, gim_assembly_free);
}

bool gim_stage_select_inputs(gim_stage *stage, const gim_playback *playback, gim_error *err) {
    for (int channel = 0; channel < GIM_INPUTS; channel++) {
        const gim_input *input = gim_pass_input(stage->pass, channel);
        gim_feed *feed = stage->feeds[channel];
        bool mipmaps = gim_filter_needs_mipmaps(effective_sampling(input).min_filter);
        if (feed && !gim_feed_update(feed, playback, stage->scene->desc.microphone, mipmaps, err))
            return false;
        if (input->kind == GIM_INPUT_PASS)
            stage->bound[channel] = gim_stage_result(&stage->scene->stages[input->pass->index]);
        else
            stage->bound[channel] = feed ? &feed->texture : NULL;
    }
    return true;
}

void gim_stage_size(const gim_stage *stage, const gim_playback *playback, int *width, int *height) {
    gim_pass_pixels(stage->pass, playback->width, playback->height, width, height);
}

static gim_frame_inputs describe_frame(const gim_stage *stage, const gim_playback *playback) {
    gim_frame_inputs frame = {.playback = playback, .pass = stage->pass};
    for (int channel = 0; channel < GIM_CHANNELS; channel++) {
        gim_input_kind kind = gim_pass_input(stage->pass, channel)->kind;
        const gim_texture *texture = stage->bound[channel];
        /* Shadertoy leaves these two at zero. */
        if (kind == GIM_INPUT_CUBEMAP ||
            (kind == GIM_INPUT_KEYBOARD && stage->pass->kind == GIM_PASS_CUBE))
            texture = NULL;
        if (texture)
            memcpy(frame.channel_sizes[channel],
                   (double[]){texture->width, texture->height, texture->depth}, 3 * sizeof(double));
        if (stage->feeds[channel])
            frame.channel_times[channel] = stage->feeds[channel]->position;
    }
    return frame;
}

/* A sampler of any type then reads nothing that another pass left on the active unit. */
static void unbind_textures(void) {
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindTexture(GL_TEXTURE_3D, 0);
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
}

static void bind_inputs(const gim_stage *stage, const gim_program *program, GArray *summary) {
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        int unit = gim_program_unit(program, uniform);
        if (unit < 0)
            continue;
        const gim_texture *texture = stage->bound[uniform->channel];
        glActiveTexture(GL_TEXTURE0 + unit);
        if (texture && texture->id)
            glBindTexture(texture->kind, texture->id);
        else
            unbind_textures();
        glBindSampler(unit, stage->samplers[uniform->channel]);
        if (summary && texture)
            g_array_append_vals(summary, &(double){(double)texture->version}, 1);
    }
}

bool gim_stage_feed(gim_stage *stage, gim_program *program, const gim_playback *playback,
                    GArray *summary, gim_error *err) {
    if (!gim_program_use(program, err)) {
        gim_error_prefix(err, stage->pass->name);
        return false;
    }
    gim_frame_inputs frame = describe_frame(stage, playback);
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        if (uniform->sampler || gim_uniform_is_private(uniform) ||
            !gim_program_uses(program, uniform))
            continue;
        int count = gim_type_components(uniform->type);
        g_autofree double *values = gim_uniform_new_values(uniform);
        gim_uniform_compute(uniform, &frame, values);
        gim_program_write(program, uniform, values);
        if (summary)
            g_array_append_vals(summary, values, count);
    }
    bind_inputs(stage, program, summary);
    return true;
}
