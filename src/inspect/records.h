/* Running instrumented programs, and reading what they recorded. */
#pragma once

#include "render/records.h"
#include "render/scene.h"

/* The whole frame of a stage as a region with no target. */
gim_region gim_region_of_stage(const gim_stage *stage, const gim_playback *playback, int face);

/* The text of the call whose name is at `site`, or of its arguments alone. */
char *gim_site_text(const gim_assembly *assembly, int site, bool arguments_only);
/* {"file", "line", "column", "source"} */
json_t *gim_site_json(const gim_assembly *assembly, int site);
/* Adds "type", "value" and "text" to `object`, and returns it. */
json_t *gim_value_describe(json_t *object, const gim_value *value);
/* A printed record with its site and "expression". */
json_t *gim_print_json(const gim_assembly *assembly, const gim_record *record);
