/* One variant of a pass, translated, and what that tells about the shader. Needs no GL. */
#pragma once

#include "compile/translation.h"
#include "project/host_uniforms.h"
#include "project/parameters.h"

/* Zero is nothing built. */
typedef struct {
    gim_assembly *assembly;
    gim_translation *translation;
} gim_translated_pass;

/* Goes through the cache. On failure `translated` is left as zero. Any thread. */
bool gim_translate_pass(const gim_pass *pass, const gim_variant *variant,
                        gim_translated_pass *translated, gim_error *err);
void gim_translated_pass_clear(gim_translated_pass *translated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_translated_pass, gim_translated_pass_clear)

bool gim_uniform_is_parameter(const gim_uniform *uniform, const gim_pass *pass);

/* Whether it is a sampler that has the input's name or channel. */
bool gim_uniform_asks_for(const gim_uniform *uniform, const gim_input *input);

/* The row of the host's that feeds it in that frame, or NULL. */
const gim_host_uniform *gim_uniform_feeder(const gim_uniform *uniform,
                                           const gim_frame_inputs *frame);
/* Stores what the uniform is fed, whether by the host or as a parameter. `values` needs room for
 * its components, and for GIM_MAX_HOST_VALUES. */
void gim_uniform_compute(const gim_uniform *uniform, const gim_frame_inputs *frame, double *values);
/* Room enough for that, zeroed. Release it with g_free. */
double *gim_uniform_new_values(const gim_uniform *uniform);

/* Adds the parameters of one pass to the list. */
void gim_collect_parameters(const gim_project *project, const gim_assembly *assembly,
                            const gim_translation *translation, gim_parameters *parameters);
