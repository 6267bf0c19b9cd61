#include "compile/build.h"

bool gim_translate_pass(const gim_pass *pass, const gim_variant *variant,
                        gim_translated_pass *translated, gim_error *err) {
    g_autoptr(gim_assembly) assembly = gim_assemble(pass, variant, err);
    gim_translation *translation = assembly ? gim_translate_cached(assembly, err) : NULL;
    if (!translation)
        return false;
    *translated =
        (gim_translated_pass){.assembly = g_steal_pointer(&assembly), .translation = translation};
    return true;
}

void gim_translated_pass_clear(gim_translated_pass *translated) {
    g_clear_pointer(&translated->translation, gim_translation_free);
    g_clear_pointer(&translated->assembly, gim_assembly_free);
}

bool gim_uniform_is_parameter(const gim_uniform *uniform, const gim_pass *pass) {
    return !uniform->sampler && !uniform->is_host && !gim_pass_host_uniform(pass, uniform->name);
}

bool gim_uniform_asks_for(const gim_uniform *uniform, const gim_input *input) {
    if (!uniform->sampler)
        return false;
    return input->channel == GIM_NO_CHANNEL ? gim_equal(uniform->name, input->sampler)
                                            : uniform->channel == input->channel;
}

static const double *defaults_of(const gim_uniform *uniform) {
    return uniform->initial ? (double *)(void *)uniform->initial->data : NULL;
}

void gim_uniform_compute(const gim_uniform *uniform, const gim_frame_inputs *frame,
                         double *values) {
    if (!gim_host_uniform_value(uniform->name, frame, values))
        gim_parameter_read(frame->playback, uniform->name, uniform->type, defaults_of(uniform),
                           values);
}

double *gim_uniform_new_values(const gim_uniform *uniform) {
    return g_new0(double, MAX(gim_type_components(uniform->type), GIM_MAX_HOST_VALUES));
}

void gim_collect_parameters(const gim_project *project, const gim_assembly *assembly,
                            const gim_translation *translation, gim_parameters *parameters) {
    GIM_EACH (gim_uniform, uniform, translation->uniforms) {
        if (!gim_uniform_is_parameter(uniform, assembly->pass))
            continue;
        gim_parameter parameter = {.name = uniform->name,
                                   .type = uniform->type,
                                   .defaults = defaults_of(uniform),
                                   .is_used = uniform->referenced};
        gim_parameters_add(parameters, parameter, gim_assembly_uniform(assembly, uniform->name),
                           project);
    }
}
