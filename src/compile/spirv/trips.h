/* The trip counts of loops in SSA form. */
#pragma once

#include "compile/spirv/flow.h"

/* The most iterations that the loop can take, or infinity if that is unknown or very large. */
double gim_loop_trips(const gim_flow *flow, const gim_block *loop);

/* Whether the instruction is a counter: a phi of the loop's header whose values depend on
 * constants alone. */
bool gim_is_loop_counter(const gim_flow *flow, const gim_block *loop, const gim_instruction *phi);
