/* What pair.c asks of pair_choice.c. */
#pragma once

#include "compile/spirv/flow.h"

/* Whether the function can be paired, and is likely to run faster for it. */
bool gim_pairing_pays(const gim_flow *flow);

/* The number of turns if the loop is to be written out in full, or -1. A driver unrolls short
 * counted loops, but could no longer recognise them once paired. */
int gim_unrolled_trips(const gim_flow *flow, const gim_block *loop);
