/* The blocks and loops of one function. */
#pragma once

#include "compile/spirv/module.h"

typedef struct gim_block gim_block;

/* Blocks are in structured order: each comes after those that reach it, back edges apart, and a
 * construct's blocks run from its header up to its merge block. */
struct gim_block {
    uint32_t label;
    GPtrArray *code;  /* from the label to the terminator */
    gim_block *merge; /* of the selection or loop that it heads, or NULL */
    gim_block *loop;  /* the header of the innermost loop that holds it, itself included */

    /* For a loop's header: */
    gim_block *outer; /* the header of the loop around it */
    gim_block *entry; /* its one predecessor outside the loop, or NULL */
    gim_block *test;  /* the block that ends in its opening test, or NULL */
    gim_block *body;  /* where an iteration starts, after any opening test */
};

typedef struct {
    gim_module *module;
    const gim_instruction *function;
    /* Indices in the module's code: of the OpFunction, the first label and the OpFunctionEnd. */
    int start, first, end;
    gim_block *blocks;
    int count;
    GHashTable *homes; /* a label or result id to its block */
} gim_flow;

#define GIM_EACH_BLOCK(name, flow)                                                                 \
    for (gim_block *name = (flow)->blocks; name < (flow)->blocks + (flow)->count; name++)

/* `start` is the index of an OpFunction in the module's code. */
gim_flow *gim_flow_new(gim_module *module, int start);
void gim_flow_free(gim_flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_flow, gim_flow_free)

/* Appends the whole function, as its blocks now are, to `code`. */
void gim_flow_write(const gim_flow *flow, GPtrArray *code);
/* Appends only its OpFunction and parameters. */
void gim_flow_write_signature(const gim_flow *flow, GPtrArray *code);

/* Replaces the module's code with what `write` appends to `code` for each function. */
typedef void (*gim_function_writer)(const void *self, gim_flow *flow, GPtrArray *code);
void gim_rewrite_functions(gim_module *module, gim_function_writer write, const void *self);

/* The block that has this label, or makes this value. NULL for a global or a parameter. */
static inline gim_block *gim_flow_home(const gim_flow *flow, uint32_t id) {
    return g_hash_table_lookup(flow->homes, GUINT_TO_POINTER(id));
}

static inline bool gim_block_is_loop(const gim_block *block) {
    return block->loop == block;
}

static inline int gim_block_index(const gim_flow *flow, const gim_block *block) {
    return (int)(block - flow->blocks);
}

/* The block after this one or, if it heads a loop, after the whole loop. */
static inline const gim_block *gim_block_skip(const gim_block *block) {
    return gim_block_is_loop(block) ? block->merge : block + 1;
}

/* `block` may be NULL, which no loop holds. */
static inline bool gim_loop_holds(const gim_block *loop, const gim_block *block) {
    return block && block >= loop && block < loop->merge;
}

static inline gim_instruction *gim_block_last(const gim_block *block) {
    g_assert(block->code);
    return block->code->pdata[block->code->len - 1];
}

/* The index in the block's code of its merge instruction or, if it has none, its terminator. */
static inline int gim_block_work_end(const gim_block *block) {
    return (int)block->code->len - (block->merge ? 2 : 1);
}

/* The OpLoopMerge or OpSelectionMerge in a block's code, or NULL. */
const gim_instruction *gim_merge_instruction(const GPtrArray *code);

/* The label of a terminator's successor number `index`, or 0 past the last. */
uint32_t gim_successor(const gim_instruction *terminator, int index);

/* Adds an instruction at the end of the block's work, before its merge and branch. */
void gim_block_append(gim_block *block, gim_instruction *instruction);
