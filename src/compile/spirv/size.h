/* How large a module will be once the driver has compiled it. */
#pragma once

#include "compile/spirv/module.h"

/* Instructions in the entry point with every call inlined. Infinity if calls nest more than
 * GIM_MAX_NESTING deep. */
double gim_inlined_size(const gim_module *module);

/* Scalars in the largest type. */
double gim_largest_type_size(const gim_module *module);
