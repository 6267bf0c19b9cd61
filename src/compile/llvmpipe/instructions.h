/* What the speed passes know about single instructions. */
#pragma once

#include "compile/spirv/module.h"

/* Whether it has no effect, and a result that depends only on its operands. */
bool gim_is_pure(const gim_module *module, const gim_instruction *instruction);

/* Roughly how long it takes llvmpipe, in additions. */
int gim_instruction_cost(const gim_module *module, const gim_instruction *instruction);
