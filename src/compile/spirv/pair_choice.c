#include "compile/spirv/pair.h"
#include "compile/spirv/passes.h"

enum {
    MOST_UNROLLED_TRIPS = 16,
    MOST_UNROLLED_COST = 800,
    LARGEST_PAIRED_COST = 30000, /* the driver's compile time doubles with the code */
    ASSUMED_TRIPS = 20,
    LEAST_PERCENT_IN_LOOPS = 1,
};

typedef struct {
    double size;        /* of the code, after unrolling */
    double time;        /* with loops repeated */
    double in_loops;    /* the part of `time` in loops that stay loops */
    double in_branches; /* the part of `time` that a driver could skip */
} estimate;

static estimate measure(const gim_flow *flow, const gim_block *first, const gim_block *end,
                        const gim_block *inside);

static int unrolled_trips(double trips, estimate body) {
    return trips <= MOST_UNROLLED_TRIPS && trips * body.size <= MOST_UNROLLED_COST ? (int)trips
                                                                                   : -1;
}

int gim_unrolled_trips(const gim_flow *flow, const gim_block *loop) {
    return unrolled_trips(gim_loop_trips(flow, loop), measure(flow, loop, loop->merge, loop));
}

static estimate measure_loop(const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop);
    estimate body = measure(flow, loop, loop->merge, loop);
    bool unrolled = unrolled_trips(trips, body) >= 0;
    double turns = fmin(trips, ASSUMED_TRIPS);
    return (estimate){body.size * (unrolled ? trips : 1), body.time * turns,
                      (unrolled ? body.in_loops : body.time) * turns, body.in_branches * turns};
}

static estimate measure(const gim_flow *flow, const gim_block *first, const gim_block *end,
                        const gim_block *inside) {
    estimate sum = {0};
    const gim_block *branch_end = NULL;
    for (const gim_block *block = first; block < end; block++) {
        estimate part = {0};
        bool skippable = branch_end && block < branch_end;
        if (gim_block_is_loop(block) && block != inside) {
            part = measure_loop(flow, block);
            block = block->merge - 1;
        } else {
            GIM_EACH_POINTER (gim_instruction, instruction, block->code)
                part.size += gim_instruction_cost(flow->module, instruction);
            part.time = part.size;
            part.in_branches = skippable ? part.time : 0;
            if (!skippable && block->merge && gim_block_last(block)->op == SpvOpBranchConditional &&
                block != inside)
                branch_end = block->merge;
        }
        sum.size += part.size;
        sum.time += part.time;
        sum.in_loops += part.in_loops;
        sum.in_branches += part.in_branches;
    }
    return sum;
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

bool gim_pairing_pays(const gim_flow *flow) {
    const gim_block *end = flow->blocks + flow->count;
    for (const gim_block *block = flow->blocks; block < end; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (!can_pair(flow, block, instruction) &&
                (!getenv("GIM_DEBUG") || fprintf(stderr, "NOPAIR %d\n", instruction->op)))
                return false;
    estimate whole = measure(flow, flow->blocks, end, NULL);
    if (getenv("GIM_DEBUG"))
        fprintf(stderr, "EST %.0f %.0f %.0f %.0f\n", whole.size, whole.time, whole.in_loops,
                whole.in_branches);
    return whole.size <= LARGEST_PAIRED_COST &&
           100 * whole.in_loops >= LEAST_PERCENT_IN_LOOPS * whole.time;
}
