/* Whether to pair a function. The thresholds come from timing public ray marchers. */
#include "compile/llvmpipe/estimate.h"
#include "compile/llvmpipe/instructions.h"
#include "compile/llvmpipe/passes.h"

enum {
    MAX_SIZE = 9000,
    MAX_ITERATION_TIME = 600, /* a longer iteration keeps the CPU busy by itself */
    MAX_TIME = 400000,        /* in deeper nests, the two pixels seldom stay together */
    MIN_PERCENT_IN_LOOPS = 30,
    MAX_PERCENT_IN_BRANCHES = 45, /* pairing runs them all, for both pixels */
};

/* Both pixels run every instruction whether they need it or not, so none may have an effect, but
 * for the store of the colour at the very end. Derivatives are out too: they compare neighbours,
 * which pairing moves apart. */
static bool can_pair_instruction(const gim_module *module, const gim_instruction *instruction,
                                 bool is_in_last_block) {
    switch (instruction->op) {
    case SpvOpLabel:
    case SpvOpPhi:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch: return true;
    case SpvOpUnreachable: return !is_in_last_block;
    case SpvOpReturn: return is_in_last_block;
    case SpvOpStore:
        return is_in_last_block &&
               gim_equal(gim_module_name(module, instruction->operands[0]), GIM_OUTPUT);
    default: return gim_is_pure(module, instruction);
    }
}

static bool can_pair(const gim_flow *flow) {
    GIM_EACH_BLOCK (block, flow) {
        if (gim_block_is_loop(block) && !block->entry)
            return false;
        bool is_last = gim_block_index(flow, block) == flow->count - 1;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (!can_pair_instruction(flow->module, instruction, is_last))
                return false;
    }
    return true;
}

/* The time of the slowest iteration, among the loops that stay loops and hold no other. */
static double longest_iteration(const gim_flow *flow) {
    double longest = 0;
    GIM_EACH_BLOCK (block, flow) {
        if (!gim_block_is_loop(block))
            continue;
        gim_estimate iteration = gim_estimate_iteration(flow, block);
        if (iteration.in_loops == 0 && gim_loop_form_of(flow, block) != GIM_LOOP_UNROLLED)
            longest = fmax(longest, iteration.time);
    }
    return longest;
}

bool gim_pairing_pays(const gim_flow *flow) {
    if (!can_pair(flow))
        return false;
    gim_estimate whole = gim_estimate_function(flow);
    if (whole.size > MAX_SIZE || whole.time > MAX_TIME)
        return false;
    if (100 * whole.in_loops < MIN_PERCENT_IN_LOOPS * whole.time)
        return false;
    if (100 * whole.in_branches > MAX_PERCENT_IN_BRANCHES * whole.time)
        return false;
    return longest_iteration(flow) <= MAX_ITERATION_TIME;
}
