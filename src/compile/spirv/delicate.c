/* The speed passes reorder no arithmetic, but the driver does, and differently for different code.
 * These are the known ways in which a shader turns such a difference into another picture. */
#include "compile/spirv/cost.h"
#include "compile/spirv/estimate.h"
#include "compile/spirv/passes.h"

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

/* A loop near the size at which the driver stops unrolling, where that choice changes a result. */
static bool unrolls_delicately(const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop);
    if (trips > GIM_MOST_UNROLLED_TRIPS)
        return false;
    double size = trips * gim_estimate_turn(flow, loop).size;
    bool is_near = 2 * size > GIM_MOST_UNROLLED_SIZE || gim_loop_often_ends_early(loop, trips);
    return size < 4 * GIM_MOST_UNROLLED_SIZE && ((is_near && folds_when_unrolled(flow, loop)) ||
                                                 gim_loop_trips_by_product(flow, loop) != trips);
}

/* As in "if (map(p) == length(p) - 1.0)": a sum that is made only to be compared with another
 * computed value holds only while the driver rounds the two alike. */
static bool compares_recomputed(const gim_module *module, const int *uses,
                                const gim_instruction *test) {
    if (!gim_op_between(test->op, SpvOpFOrdEqual, SpvOpFUnordNotEqual))
        return false;
    for (int side = 0; side < 2; side++) {
        const gim_instruction *sum = gim_module_get(module, test->operands[side]);
        if ((sum->op == SpvOpFAdd || sum->op == SpvOpFSub) && uses[sum->id] == 1 &&
            isnan(gim_constant_value(module, test->operands[!side])))
            return true;
    }
    return false;
}

/* A result's degree as a polynomial, up to 2, from those of its operands. 0 if it is not one. */
static int degree_of(const gim_instruction *instruction, const int *degrees) {
    int sum = 0, most = 0;
    for (int i = 0; i < instruction->count; i++) {
        int degree = instruction->is_id[i] ? degrees[instruction->operands[i]] : 0;
        sum += degree;
        most = MAX(most, degree);
    }
    SpvOp op = instruction->op;
    if (op == SpvOpFMul || gim_op_between(op, SpvOpVectorTimesScalar, SpvOpDot))
        return MIN(sum, 2);
    bool is_linear = op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFNegate || op == SpvOpPhi ||
                     op == SpvOpSelect ||
                     gim_op_between(op, SpvOpVectorShuffle, SpvOpCompositeInsert);
    return is_linear ? most : 0;
}

/* As in a Julia set's "z = z * z + c", which magnifies any rounding on every turn. */
static bool squares_itself(const gim_flow *flow, const gim_block *loop,
                           const gim_instruction *phi) {
    g_autofree int *degrees = g_new0(int, flow->module->by_id->len);
    for (const gim_block *block = loop; block < loop->merge; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            degrees[instruction->id] = block == loop && instruction->op == SpvOpPhi
                                           ? instruction == phi
                                           : degree_of(instruction, degrees);
    return degree_of(phi, degrees) > 1;
}

static bool is_chaotic(const gim_flow *flow, const gim_block *loop) {
    GIM_EACH_POINTER (gim_instruction, phi, loop->code)
        if (phi->op == SpvOpPhi && squares_itself(flow, loop, phi))
            return true;
    return false;
}

bool gim_is_delicate(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    g_autofree int *uses = g_new0(int, module->by_id->len);
    GIM_EACH_POINTER (gim_instruction, user, module->code)
        for (int i = 0; i < user->count; i++)
            uses[user->is_id[i] ? user->operands[i] : 0]++;
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        if (gim_block_is_loop(block) &&
            (unrolls_delicately(flow, block) || is_chaotic(flow, block)))
            return true;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (block->loop && compares_recomputed(module, uses, instruction))
                return true;
    }
    return false;
}
