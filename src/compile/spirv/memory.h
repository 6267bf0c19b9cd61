/* Where a function's values and variables are, while the interpreter runs it. Each holds its
 * addresses only until its last use. */
#pragma once

#include "compile/moves.h"
#include "compile/spirv/flow.h"

/* The moves that fetch each word of a value, or of what a pointer points to. */
typedef struct {
    int count;
    gim_move words[];
} gim_place;

typedef struct {
    const gim_module *module;
    GHashTable *lives; /* by id */
    int now;           /* instructions passed, in the order of the blocks; the caller counts them */
    int needed_until[GIM_MEMORY_WORDS];
    bool overflowed; /* something did not fit, so the places are wrong */
} gim_memory;

gim_memory *gim_memory_new(const gim_flow *flow);
void gim_memory_free(gim_memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_memory, gim_memory_free)

/* Constants, local variables and phis have a place from their first use; other ids have none
 * until they are given one. */
const gim_place *gim_place_of(gim_memory *memory, uint32_t id);
/* Gives `id` new addresses for a value of `type`. */
const gim_place *gim_place_new(gim_memory *memory, uint32_t id, uint32_t type);
/* Adds another place's words to that of `id`, with no copying. */
void gim_place_share(gim_memory *memory, uint32_t id, const gim_place *other, int first, int count);
/* Leaves an instruction with no place, to be redone at each use, and keeps its operands for that.
 */
void gim_place_defer(gim_memory *memory, const gim_instruction *instruction);
