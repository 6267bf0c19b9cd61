/* Copies of a module, inlined or in SSA form, where values flow through phis and not through
 * variables. Ids and names stay the same. Each returns NULL if the copy cannot be made. */
#pragma once

#include "compile/spirv/module.h"

/* Keeps the functions as they are. */
gim_module *gim_rewrite_to_ssa(const gim_module *module);

/* Inlines every call first, which leaves one function. */
gim_module *gim_inline_to_ssa(const gim_module *module);

/* Only inlines, so the variables stay. */
gim_module *gim_inline_calls(const gim_module *module);
