/* Parameters: the uniforms that the host does not feed by itself. */
#pragma once

#include "compile/translation.h"
#include "playback/playback.h"

/* Set by whoever draws, not from the playback. */
static inline bool gim_is_draw_uniform(const gim_uniform *uniform) {
    return gim_uniform_is_private(uniform) ||
           gim_one_of(uniform->name, "iMesh iTimeOffset iSampleOffset");
}

bool gim_is_parameter(const gim_uniform *uniform);

/* What was set, if it suits the type; otherwise the default, or zeros. */
void gim_parameter_value(const gim_playback *playback, const gim_uniform *uniform, double *values);

/* Fails unless one of the gim_translation has such a parameter, and it can hold these values. */
bool gim_parameter_check(const GPtrArray *translations, const char *name, const GArray *values,
                         gim_error *err);
/* The same for all that the playback sets, or that its script will. */
bool gim_parameters_check(const GPtrArray *translations, const gim_playback *playback,
                          gim_error *err);

/* Adds a string to `notes` that names the parameters which are used, but have no default and are
 * not set; or nothing, if there are none. */
void gim_parameters_note_unset(const GPtrArray *translations, const gim_playback *playback,
                               GPtrArray *notes);
