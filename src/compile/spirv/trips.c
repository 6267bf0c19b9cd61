/* Bounds a loop by running its counters. NaN stands for a value that is not known. */
#include "compile/spirv/trips.h"

enum { MAX_TRIPS = 32768, MAX_COUNTERS = 4, MAX_EXPRESSION_DEPTH = 5 };

/* The values that a loop's counters have in one iteration. */
typedef struct {
    const gim_module *module;
    uint32_t phis[MAX_COUNTERS];
    double values[MAX_COUNTERS];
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

/* `depth` is that of the value within the expression being evaluated. */
static double evaluate(const counters *c, uint32_t id, int depth) {
    for (int i = 0; i < c->count; i++)
        if (c->phis[i] == id)
            return c->values[i];
    const gim_instruction *instruction = gim_module_get(c->module, id);
    bool has_operand = instruction->count > 0 && instruction->is_id[0];
    if (!has_operand || depth > MAX_EXPRESSION_DEPTH)
        return gim_constant_value(c->module, id);
    double a = evaluate(c, instruction->operands[0], depth + 1);
    if (instruction->op == SpvOpConvertSToF)
        return (float)a;
    if (instruction->op == SpvOpFNegate || instruction->op == SpvOpSNegate)
        return -a;
    if (instruction->count != 2 || !instruction->is_id[1])
        return NAN;
    double b = evaluate(c, instruction->operands[1], depth + 1);
    /* Either side alone bounds a loop, and fmin ignores a side that is not known. */
    if (instruction->op == SpvOpLogicalAnd)
        return fmin(a, b);
    if (isnan(a) || isnan(b))
        return NAN;
    double result = combine(instruction->op, a, b);
    /* An integer that overflows is not followed further. */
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
    counters none = {.module = flow->module};
    return evaluate(&none, phi_input(flow, loop, phi, false), 0);
}

bool gim_is_loop_counter(const gim_flow *flow, const gim_block *loop, const gim_instruction *phi) {
    bool has_two_inputs = phi->op == SpvOpPhi && phi->count == 4;
    if (!has_two_inputs || gim_module_get(flow->module, phi->type)->op == SpvOpTypeBool)
        return false;
    double start = initial_value(flow, loop, phi);
    if (isnan(start))
        return false;
    counters c = {.module = flow->module, .phis = {phi->id}, .values = {start}, .count = 1};
    return !isnan(evaluate(&c, phi_input(flow, loop, phi, true), 0));
}

double gim_loop_trips(const gim_flow *flow, const gim_block *loop) {
    if (!loop->test)
        return INFINITY;
    counters c = {.module = flow->module};
    uint32_t steps[MAX_COUNTERS]; /* the value that each takes next */
    GIM_EACH_POINTER (gim_instruction, phi, loop->code) {
        if (c.count == MAX_COUNTERS || !gim_is_loop_counter(flow, loop, phi))
            continue;
        c.phis[c.count] = phi->id;
        c.values[c.count] = initial_value(flow, loop, phi);
        steps[c.count] = phi_input(flow, loop, phi, true);
        c.count++;
    }
    uint32_t condition = gim_block_last(loop->test)->operands[0];
    for (int trips = 0; trips < MAX_TRIPS; trips++) {
        double holds = evaluate(&c, condition, 0);
        if (holds == 0)
            return trips;
        if (holds != 1)
            return INFINITY;
        for (int i = 0; i < c.count; i++)
            c.values[i] = evaluate(&c, steps[i], 0);
    }
    return INFINITY;
}
