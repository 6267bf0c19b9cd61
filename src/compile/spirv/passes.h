/* The passes that every driver gets, so that it computes what the browser would. Each takes a
 * module as glslang made it. */
#pragma once

#include "compile/spirv/module.h"

/* modulo.c: makes mod(x, 0.0) give x, where the zero comes from the source. */
void gim_define_modulo_by_zero(gim_module *module);

/* zero.c: every variable, out parameter and missing return value starts at zero. The token pass
 * marks where a local variable must become zero by copying it to one whose name starts with
 * `marker`. */
void gim_zero_variables(gim_module *module, const char *marker);

/* indices.c: keeps each index within its array, matrix or vector. */
void gim_clamp_indices(gim_module *module);

/* fetches.c: makes a texelFetch outside its texture give zero. */
void gim_guard_fetches(gim_module *module);

/* parameters.c: makes each function read its parameters, so that SPIRV-Cross keeps its stores. */
void gim_read_parameters(gim_module *module);
