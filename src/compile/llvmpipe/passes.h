/* The passes of this folder, for its own use. */
#pragma once

#include "compile/spirv/loop_survey.h"

/* The workarounds take a module whose functions are as glslang made them. */

/* divisors.c: keeps the driver from seeing that a divisor is zero. */
void gim_hide_zero_divisors(gim_module *module);

/* nesting.c: keeps branches within GIM_MAX_BRANCH_DEPTH, or fails. */
bool gim_limit_nesting(gim_module *module, const char *pass_name, gim_error *err);
/* unnest.c: appends the function to `code`, with no branch nested in another. */
void gim_write_unnested(const gim_flow *flow, GPtrArray *code);

/* loop_tests.c: gives each loop that needs one a test at its top, which always lets it go on. */
void gim_test_loops_at_top(gim_module *module, const gim_loop_survey *survey);

/* The speed passes take a module from gim_inline_to_ssa. */

/* products.c: groups products of matrices as the driver would have in the plain program. */
void gim_regroup_matrix_products(gim_module *module);

/* hoist.c: moves invariant work in front of its loop. Says whether enough moved to matter. */
bool gim_hoist_invariants(gim_module *module);

/* pair.c: makes the module shade two pixels at once, if that pays. Says whether it did. */
bool gim_pair_pixels(gim_module *module);
/* pair_choice.c: whether the function can be paired, and is likely to run faster for it. */
bool gim_pairing_pays(const gim_flow *flow);
