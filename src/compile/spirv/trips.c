/* Bounds a loop by running its counters. NaN stands for a value that is not known. */
#include "compile/spirv/flow.h"

enum { MOST_TRIPS = 32768, MOST_COUNTERS = 4, DEEPEST_EXPRESSION = 5 };

typedef struct {
    const gim_module *module;
    uint32_t phis[MOST_COUNTERS];
    double values[MOST_COUNTERS];
    int count;
} counters;

static double compare(SpvOp op, double a, double b) {
    switch (op) {
    case SpvOpSLessThan:
    case SpvOpULessThan:
    case SpvOpFOrdLessThan: return a < b;
    case SpvOpSLessThanEqual:
    case SpvOpULessThanEqual:
    case SpvOpFOrdLessThanEqual: return a <= b;
    case SpvOpSGreaterThan:
    case SpvOpUGreaterThan:
    case SpvOpFOrdGreaterThan: return a > b;
    case SpvOpSGreaterThanEqual:
    case SpvOpUGreaterThanEqual:
    case SpvOpFOrdGreaterThanEqual: return a >= b;
    case SpvOpINotEqual:
    case SpvOpFUnordNotEqual: return a != b;
    default: return NAN;
    }
}

static double combine(SpvOp op, double a, double b) {
    switch (op) {
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpFAdd: return (float)a + (float)b;
    case SpvOpFSub: return (float)a - (float)b;
    case SpvOpFMul: return (float)a * (float)b;
    case SpvOpFDiv: return (float)a / (float)b;
    default: return compare(op, a, b);
    }
}

static double evaluate(const counters *c, uint32_t id, int depth) {
    for (int i = 0; i < c->count; i++)
        if (c->phis[i] == id)
            return c->values[i];
    const gim_instruction *instruction = gim_module_get(c->module, id);
    if (!instruction->count || !instruction->is_id[0] || depth > DEEPEST_EXPRESSION)
        return gim_constant_value(c->module, id);
    double a = evaluate(c, instruction->operands[0], depth + 1);
    if (instruction->op == SpvOpConvertSToF)
        return (float)a;
    if (instruction->op == SpvOpFNegate || instruction->op == SpvOpSNegate)
        return -a;
    if (instruction->count != 2 || !instruction->is_id[1])
        return NAN;
    double b = evaluate(c, instruction->operands[1], depth + 1);
    /* Either side alone bounds a loop. */
    if (instruction->op == SpvOpLogicalAnd)
        return fmin(a, b);
    double result = isnan(a) || isnan(b) ? NAN : combine(instruction->op, a, b);
    gim_type type;
    gim_module_type(c->module, instruction->type, &type);
    return gim_scalar_holds(type.scalar, result) ? result : NAN;
}

/* What a phi of the header receives from `inside` the loop, or else from outside it. */
static uint32_t phi_input(const gim_flow *flow, const gim_block *loop, const gim_instruction *phi,
                          bool inside) {
    bool first_inside = gim_loop_holds(loop, gim_flow_home(flow, phi->operands[1]));
    return phi->operands[first_inside == inside ? 0 : 2];
}

static double initial_value(const gim_flow *flow, const gim_block *loop,
                            const gim_instruction *phi) {
    return evaluate(&(counters){.module = flow->module}, phi_input(flow, loop, phi, false), 0);
}

bool gim_loop_counts_with(const gim_flow *flow, const gim_block *loop, const gim_instruction *phi) {
    if (phi->op != SpvOpPhi || phi->count != 4 ||
        gim_module_get(flow->module, phi->type)->op == SpvOpTypeBool)
        return false;
    counters c = {flow->module, {phi->id}, {initial_value(flow, loop, phi)}, 1};
    return !isnan(c.values[0]) && !isnan(evaluate(&c, phi_input(flow, loop, phi, true), 0));
}

double gim_loop_trips(const gim_flow *flow, const gim_block *loop) {
    counters c = {.module = flow->module};
    uint32_t steps[MOST_COUNTERS];
    GIM_EACH_POINTER (gim_instruction, phi, loop->code) {
        if (c.count == MOST_COUNTERS || !gim_loop_counts_with(flow, loop, phi))
            continue;
        c.phis[c.count] = phi->id;
        c.values[c.count] = initial_value(flow, loop, phi);
        steps[c.count++] = phi_input(flow, loop, phi, true);
    }
    for (int trips = 0; loop->test && trips < MOST_TRIPS; trips++) {
        double holds = evaluate(&c, gim_block_last(loop->test)->operands[0], 0);
        if (holds != 1)
            return holds == 0 ? (double)trips : INFINITY;
        for (int i = 0; i < c.count; i++)
            c.values[i] = evaluate(&c, steps[i], 0);
    }
    return INFINITY;
}
