#include "compile/llvmpipe/estimate.h"

#include "compile/llvmpipe/instructions.h"
#include "compile/spirv/trips.h"

enum {
    /* Mesa's own limits on a loop that it writes out in full. */
    MAX_UNROLLED_TRIPS = 32,
    MAX_UNROLLED_SIZE = 832,
    /* Once a loop is unrolled every iteration runs, so one with a break is held to less. */
    MAX_UNROLLED_TRIPS_WITH_BREAK = 6,
    MAX_UNROLLED_SIZE_WITH_BREAK = 160,
    MAX_TIGHT_TIME = 220,
    /* Longer loops tend to leave early, so none is taken to run more often than this. */
    ASSUMED_TRIPS = 20,
};

/* Whether the loop has a way out other than its opening test. */
static bool has_break(const gim_block *loop) {
    for (const gim_block *block = loop; block < loop->merge; block++) {
        if (block == loop->test)
            continue;
        const gim_instruction *branch = gim_block_last(block);
        for (int i = 0; gim_successor(branch, i); i++)
            if (gim_successor(branch, i) == loop->merge->label)
                return true;
    }
    return false;
}

static gim_loop_form form_of(const gim_block *loop, double trips, gim_estimate iteration) {
    if (trips > MAX_UNROLLED_TRIPS) {
        bool is_tight = iteration.time <= MAX_TIGHT_TIME && iteration.in_loops == 0;
        return is_tight ? GIM_LOOP_TIGHT : GIM_LOOP_PLAIN;
    }
    bool often_ends_early = trips > MAX_UNROLLED_TRIPS_WITH_BREAK && has_break(loop);
    int max_size = often_ends_early ? MAX_UNROLLED_SIZE_WITH_BREAK : MAX_UNROLLED_SIZE;
    return trips * iteration.size <= max_size ? GIM_LOOP_UNROLLED : GIM_LOOP_SHORT;
}

gim_loop_form gim_loop_form_of(const gim_flow *flow, const gim_block *loop) {
    return form_of(loop, gim_loop_trips(flow, loop), gim_estimate_iteration(flow, loop));
}

static gim_estimate measure_loop(const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop);
    double repeats = fmin(trips, ASSUMED_TRIPS);
    gim_estimate iteration = gim_estimate_iteration(flow, loop);
    gim_estimate whole = {.size = iteration.size,
                          .time = iteration.time * repeats,
                          .in_loops = iteration.time * repeats,
                          .in_branches = iteration.in_branches * repeats};
    if (form_of(loop, trips, iteration) == GIM_LOOP_UNROLLED) {
        whole.size = iteration.size * trips;
        whole.in_loops = iteration.in_loops * repeats;
    }
    return whole;
}

static gim_estimate measure_block(const gim_module *module, const gim_block *block) {
    gim_estimate sum = {0};
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        int cost = gim_instruction_cost(module, instruction);
        sum.time += cost;
        /* A slow instruction is still a small one when the driver decides what to unroll. */
        gim_type type;
        if (cost && gim_module_type(module, instruction->type, &type))
            sum.size += MIN(cost, 2 * gim_type_components(type));
    }
    return sum;
}

static bool starts_if(const gim_block *block) {
    return block->merge && !gim_block_is_loop(block) &&
           gim_block_last(block)->op == SpvOpBranchConditional;
}

/* Adds the blocks from `first` up to `end` to `sum`. */
static gim_estimate add_range(const gim_flow *flow, const gim_block *first, const gim_block *end,
                              gim_estimate sum) {
    const gim_block *branches_end = first; /* of the "if" that reaches furthest so far */
    for (const gim_block *block = first; block < end; block = gim_block_skip(block)) {
        gim_estimate part = gim_block_is_loop(block) ? measure_loop(flow, block)
                                                     : measure_block(flow->module, block);
        sum.size += part.size;
        sum.time += part.time;
        sum.in_loops += part.in_loops;
        sum.in_branches += block < branches_end ? part.time : part.in_branches;
        if (starts_if(block))
            branches_end = MAX(branches_end, block->merge);
    }
    return sum;
}

gim_estimate gim_estimate_function(const gim_flow *flow) {
    return add_range(flow, flow->blocks, flow->blocks + flow->count, (gim_estimate){0});
}

gim_estimate gim_estimate_iteration(const gim_flow *flow, const gim_block *loop) {
    return add_range(flow, loop + 1, loop->merge, measure_block(flow->module, loop));
}
