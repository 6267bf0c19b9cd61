/* One stage of some other program, judged as GLSL's specification would judge it: with its own
 * #version and extensions, and nothing of the host's. */
#pragma once

#include "glsl/preprocess.h"

typedef enum {
    GIM_STAGE_FRAGMENT,
    GIM_STAGE_VERTEX,
    GIM_STAGE_TESSELLATION_CONTROL,
    GIM_STAGE_TESSELLATION_EVALUATION,
    GIM_STAGE_GEOMETRY,
    GIM_STAGE_COMPUTE,
} gim_stage_kind;

/* Tells it from the built-ins that the code names, or else from its file's extension. */
gim_stage_kind gim_stage_kind_of(const gim_unit *unit);
/* As in "vertex". */
const char *gim_stage_kind_name(gim_stage_kind kind);

/* The unit's #version line, or NULL. */
const gim_directive *gim_unit_version(const gim_unit *unit);

/* Whether the unit is valid for OpenGL or for Vulkan. With no #version it is taken as GLSL 4.60. */
bool gim_lone_stage_validate(const gim_unit *unit, gim_stage_kind kind, gim_error *err);

/* Whether a compiler read more lines of the unit before error `a` than before error `b`. */
bool gim_error_is_later(const gim_unit *unit, const gim_error *a, const gim_error *b);
