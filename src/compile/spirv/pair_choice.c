#include "compile/spirv/pair_choice.h"

#include "compile/spirv/cost.h"

enum {
    LARGEST_PAIRED_SIZE = 9000,
    LONGEST_PAIRED_TURN = 600,    /* a longer one keeps the CPU busy by itself */
    LONGEST_PAIRED_TIME = 400000, /* in deeper nests, the two pixels seldom stay together */
    LEAST_PERCENT_IN_LOOPS = 30,
    MOST_PERCENT_IN_BRANCHES = 45, /* pairing runs them all, for both pixels */
};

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

/* Among the loops that stay loops and hold no other. */
static double longest_turn(const gim_flow *flow) {
    double longest = 0;
    for (const gim_block *loop = flow->blocks; loop < flow->blocks + flow->count; loop++) {
        if (!gim_block_is_loop(loop))
            continue;
        gim_estimate body = gim_estimate_turn(flow, loop);
        if (body.in_loops == 0 && gim_loop_form_of(flow, loop) != GIM_LOOP_UNROLLED)
            longest = fmax(longest, body.time);
    }
    return longest;
}

bool gim_pairing_pays(const gim_flow *flow) {
    const gim_block *end = flow->blocks + flow->count;
    for (const gim_block *block = flow->blocks; block < end; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (!can_pair(flow, block, instruction))
                return false;
    gim_estimate whole = gim_estimate_function(flow);
    return whole.size <= LARGEST_PAIRED_SIZE && longest_turn(flow) <= LONGEST_PAIRED_TURN &&
           whole.time <= LONGEST_PAIRED_TIME &&
           100 * whole.in_loops >= LEAST_PERCENT_IN_LOOPS * whole.time &&
           100 * whole.in_branches <= MOST_PERCENT_IN_BRANCHES * whole.time;
}
