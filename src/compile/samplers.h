/* Whether a pass's samplers can be fed. Needs no GL. */
#pragma once

#include "compile/translation.h"

/* Fails if the input's file or device is missing, unless the project takes stand-ins. */
bool gim_check_present(const gim_project *project, const gim_pass *pass, const gim_input *input,
                       gim_diagnostics *notes, gim_error *err);
/* Fails if the code uses the sampler, and its type does not suit the input. */
bool gim_check_sampler(const gim_assembly *assembly, const gim_uniform *sampler,
                       const gim_input *input, gim_error *err);
/* For a sampler that is used and has no input. Adds a note if that looks like a slip. */
void gim_note_unfed(const gim_project *project, const gim_uniform *sampler, bool pass_has_inputs,
                    gim_diagnostics *notes);
/* The channel that the sampler of that name reads, whether or not the code declares it. */
int gim_translation_channel(const gim_translation *translation, const char *sampler);
