/* A shader's parameters: the uniforms that the host does not feed by itself. */
#pragma once

#include "playback/playback.h"
#include "project/project.h"

typedef struct gim_parameters gim_parameters;

/* Borrows `notes`, for the slips in parameters' comments. */
gim_parameters *gim_parameters_new(gim_diagnostics *notes);
void gim_parameters_free(gim_parameters *parameters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_parameters, gim_parameters_free)

/* Adds one pass's parameter, of which only the name, type, defaults (NULL for none) and use are
 * given. The rest is read from its declaration. Passes that agree on name and type share one entry,
 * which describes the first of them that uses it. */
void gim_parameters_add(gim_parameters *parameters, gim_parameter parameter,
                        const gim_token *declaration, const gim_project *project);

/* Lets a uniform be set although it is not listed, since the host feeds it otherwise. */
void gim_parameters_allow(gim_parameters *parameters, const char *name, gim_type type);

/* Both give NULL if there is none. */
const gim_parameter *gim_parameters_at(const gim_parameters *parameters, size_t index);
const gim_parameter *gim_parameters_find(const gim_parameters *parameters, const char *name);

/* Whether all the passes that use the name give it the same type and default. */
bool gim_parameters_have_one_default(const gim_parameters *parameters, const char *name);

/* Whether a variable of this type would hold the same for both. */
static inline bool gim_scalars_equal(gim_scalar scalar, double a, double b) {
    return scalar == GIM_FLOAT ? (float)a == (float)b : a == b;
}

/* Fails if the event sets or resets a parameter that is not there, or to values that do not fit. */
bool gim_parameters_check_event(const gim_parameters *parameters, const gim_event *event,
                                gim_error *err);
/* The same for each event of a script, which may be NULL. */
bool gim_parameters_check_script(const gim_parameters *parameters, const gim_script *script,
                                 gim_error *err);
/* The same for each of a list of presets. */
bool gim_parameters_check_presets(const gim_parameters *parameters, const GPtrArray *presets,
                                  gim_error *err);
/* The same for all that the playback sets, or that its script will. */
bool gim_parameters_check_playback(const gim_parameters *parameters, const gim_playback *playback,
                                   gim_error *err);

/* Adds a note that names any that are used, but have no default and are not set. */
void gim_parameters_note_unset(const gim_parameters *parameters, const gim_playback *playback,
                               gim_diagnostics *notes);

/* Stores what the playback sets, if that fits the type; otherwise `defaults`, or zeros for NULL. */
void gim_parameter_read(const gim_playback *playback, const char *name, gim_type type,
                        const double *defaults, double *values);
