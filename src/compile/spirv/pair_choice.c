#include "compile/spirv/pair_choice.h"

#include "compile/spirv/passes.h"

enum {
    MOST_UNROLLED_TRIPS = 32, /* these two are Mesa's own limits */
    MOST_UNROLLED_SIZE = 832,
    MOST_UNROLLED_TRIPS_WITH_BREAK = 6, /* unrolled, every turn runs */
    LARGEST_TIGHT_COST = 220,
    ASSUMED_TRIPS = 20,
    LARGEST_PAIRED_SIZE = 9000,
    LARGEST_PAIRED_TURN = 600,    /* a larger one keeps the CPU busy by itself */
    LONGEST_PAIRED_TIME = 400000, /* in deeper nests, the two pixels seldom stay together */
    LEAST_PERCENT_IN_LOOPS = 30,
    MOST_PERCENT_IN_BRANCHES = 45, /* pairing runs them all, where a newer driver would skip */
};

typedef struct {
    double size;        /* scalar instructions, after unrolling */
    double time;        /* their cost, with loops repeated */
    double in_loops;    /* the part of `time` in loops that stay loops */
    double in_branches; /* the part of `time` that a driver could skip */
} estimate;

static estimate measure(const gim_flow *flow, const gim_block *first, const gim_block *end,
                        const gim_block *inside);

static bool often_ends_early(const gim_block *loop, double trips) {
    for (const gim_block *block = loop; block < loop->merge; block++)
        for (int i = 0; block != loop->test && gim_successor(gim_block_last(block), i); i++)
            if (gim_successor(gim_block_last(block), i) == loop->merge->label)
                return trips > MOST_UNROLLED_TRIPS_WITH_BREAK;
    return false;
}

static gim_loop_form form_of(const gim_block *loop, double trips, estimate body) {
    if (trips <= MOST_UNROLLED_TRIPS)
        return trips * body.size <= MOST_UNROLLED_SIZE && !often_ends_early(loop, trips)
                   ? GIM_LOOP_UNROLLED
                   : GIM_LOOP_SHORT;
    return body.time <= LARGEST_TIGHT_COST && body.in_loops == 0 ? GIM_LOOP_TIGHT : GIM_LOOP_PLAIN;
}

gim_loop_form gim_loop_form_of(const gim_flow *flow, const gim_block *loop) {
    return form_of(loop, gim_loop_trips(flow, loop), measure(flow, loop, loop->merge, loop));
}

static estimate measure_loop(const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop), turns = fmin(trips, ASSUMED_TRIPS);
    estimate body = measure(flow, loop, loop->merge, loop);
    bool unrolled = form_of(loop, trips, body) == GIM_LOOP_UNROLLED;
    return (estimate){body.size * (unrolled ? trips : 1), body.time * turns,
                      (unrolled ? body.in_loops : body.time) * turns, body.in_branches * turns};
}

static estimate measure_block(const gim_module *module, const gim_block *block) {
    estimate sum = {0};
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        int cost = gim_instruction_cost(module, instruction);
        gim_type type;
        if (cost && gim_module_type(module, instruction->type, &type))
            sum.size += MIN(cost, 2 * gim_type_components(type));
        sum.time += cost;
    }
    return sum;
}

static estimate measure(const gim_flow *flow, const gim_block *first, const gim_block *end,
                        const gim_block *inside) {
    estimate sum = {0};
    const gim_block *branch_end = first;
    for (const gim_block *block = first; block < end; block++) {
        bool is_inner_loop = gim_block_is_loop(block) && block != inside;
        estimate part =
            is_inner_loop ? measure_loop(flow, block) : measure_block(flow->module, block);
        sum.size += part.size;
        sum.time += part.time;
        sum.in_loops += part.in_loops;

        sum.in_branches += block < branch_end ? part.time : part.in_branches;
        if (is_inner_loop)
            block = block->merge - 1;
        else if (block != inside && block->merge &&
                 gim_block_last(block)->op == SpvOpBranchConditional)
            branch_end = MAX(branch_end, block->merge);
    }
    return sum;
}

