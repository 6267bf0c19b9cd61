/* Writing one computation for two pixels. Private to pair.c, pair_blocks.c and pair_loops.c.
 *
 * The paired function has no branches but its loops. Each block of the original is written once,
 * in order, with a condition that says for each pixel whether it got there. Each phi becomes a
 * selection by the conditions of the edges that lead to it. */
#pragma once

#include "compile/spirv/flow.h"

enum { PIXELS = 2 };

/* The ids that one value has for the two pixels. They are equal when it is the same for both, and
 * zero while there is no value. */
typedef struct {
    uint32_t of[PIXELS];
} pair;

/* An edge into a block of the original. */
typedef struct {
    uint32_t from; /* a label; 0 for the function's start, and for the way out of a written loop */
    pair taken;    /* for each pixel, whether it takes the edge */
} edge;

typedef struct {
    gim_module *module;
    const gim_flow *flow; /* the original */
    GPtrArray *code;
    uint32_t label; /* of the block being written */
    pair *values;   /* by original id; zero for one that is unchanged */
    GArray **edges; /* by block: the edges written so far that lead to it */
    pair *reached;  /* by block: whether it runs, given that this iteration of its loop does */
    pair active;    /* whether the iteration being written counts; true outside loops */
    uint32_t bool_type;
    pair yes, no;
    pair opaque_yes;     /* true, but the driver cannot know that */
    bool interleaves;    /* the pixels alternate by instruction, and not by block */
    GPtrArray *deferred; /* the second pixel's part of this block, if they alternate by block */
} pairer;

static inline pair both(uint32_t id) {
    return (pair){.of = {id, id}};
}

static inline bool exists(pair value) {
    return value.of[0] != 0;
}

static inline bool is_shared(pair value) {
    return value.of[0] == value.of[1];
}

static inline bool same(pair a, pair b) {
    return a.of[0] == b.of[0] && a.of[1] == b.of[1];
}

/* What stands for a value of the original. */
static inline pair value_of(const pairer *p, uint32_t id) {
    return exists(p->values[id]) ? p->values[id] : both(id);
}

static inline uint32_t emit_for_pixel(pairer *p, int pixel, SpvOp op, uint32_t type,
                                      const pair *operands, int count) {
    g_autofree uint32_t *words = g_new(uint32_t, count + 1);
    for (int i = 0; i < count; i++)
        words[i] = operands[i].of[pixel];
    GPtrArray *list = pixel == 1 && p->deferred ? p->deferred : p->code;
    return gim_emit_value(p->module, list, op, type, words, count);
}

/* Writes the instruction for each pixel, or once if their operands are the same. */
static inline pair emit(pairer *p, SpvOp op, uint32_t type, const pair *operands, int count) {
    pair result = both(emit_for_pixel(p, 0, op, type, operands, count));
    for (int i = 0; i < count; i++) {
        if (!is_shared(operands[i])) {
            result.of[1] = emit_for_pixel(p, 1, op, type, operands, count);
            break;
        }
    }
    return result;
}

/* These four write nothing where the result is already known. */

static inline pair logical_and(pairer *p, pair a, pair b) {
    if (same(a, p->yes) || same(b, p->no))
        return b;
    if (same(b, p->yes) || same(a, p->no))
        return a;
    return emit(p, SpvOpLogicalAnd, p->bool_type, (pair[]){a, b}, 2);
}

static inline pair logical_or(pairer *p, pair a, pair b) {
    if (same(a, p->no))
        return b;
    return emit(p, SpvOpLogicalOr, p->bool_type, (pair[]){a, b}, 2);
}

static inline pair logical_not(pairer *p, pair a) {
    if (same(a, p->no))
        return p->yes;
    return emit(p, SpvOpLogicalNot, p->bool_type, &a, 1);
}

/* If `otherwise` does not exist, the result is `then`. */
static inline pair choose(pairer *p, uint32_t type, pair condition, pair then, pair otherwise) {
    if (!exists(otherwise) || same(condition, p->yes) || same(then, otherwise))
        return then;
    return emit(p, SpvOpSelect, type, (pair[]){condition, then, otherwise}, 3);
}

static inline GArray *edges_into(const pairer *p, const gim_block *block) {
    return p->edges[gim_block_index(p->flow, block)];
}

/* For each pixel, whether it takes one of the edges into the block. */
static inline pair any_edge(pairer *p, const gim_block *block) {
    pair taken = p->no;
    GIM_EACH (edge, each, edges_into(p, block))
        taken = logical_or(p, taken, each->taken);
    return taken;
}

/* The value that a phi of `block` takes. It does not exist if no edge leads there. */
static inline pair resolve_phi(pairer *p, const gim_block *block, const gim_instruction *phi) {
    pair value = {0};
    GIM_EACH (edge, each, edges_into(p, block))
        for (int i = 0; i < phi->count; i += 2)
            if (phi->operands[i + 1] == each->from)
                value = choose(p, phi->type, each->taken, value_of(p, phi->operands[i]), value);
    return value;
}

static inline void start_block(pairer *p, uint32_t label) {
    p->label = label;
    gim_emit_label(p->module, p->code, label);
}

/* pair_blocks.c. `here` says which pixels reach the block. If `failing_test` is among the blocks
 * written, its branch is written as one whose condition is false. */
void gim_pair_write_block(pairer *p, const gim_block *block, pair here,
                          const gim_block *failing_test);
void gim_pair_write_range(pairer *p, const gim_block *first, const gim_block *end,
                          const gim_block *failing_test);

/* pair_loops.c: writes a whole loop, for the pixels that have `entered` it. */
void gim_pair_write_loop(pairer *p, const gim_block *header, pair entered);
