/* Running instrumented programs, and reading what they recorded. */
#pragma once

#include "render/scene.h"

/* As numbered in host/record.glsl. */
typedef enum {
    GIM_ROLE_PRINTED,
    GIM_ROLE_ACTUAL,
    GIM_ROLE_EXPECTED,
    GIM_ROLE_TOLERANCE,
    GIM_ROLE_INPUT,
    GIM_ROLE_OPERAND,
    GIM_ROLE_RESULT,
} gim_role;

typedef struct {
    int site;
    gim_role role;
    gim_value value;
} gim_record;

typedef struct {
    uint32_t words[4];
} gim_texel;

/* The whole frame of a stage, or one pixel of it, as a region with no target. */
gim_region gim_region_of_stage(const gim_stage *stage, const gim_playback *playback, int face);
gim_region gim_region_pixel(gim_region frame, int x, int y);

/* Both take a program that is current and fed. */

/* What it writes over the region, bottom row first. */
gim_texel *gim_instrument_draw(gim_program *program, const gim_pass *pass, gim_region region);
/* The gim_record that it makes at the region's first pixel, up to `most` records of the stream.
 * `*cut_short` says whether there were more. */
GArray *gim_records_read(gim_program *program, const gim_pass *pass, gim_region pixel, int most,
                         bool *cut_short);

/* The text of the call whose name is at `site`, or of its arguments alone. */
char *gim_site_text(const gim_assembly *assembly, int site, bool arguments_only);
/* {"file", "line", "column", "source"} */
json_t *gim_site_json(const gim_assembly *assembly, int site);
/* Adds "type", "value" and "text" to `object`, and returns it. */
json_t *gim_value_describe(json_t *object, const gim_value *value);
/* A printed record with its site and "expression". */
json_t *gim_print_json(const gim_assembly *assembly, const gim_record *record);
