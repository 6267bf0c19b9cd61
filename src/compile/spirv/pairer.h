/* Writing one computation for two pixels. Private to pair.c and pair_loops.c. */
#pragma once

#include "compile/spirv/pair_choice.h"

/* The ids that one value has for the two pixels; equal when it is the same for both. */
typedef struct {
    uint32_t of[2];
} pair;

/* An edge into a block, and when it is taken. */
typedef struct {
    uint32_t from;
    pair taken;
} edge;

typedef struct {
    gim_module *module;
    const gim_flow *flow;
    GPtrArray *code;
    uint32_t label; /* of the block being written */
    pair *values;   /* by original id; zero for one that is unchanged */
    GArray **edges; /* by block: those written so far that lead to it */
    pair *reached;  /* by block: when it runs, relative to the start of this turn of its loop */
    pair gate;      /* when this turn itself counts */
    uint32_t bool_type;
    pair yes, no, secretly_true;
    bool interleaves;    /* the pixels take turns by instruction, and not by block */
    GPtrArray *deferred; /* the second pixel's part of this block, if they do not */
} pairer;

static inline pair both(uint32_t id) {
    return (pair){{id, id}};
}

static inline bool same(pair a, pair b) {
    return a.of[0] == b.of[0] && a.of[1] == b.of[1];
}

static inline pair value_of(const pairer *p, uint32_t id) {
    return p->values[id].of[0] ? p->values[id] : both(id);
}

/* Writes the instruction for each pixel, or once if their operands are the same. */
static inline pair emit(pairer *p, SpvOp op, uint32_t type, const pair *operands, int count) {
    g_autofree uint32_t *words = g_new(uint32_t, count + 1);
    bool shared = true;
    pair result;
    for (int pixel = 0; pixel < 2; pixel++) {
        for (int i = 0; i < count; i++) {
            words[i] = operands[i].of[pixel];
            shared &= operands[i].of[0] == operands[i].of[1];
        }
        result.of[pixel] = gim_emit(p->module, pixel && p->deferred ? p->deferred : p->code, op,
                                    type, words, count)
                               ->id;
        if (shared)
            return both(result.of[0]);
    }
    return result;
}

static inline pair logical_and(pairer *p, pair a, pair b) {
    if (same(a, p->yes) || same(b, p->no))
        return b;
    if (same(b, p->yes) || same(a, p->no))
        return a;
    return emit(p, SpvOpLogicalAnd, p->bool_type, (pair[]){a, b}, 2);
}

static inline pair logical_or(pairer *p, pair a, pair b) {
    return same(a, p->no) ? b : emit(p, SpvOpLogicalOr, p->bool_type, (pair[]){a, b}, 2);
}

static inline pair logical_not(pairer *p, pair a) {
    return same(a, p->no) ? p->yes : emit(p, SpvOpLogicalNot, p->bool_type, &a, 1);
}

/* A zero `otherwise` means that there is nothing to choose against yet. */
static inline pair choose(pairer *p, uint32_t type, pair condition, pair then, pair otherwise) {
    if (!otherwise.of[0] || same(condition, p->yes) || same(then, otherwise))
        return then;
    return emit(p, SpvOpSelect, type, (pair[]){condition, then, otherwise}, 3);
}

static inline GArray *edges_into(const pairer *p, const gim_block *block) {
    return p->edges[block - p->flow->blocks];
}

static inline void add_edge(pairer *p, const gim_block *from, uint32_t to, pair taken) {
    edge added = {from->label, taken};
    if (!same(taken, p->no))
        g_array_append_val(edges_into(p, gim_flow_home(p->flow, to)), added);
}

static inline pair any_edge(pairer *p, const gim_block *block) {
    pair taken = p->no;
    GIM_EACH (edge, each, edges_into(p, block))
        taken = logical_or(p, taken, each->taken);
    return taken;
}

/* Zero if no edge leads to the phi's block. */
static inline pair resolve_phi(pairer *p, const gim_block *block, const gim_instruction *phi) {
    pair value = {{0}};
    GIM_EACH (edge, each, edges_into(p, block))
        for (int i = 0; i < phi->count; i += 2)
            if (phi->operands[i + 1] == each->from)
                value = choose(p, phi->type, each->taken, value_of(p, phi->operands[i]), value);
    return value;
}

static inline void start_block(pairer *p, uint32_t label) {
    gim_emit_label(p->module, p->code, p->label = label);
}

/* The opening test of `last_test`, if that is one of these blocks, is known to fail. */
void gim_pair_write_block(pairer *p, const gim_block *block, pair here, const gim_block *last_test);
void gim_pair_write_range(pairer *p, const gim_block *first, const gim_block *end,
                          const gim_block *last_test);
void gim_pair_write_loop(pairer *p, const gim_block *loop, pair entered);
