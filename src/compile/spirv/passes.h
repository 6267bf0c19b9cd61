/* Our SPIR-V passes. Unless stated, they take a module as glslang made it. */
#pragma once

#include "compile/assembly.h"
#include "compile/spirv/module.h"

/* size.c: refuses variables, and code after inlining, that are past their limits. */
bool gim_check_size(const gim_module *module, const gim_assembled_stage *stage, gim_error *err);
/* Instructions in the entry point with every call inlined. */
double gim_inlined_size(const gim_module *module);

/* zero.c: every variable, out parameter and missing return value starts at zero. */
void gim_zero_variables(gim_module *module);

/* indices.c: keeps each index within its array, matrix or vector. */
void gim_clamp_indices(gim_module *module);

/* fetches.c: makes a texelFetch outside its texture give zero. */
void gim_guard_fetches(gim_module *module);

/* divisors.c: keeps the driver from seeing that a divisor is zero. */
void gim_hide_zero_divisors(gim_module *module);

/* parameters.c: makes each function read its parameters, so that SPIRV-Cross keeps its stores. */
void gim_read_parameters(gim_module *module);

/* nesting.c: keeps branches within GIM_MAX_BRANCH_DEPTH. False if that cannot be done. */
bool gim_limit_nesting(gim_module *module);

/* The sets hold the labels of loops' headers. */
typedef struct {
    double max_turns;      /* that one invocation can take, or infinity */
    bool may_run_long;     /* that is `many` or more */
    int longest_token;     /* of the loop that can take the most turns of its own */
    GHashTable *unbounded; /* its own bound is unknown, or its nest can reach `many` turns */
    GHashTable *untested;  /* it has no test at its top, or one that the driver might fold */
} gim_loop_survey;

/* loop_survey.c */
gim_loop_survey gim_survey_loops(const gim_module *module, double many);
void gim_loop_survey_clear(gim_loop_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_loop_survey, gim_loop_survey_clear)

/* loop_tests.c: gives the untested loops a test at their top, which always lets them go on. */
void gim_test_loops_at_top(gim_module *module, const gim_loop_survey *survey);

/* flatten.c: a copy as one function in SSA form; NULL if that cannot be made. */
gim_module *gim_inline_to_ssa(const gim_module *module);
/* Removes the phis of variables that never change, from a module in SSA form. */
void gim_drop_idle_phis(gim_module *module);

/* hoist.c: moves the invariant work of a flattened module in front of its loop. Says whether enough
 * moved to matter. */
bool gim_hoist_invariants(gim_module *module);

/* pair.c: makes a flattened module shade two pixels at once, where that is likely to pay.
 * Says whether it did. */
bool gim_pair_pixels(gim_module *module);
