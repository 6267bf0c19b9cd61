/* What the speed passes know about instructions, and about the driver. */
#pragma once

#include "compile/spirv/module.h"

/* Mesa's own limits on a loop that it writes out in full. */
enum { GIM_MOST_UNROLLED_TRIPS = 32, GIM_MOST_UNROLLED_SIZE = 832 };

/* Whether it has no effect, and a result that depends only on its operands. */
bool gim_is_pure(const gim_module *module, const gim_instruction *instruction);

/* Roughly, in vector additions of a software renderer. */
int gim_instruction_cost(const gim_module *module, const gim_instruction *instruction);
