/* How long a module's loops can run. */
#pragma once

#include "compile/spirv/flow.h"

typedef struct {
    /* One invocation may take so many iterations in all that a software driver cuts them short. */
    bool may_run_long;
    /* The token of the loop that can take the most iterations of its own. */
    int longest_token;
    /* The headers' labels of the loops that have no known bound, or whose nest may run long. */
    GHashTable *unbounded;
    /* What was surveyed: a copy of the module in SSA form, and the gim_flow of each function that
     * can run. A module with no loop has neither. */
    gim_module *ssa;
    GPtrArray *flows;
} gim_loop_survey;

gim_loop_survey gim_survey_loops(const gim_module *module);
void gim_loop_survey_clear(gim_loop_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_loop_survey, gim_loop_survey_clear)
