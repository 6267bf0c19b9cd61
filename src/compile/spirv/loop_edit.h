/* Changing the loops of a module as glslang made it. */
#pragma once

#include "compile/spirv/flow.h"

typedef void (*gim_loop_editor)(const void *self, gim_flow *flow, gim_block *loop);

/* Calls `edit` for each loop whose header's label is in `chosen`, or for all if that is NULL, and
 * writes the changed blocks back into the module. */
void gim_edit_loops(gim_module *module, GHashTable *chosen, gim_loop_editor edit, const void *self);

/* Makes the loop's header run `code`, and then leave the loop unless the value `goes_on` is true.
 * May append to `code`. */
void gim_loop_add_exit(gim_flow *flow, gim_block *loop, GPtrArray *code, uint32_t goes_on);
