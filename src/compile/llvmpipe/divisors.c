/* llvmpipe gives whatever a register held for a division by what it knows to be zero, where a GPU
 * gives infinity. smoothstep() with equal edges divides so too. This follows each zero in the
 * source through variables and calls, and hides from the driver any divisor that it may reach.
 * mod() is left alone: shaders rely on mod(x, 0.0) being x, which llvmpipe gives only if it sees
 * the zero. */
#include <GLSL.std.450.h>

#include "compile/llvmpipe/passes.h"

/* A zero that takes more passes over the code than this to follow is left to the driver. */
enum { MAX_ROUNDS = 16 };

/* Among the operands of OpFDiv, and of the OpExtInst for smoothstep(). */
enum { DIVISOR = 1, LOW_EDGE = 2, HIGH_EDGE = 3 };

/* Whether the result is zero, or holds a zero, if one of the operands does. */
static bool keeps_zero(SpvOp op) {
    switch (op) {
    case SpvOpLoad:
    case SpvOpConstantComposite:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpFNegate:
    case SpvOpConvertSToF:
    case SpvOpVectorShuffle:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert: return true;
    default: return false;
    }
}

typedef struct {
    const gim_module *module;
    const int *starts; /* see gim_function_starts */
    bool *zeros;       /* by id: a value or variable that may hold a zero that the driver sees */
    bool found_more;
} tracker;

static void spread(tracker *t, uint32_t from, uint32_t to) {
    if (t->zeros[from] && !t->zeros[to]) {
        t->zeros[to] = true;
        t->found_more = true;
    }
}

/* A function's parameters follow its OpFunction as a call's arguments follow the function's id. */
static void follow_call(tracker *t, const gim_instruction *call) {
    int start = t->starts[call->operands[0]];
    for (int i = 1; i < call->count; i++)
        spread(t, call->operands[i], gim_instruction_at(t->module->code, start + i)->id);
}

static void follow(tracker *t, const gim_instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpStore) {
        spread(t, operands[1], gim_base_variable(t->module, operands[0]));
    } else if (instruction->op == SpvOpFunctionCall) {
        follow_call(t, instruction);
    } else if (instruction->op == SpvOpAccessChain) {
        spread(t, operands[0], instruction->id);
    } else if (keeps_zero(instruction->op)) {
        for (int i = 0; i < instruction->count; i++)
            if (instruction->is_id[i])
                spread(t, operands[i], instruction->id);
    }
}

static bool *find_zeros(const gim_module *module) {
    g_autofree int *starts = gim_function_starts(module);
    tracker t = {.module = module, .starts = starts, .zeros = g_new0(bool, module->by_id->len)};
    GIM_EACH_POINTER (gim_instruction, global, module->globals) {
        t.zeros[global->id] = gim_constant_value(module, global->id) == 0;
        follow(&t, global);
    }
    t.found_more = true;
    for (int round = 0; t.found_more && round < MAX_ROUNDS; round++) {
        t.found_more = false;
        GIM_EACH_POINTER (gim_instruction, instruction, module->code)
            follow(&t, instruction);
    }
    return t.zeros;
}

/* Whether the two are one constant, or are read from one variable. */
static bool are_alike(const gim_module *module, uint32_t first, uint32_t second) {
    if (first == second)
        return true;
    const gim_instruction *a = gim_module_get(module, first);
    const gim_instruction *b = gim_module_get(module, second);
    bool are_copies = a->op == b->op && (a->op == SpvOpLoad || a->op == SpvOpCompositeConstruct);
    return are_copies && are_alike(module, a->operands[0], b->operands[0]);
}

/* The index of the operand that may make the instruction divide by zero, or -1. */
static int find_divisor(const gim_module *module, const bool *zeros,
                        const gim_instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpFDiv)
        return zeros[operands[DIVISOR]] ? DIVISOR : -1;
    if (instruction->op != SpvOpExtInst || operands[1] != GLSLstd450SmoothStep)
        return -1;
    uint32_t low = operands[LOW_EDGE];
    uint32_t high = operands[HIGH_EDGE];
    bool may_be_equal = (zeros[low] && zeros[high]) || are_alike(module, low, high);
    return may_be_equal ? HIGH_EDGE : -1;
}

/* Returns the same floats, with their bits passed through a uniform that is zero. */
static uint32_t hide(gim_module *module, GPtrArray *code, uint32_t value, int size) {
    uint32_t uniform = gim_module_find(module, GIM_ZERO_UNIFORM);
    uint32_t bits_type = gim_pointee(module, uniform);
    uint32_t zero = GIM_EMIT(module, code, SpvOpLoad, bits_type, uniform);
    if (size > 1) {
        const uint32_t components[] = {zero, zero, zero, zero};
        bits_type = gim_module_vector_type(module, bits_type, size);
        zero = gim_emit_value(module, code, SpvOpCompositeConstruct, bits_type, components, size);
    }
    uint32_t bits = GIM_EMIT(module, code, SpvOpBitcast, bits_type, value);
    uint32_t hidden = GIM_EMIT(module, code, SpvOpBitwiseXor, bits_type, bits, zero);
    return GIM_EMIT(module, code, SpvOpBitcast, gim_type_id(module, value), hidden);
}

void gim_hide_zero_divisors(gim_module *module) {
    g_autofree bool *zeros = find_zeros(module);
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        int at = find_divisor(module, zeros, instruction);
        gim_type type;
        if (at >= 0 && gim_module_type(module, instruction->type, &type))
            instruction->operands[at] = hide(module, code, instruction->operands[at], type.rows);
        g_ptr_array_add(code, instruction);
    }
    gim_module_set_code(module, code);
    gim_module_observe(module, "divisors");
}