/* Whether unrolling would let the driver fold a function that it otherwise approximates. */
static bool folds_when_unrolled(const gim_flow *flow, const gim_block *loop) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = loop; block < loop->merge; block++) {
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            bool is_phi = instruction->op == SpvOpPhi,
                 is_known = is_phi || gim_is_pure(flow->module, instruction), last = false;
            for (int i = 0; i < instruction->count; i += 1 + is_phi) {
                const gim_instruction *operand =
                    instruction->is_id[i] ? gim_module_get(flow->module, instruction->operands[i])
                                          : NULL;
                bool is_carried = is_phi && gim_block_is_loop(block) &&
                                  gim_flow_home(flow, instruction->operands[i + 1]) >= block;
                last = g_hash_table_contains(known, operand);
                is_known &= !operand || last || is_carried ||
                            (!gim_flow_home(flow, operand->id) && operand->op != SpvOpVariable);
            }
            bool divides = instruction->op == SpvOpFMod && last;
            if (divides ||
                (is_known && instruction->op == SpvOpExtInst &&
                 gim_instruction_cost(flow->module, instruction) >= GIM_TRANSCENDENTAL_COST))
                return true;
            if (is_known)
                g_hash_table_add(known, instruction);
        }
    }
    return false;
}

bool gim_unrolling_is_delicate(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    for (const gim_block *loop = flow->blocks; loop < flow->blocks + flow->count; loop++) {
        double trips = gim_block_is_loop(loop) ? gim_loop_trips(flow, loop) : INFINITY;
        if (trips > MOST_UNROLLED_TRIPS)
            continue;
        double size = trips * measure(flow, loop, loop->merge, loop).size;
        if ((2 * size > MOST_UNROLLED_SIZE || often_ends_early(loop, trips)) &&
            size < 4 * MOST_UNROLLED_SIZE && folds_when_unrolled(flow, loop))
            return true;
    }
    return false;
}

/* Both pixels run every instruction whether they need it or not, so none may have an effect.
 * Derivatives are out too: they compare neighbours, which pairing moves apart. */
static bool can_pair(const gim_flow *flow, const gim_block *block,
                     const gim_instruction *instruction) {
    bool is_last = block == flow->blocks + flow->count - 1;
    switch (instruction->op) {
    case SpvOpLabel:
    case SpvOpPhi:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch: return !gim_block_is_loop(block) || block->entry;
    case SpvOpUnreachable: return !is_last;
    case SpvOpReturn: return is_last;
    case SpvOpStore:
        return is_last &&
               gim_equal(gim_module_name(flow->module, instruction->operands[0]), GIM_OUTPUT);
    default: return gim_is_pure(flow->module, instruction);
    }
}

/* The size of the largest loop body that holds no other loop. */
static double largest_turn(const gim_flow *flow) {
    double largest = 0;
    for (const gim_block *loop = flow->blocks; loop < flow->blocks + flow->count; loop++) {
        if (!gim_block_is_loop(loop))
            continue;
        estimate body = measure(flow, loop, loop->merge, loop);
        if (body.in_loops == 0)
            largest = fmax(largest, body.size);
    }
    return largest;
}

bool gim_pairing_pays(const gim_flow *flow, gim_tuning tuning) {
    const gim_block *end = flow->blocks + flow->count;
    for (const gim_block *block = flow->blocks; block < end; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (!can_pair(flow, block, instruction))
                return false;
    estimate whole = measure(flow, flow->blocks, end, NULL);
    return whole.size <= LARGEST_PAIRED_SIZE && largest_turn(flow) <= LARGEST_PAIRED_TURN &&
           whole.time <= LONGEST_PAIRED_TIME &&
           100 * whole.in_loops >= LEAST_PERCENT_IN_LOOPS * whole.time &&
           (tuning != GIM_TUNE_SKIPPING ||
            100 * whole.in_branches <= MOST_PERCENT_IN_BRANCHES * whole.time);
}
