/* Follows each zero in the source through variables, products and calls, as a driver may. */
#pragma once

#include "compile/spirv/module.h"

/* A new array that says, by id, whether a value or variable may hold such a zero. */
bool *gim_find_visible_zeros(const gim_module *module);
