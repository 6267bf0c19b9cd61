/* How large and how slow the loops of a function from gim_inline_to_ssa will be on llvmpipe. */
#pragma once

#include "compile/spirv/flow.h"

typedef struct {
    double size;        /* scalar instructions, after unrolling */
    double time;        /* their cost, with loops repeated */
    double in_loops;    /* the part of `time` in loops that stay loops */
    double in_branches; /* the part of `time` that a driver could skip */
} gim_estimate;

gim_estimate gim_estimate_function(const gim_flow *flow);
gim_estimate gim_estimate_iteration(const gim_flow *flow, const gim_block *loop);

/* How a loop is written when it is paired. llvmpipe runs a whole iteration before it sees that no
 * pixel wanted it. */
typedef enum {
    /* Written out in full. The driver would have done that, but cannot once it is paired. */
    GIM_LOOP_UNROLLED,
    /* Few iterations, so each ends with the next one's opening test, and none is wasted. */
    GIM_LOOP_SHORT,
    /* Many small iterations. Leaving at the top wastes one, but none waits for its own exit test,
     * and the CPU overlaps the two pixels without their sharing registers. */
    GIM_LOOP_TIGHT,
    /* Any other. It leaves at the bottom, once neither pixel goes on. */
    GIM_LOOP_PLAIN,
} gim_loop_form;

gim_loop_form gim_loop_form_of(const gim_flow *flow, const gim_block *loop);
