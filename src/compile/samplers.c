#include "compile/samplers.h"

/* What the input needs and does not have, or NULL. */
static char *describe_lack(const gim_input *input) {
    if (input->paths[0])
        return NULL;
    if (input->kind == GIM_INPUT_WEBCAM)
        return g_strdup("a webcam");
    if (input->kind == GIM_INPUT_MICROPHONE)
        return g_strdup("a microphone");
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

bool gim_check_present(const gim_project *project, const gim_pass *pass, const gim_input *input,
                       gim_diagnostics *notes, gim_error *err) {
    g_autofree char *lack = describe_lack(input);
    if (!lack)
        return true;
    g_autofree char *problem =
        g_strdup_printf("%s of %s needs %s", input->sampler, pass->name, lack);
    if (!project->stand_ins)
        return gim_fail(err, GIM_CODE_MISSING_MEDIA, "%s", problem);
    gim_diagnostics_note(notes, GIM_CODE_STAND_IN, "%s; using a stand-in", problem);
    return true;
}

static gim_sampler_kind sampler_for(const gim_input *input) {
    if (gim_input_is_spectrum(input))
        return GIM_SAMPLER_1D;
    if (gim_input_is_cube(input))
        return GIM_SAMPLER_CUBE;
    return input->kind == GIM_INPUT_VOLUME ? GIM_SAMPLER_3D : GIM_SAMPLER_2D;
}

/* GL would read black through a sampler of the wrong type. */
bool gim_check_sampler(const gim_assembly *assembly, const gim_uniform *sampler,
                       const gim_input *input, gim_error *err) {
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
    const gim_token *declaration = gim_assembly_uniform(assembly, sampler->name);
    if (declaration)
        gim_error_locate(err, declaration);
    return false;
}

/* Shadertoy's own channels are often read with nothing on them. But a file that reads the first,
 * and has no input at all, is a filter that lacks its picture. */
void gim_note_unfed(const gim_project *project, const gim_uniform *sampler, bool pass_has_inputs,
                    gim_diagnostics *notes) {
    bool is_filter =
        sampler->channel == 0 && !pass_has_inputs && gim_equal(project->format, "glsl");
    if (!g_str_has_prefix(sampler->name, "iChannel"))
        gim_diagnostics_note(notes, GIM_CODE_UNFED_SAMPLER,
                             "nothing feeds the sampler '%s', which reads #iChannel%d",
                             sampler->name, sampler->channel);
    else if (is_filter)
        gim_diagnostics_note(notes, GIM_CODE_UNFED_SAMPLER,
                             "nothing feeds iChannel0, so it is black; give it --channel 0=PATH");
}

int gim_translation_channel(const gim_translation *translation, const char *sampler) {
    int channel = gim_channel_of_name(sampler);
    GIM_EACH (gim_uniform, uniform, translation->uniforms)
        if (gim_equal(uniform->name, sampler))
            channel = uniform->channel;
    return channel;
}
