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

/* The row that feeds the uniform, or NULL. A name that only one format has is not reserved, so a
 * declaration with another type or with a default is the user's own. */
static const gim_host_uniform *row_of(const gim_uniform *uniform, const gim_pass *pass) {
    const gim_host_uniform *row = gim_pass_host_uniform(pass, uniform->name);
    if (!row || uniform->is_host || gim_host_uniform_find(uniform->name))
        return row;
    gim_type type = row->info.type;
    bool has_its_type = uniform->type.rows == type.rows && uniform->type.columns == type.columns;
    return has_its_type && !uniform->initial ? row : NULL;
}

/* Whether it is fed only until the user sets it: a format's own that the code declares. */
static bool can_be_overridden(const gim_uniform *uniform, const gim_pass *pass) {
    return !uniform->sampler && !uniform->is_host && !gim_host_uniform_find(uniform->name) &&
           row_of(uniform, pass);
}

bool gim_uniform_is_parameter(const gim_uniform *uniform, const gim_pass *pass) {
    const gim_host_uniform *row = row_of(uniform, pass);
    return !uniform->sampler && !uniform->is_host && (!row || row->defaults);
}

bool gim_uniform_asks_for(const gim_uniform *uniform, const gim_input *input) {
    if (!uniform->sampler)
        return false;
    return input->channel == GIM_NO_CHANNEL ? gim_equal(uniform->name, input->sampler)
                                            : uniform->channel == input->channel;
}

static const double *defaults_of(const gim_uniform *uniform, const gim_pass *pass) {
    if (uniform->initial)
        return (double *)(void *)uniform->initial->data;
    const gim_host_uniform *row = row_of(uniform, pass);
    return row ? row->defaults : NULL;
}

const gim_host_uniform *gim_uniform_feeder(const gim_uniform *uniform,
                                           const gim_frame_inputs *frame) {
    bool is_overridden = g_hash_table_contains(frame->playback->parameters, uniform->name) &&
                         can_be_overridden(uniform, frame->pass);
    return is_overridden ? NULL : row_of(uniform, frame->pass);
}

void gim_uniform_compute(const gim_uniform *uniform, const gim_frame_inputs *frame,
                         double *values) {
    if (!gim_uniform_feeder(uniform, frame) ||
        !gim_host_uniform_value(uniform->name, frame, values))
        gim_parameter_read(frame->playback, uniform->name, uniform->type,
                           defaults_of(uniform, frame->pass), values);
}

double *gim_uniform_new_values(const gim_uniform *uniform) {
    return g_new0(double, MAX(gim_type_components(uniform->type), GIM_MAX_HOST_VALUES));
}

static bool sets_size(const gim_uniform *uniform, const gim_pass *pass) {
    return gim_size_formula_reads(pass->size.width_formula, uniform->name) ||
           gim_size_formula_reads(pass->size.height_formula, uniform->name);
}

void gim_collect_parameters(const gim_project *project, const gim_assembly *assembly,
                            const gim_translation *translation, gim_parameters *parameters) {
    GIM_EACH (gim_uniform, uniform, translation->uniforms) {
        if (can_be_overridden(uniform, assembly->pass))
            gim_parameters_allow(parameters, uniform->name, uniform->type);
        if (!gim_uniform_is_parameter(uniform, assembly->pass))
            continue;
        gim_parameter parameter = {.name = uniform->name,
                                   .type = uniform->type,
                                   .defaults = defaults_of(uniform, assembly->pass),
                                   .is_used =
                                       uniform->referenced || sets_size(uniform, assembly->pass)};
        gim_parameters_add(parameters, parameter, gim_assembly_uniform(assembly, uniform->name),
                           project);
    }
}
