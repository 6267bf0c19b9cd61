/* Our SPIR-V passes. Unless stated, they take a module as glslang made it. */
#pragma once

#include "compile/assembly.h"
#include "compile/spirv/module.h"

/* size.c: refuses variables, and code after inlining, that are past their limits. */
bool gim_check_size(const gim_module *module, const gim_stage_text *stage, gim_error *err);
/* Instructions in the entry point with every call inlined. */
double gim_inlined_size(const gim_module *module);

/* zero.c: every variable, out parameter and missing return value starts at zero. */
void gim_zero_variables(gim_module *module);

/* loops.c: the most loop turns that one invocation can take, or infinity. Adds to `unbounded` the
 * header of each loop whose own bound is unknown, or whose nest can reach `many` turns. */
double gim_bound_loops(const gim_module *module, double many, GHashTable *unbounded);
/* Makes the `unbounded` loops, or `all`, count their turns and stop at the cap. */
void gim_count_loops(gim_module *module, GHashTable *unbounded, bool all);

/* trace.c: tags each NaN with the operation that made it, and checks for undefined calls.
 * Appends a gim_operation for each. The `watched` ones also record their operands. */
void gim_trace_operations(gim_module *module, const gim_stage_text *stage, const int *watched,
                          GArray *operations);

/* flatten.c: a copy as one function in SSA form; NULL if that cannot be made. */
gim_module *gim_flatten(const gim_module *module);

/* The next two take a flattened module, and say whether enough moved to matter. */
/* sink.c: moves the work on a loop's ways out to after the loop. */
bool gim_sink_exits(gim_module *module);
/* hoist.c: moves invariant work in front of its loop. */
bool gim_hoist_invariants(gim_module *module);

/* delicate.c: whether the speed passes could change a flattened module's picture. */
bool gim_is_delicate(gim_module *module);

/* pair.c: makes a flattened module shade two pixels at once, where that is likely to pay.
 * Says whether it did. */
bool gim_pair_pixels(gim_module *module, gim_tuning tuning);
