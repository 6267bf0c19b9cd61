#include "compile/spirv/visible_zeros.h"

/* A zero that takes more passes over the code than this to follow is left to the driver. */
enum { MAX_ROUNDS = 16 };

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

bool *gim_find_visible_zeros(const gim_module *module) {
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
