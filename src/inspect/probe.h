/* Looking inside a pass. Each function redraws from the inputs that the stage had in the frame that
 * its scene drew last, and leaves that frame as it is. `face` is for a cube pass. */
#pragma once

#include "inspect/records.h"

/* {"pixel", "value": its unclamped floats, "text", "finite", "prints": what gim_print recorded
 * there, up to `most` records, "more_prints"}. `build` keeps a program between calls. */
json_t *gim_probe_pixel(gim_stage *stage, gim_build *build, const gim_playback *playback,
                        gim_region pixel, int most, gim_error *err);

/* nan.c: {"nan", "inf": pixel counts; "origins", "undefined": arrays of findings} for the region.
 * A finding has a site, "operation", "pixels", an example "pixel", "operands", "result" and
 * "message". */
json_t *gim_probe_non_finite(gim_stage *stage, const gim_playback *playback, gim_region region,
                             gim_error *err);

/* cost.c: loop turns a pixel as RGBA bytes, bottom row first, with a legend. */
gim_image *gim_probe_cost(gim_stage *stage, gim_build *build, const gim_playback *playback,
                          gim_error *err);
/* Fails, naming the loop, if one runs into the guard's or the driver's limit within the region. */
bool gim_probe_loops_end(gim_stage *stage, gim_build *build, const gim_playback *playback,
                         gim_region region, gim_error *err);

/* Builds `variant` unless `build` already holds one, and makes it current and fed. */
bool gim_probe_prepare(gim_stage *stage, gim_build *build, const gim_variant *variant,
                       const gim_playback *playback, gim_error *err);

/* uniforms.c: what GL holds for one uniform of a program that has been fed, as an array of double.
 * NULL if the shader never uses it. */
GArray *gim_uniform_read(const gim_program *program, const gim_uniform *uniform);
/* The same by name, where being unknown or unused is an error. */
GArray *gim_uniform_read_named(gim_stage *stage, const gim_playback *playback, const char *name,
                               gim_error *err);
/* Whether to list it: not a sampler, the host's own, or an unused alias. */
bool gim_uniform_is_public(const gim_uniform *uniform);
