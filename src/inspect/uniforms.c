#include "compile/build.h"
#include "inspect/probe.h"

bool gim_uniform_is_public(const gim_uniform *uniform) {
    if (uniform->sampler || gim_uniform_is_private(uniform))
        return false;
    const gim_host_uniform *fed = gim_host_uniform_find(uniform->name);
    if (!fed)
        return true;
    bool is_declared_alias = fed->on_shadertoy && !fed->info.needs_declaration;
    return !(fed->flags & (GIM_HOST_SOUND_ONLY | GIM_HOST_VERTEX_ONLY)) &&
           (uniform->referenced || !is_declared_alias);
}

GArray *gim_uniform_read(const gim_program *program, const gim_uniform *uniform) {
    if (!gim_program_uses(program, uniform))
        return NULL;
    GArray *values = g_array_set_size(GIM_ARRAY(double), gim_type_components(uniform->type));
    gim_program_read(program, uniform, (double *)(void *)values->data);
    return values;
}

GArray *gim_uniform_read_named(gim_stage *stage, const gim_playback *playback, const char *name,
                               gim_error *err) {
    const gim_uniform *uniform = gim_program_uniform(stage->build.program, name);
    if (!uniform)
        return gim_fail_null(err, GIM_CODE_NO_VALUE, "'%s' has no uniform '%s'", stage->pass->name,
                             name);
    if (!gim_stage_feed(stage, stage->build.program, playback, NULL, err))
        return NULL;
    GArray *values = gim_uniform_read(stage->build.program, uniform);
    if (!values)
        gim_error_set(err, GIM_CODE_NO_VALUE, "%s is unused in '%s', so it has no value", name,
                      stage->pass->name);
    return values;
}
