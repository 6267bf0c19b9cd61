#include "compile/spirv/estimate.h"

#include "compile/spirv/cost.h"

enum {
    MOST_UNROLLED_TRIPS_WITH_BREAK = 6, /* unrolled, every turn runs */
    MOST_UNROLLED_SIZE_WITH_BREAK = 160,
    LARGEST_TIGHT_COST = 220,
    ASSUMED_TRIPS = 20,
};

/* Whether a break makes it wasteful to run every turn. */
static bool often_ends_early(const gim_block *loop, double trips) {
    for (const gim_block *block = loop; block < loop->merge; block++)
        for (int i = 0; block != loop->test && gim_successor(gim_block_last(block), i); i++)
            if (gim_successor(gim_block_last(block), i) == loop->merge->label)
                return trips > MOST_UNROLLED_TRIPS_WITH_BREAK;
    return false;
}

static gim_loop_form form_of(const gim_block *loop, double trips, gim_estimate body) {
    int most =
        often_ends_early(loop, trips) ? MOST_UNROLLED_SIZE_WITH_BREAK : GIM_MOST_UNROLLED_SIZE;
    if (trips <= GIM_MOST_UNROLLED_TRIPS)
        return trips * body.size <= most ? GIM_LOOP_UNROLLED : GIM_LOOP_SHORT;
    return body.time <= LARGEST_TIGHT_COST && body.in_loops == 0 ? GIM_LOOP_TIGHT : GIM_LOOP_PLAIN;
}

gim_loop_form gim_loop_form_of(const gim_flow *flow, const gim_block *loop) {
    return form_of(loop, gim_loop_trips(flow, loop), gim_estimate_turn(flow, loop));
}

static gim_estimate measure_loop(const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop), turns = fmin(trips, ASSUMED_TRIPS);
    gim_estimate body = gim_estimate_turn(flow, loop);
    bool unrolled = form_of(loop, trips, body) == GIM_LOOP_UNROLLED;
    return (gim_estimate){body.size * (unrolled ? trips : 1), body.time * turns,
                          (unrolled ? body.in_loops : body.time) * turns, body.in_branches * turns};
}

static gim_estimate measure_block(const gim_module *module, const gim_block *block) {
    gim_estimate sum = {0};
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        int cost = gim_instruction_cost(module, instruction);
        gim_type type;
        if (cost && gim_module_type(module, instruction->type, &type))
            sum.size += MIN(cost, 2 * gim_type_components(type));
        sum.time += cost;
    }
    return sum;
}

static gim_estimate measure(const gim_flow *flow, const gim_block *first, const gim_block *end,
                            const gim_block *inside) {
    gim_estimate sum = {0};
    const gim_block *branch_end = first;
    for (const gim_block *block = first; block < end; block++) {
        bool is_inner_loop = gim_block_is_loop(block) && block != inside;
        gim_estimate part =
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

gim_estimate gim_estimate_function(const gim_flow *flow) {
    return measure(flow, flow->blocks, flow->blocks + flow->count, NULL);
}

gim_estimate gim_estimate_turn(const gim_flow *flow, const gim_block *loop) {
    return measure(flow, loop, loop->merge, loop);
}
