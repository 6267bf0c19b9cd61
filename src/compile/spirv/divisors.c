/* llvmpipe gives whatever a register held for a division by what it knows to be zero, where a GPU
 * gives infinity. smoothstep() with equal edges divides so too. This follows each zero in the
 * source through variables and calls, and hides from the driver any divisor that it may reach.
 * mod() is left alone: shaders rely on mod(x, 0.0) being x, which llvmpipe gives only if it sees
 * the zero. */
#include <GLSL.std.450.h>

#include "compile/spirv/passes.h"

/* Whether the result is zero, or holds a zero, if one of the operands does. */
static bool keeps_zero(SpvOp op) {
    return op == SpvOpLoad || op == SpvOpAccessChain || op == SpvOpConstantComposite ||
           op == SpvOpFMul || op == SpvOpVectorTimesScalar || op == SpvOpFNegate ||
           op == SpvOpConvertSToF || gim_op_between(op, SpvOpVectorShuffle, SpvOpCompositeInsert);
}

typedef struct {
    const gim_module *module;
    GHashTable *starts; /* a function's id to its place in the code */
    bool *zeros;        /* by id: a value or variable that may hold a zero that the driver sees */
    bool found_more;
} tracker;

static void spread(tracker *t, uint32_t from, uint32_t to) {
    t->found_more |= t->zeros[from] && !t->zeros[to];
    t->zeros[to] |= t->zeros[from];
}

static void follow(tracker *t, const gim_instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpStore) {
        spread(t, operands[1], gim_base_variable(t->module, operands[0]));
    } else if (instruction->op == SpvOpFunctionCall) {
        int start = GPOINTER_TO_INT(g_hash_table_lookup(t->starts, GUINT_TO_POINTER(operands[0])));
        for (int i = 1; i < instruction->count; i++)
            spread(t, operands[i], ((gim_instruction *)t->module->code->pdata[start + i])->id);
    } else if (keeps_zero(instruction->op)) {
        int count = instruction->op == SpvOpAccessChain ? 1 : instruction->count;
        for (int i = 0; i < count; i++)
            if (instruction->is_id[i])
                spread(t, operands[i], instruction->id);
    }
}

/* A zero that takes longer than this to follow is left to the driver. */
enum { MAX_ROUNDS = 16 };

static bool *find_zeros(const gim_module *module) {
    g_autoptr(GHashTable) starts = gim_function_starts(module);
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
    const gim_instruction *a = gim_module_get(module, first), *b = gim_module_get(module, second);
    if (a == b)
        return true;
    bool are_copies = a->op == b->op && (a->op == SpvOpLoad || a->op == SpvOpCompositeConstruct);
    return are_copies && are_alike(module, a->operands[0], b->operands[0]);
}

/* The operand that may make the instruction divide by zero, or NULL. */
static uint32_t *find_culprit(const gim_module *module, const bool *zeros,
                              gim_instruction *instruction) {
    uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpFDiv)
        return zeros[operands[1]] ? &operands[1] : NULL;
    if (instruction->op != SpvOpExtInst || operands[1] != GLSLstd450SmoothStep)
        return NULL;
    bool may_be_equal =
        (zeros[operands[2]] && zeros[operands[3]]) || are_alike(module, operands[2], operands[3]);
    return may_be_equal ? &operands[3] : NULL;
}

/* Returns the same floats, with their bits passed through a uniform that is zero. */
static uint32_t hide(gim_module *module, GPtrArray *code, uint32_t value, int size) {
    uint32_t uniform = gim_module_find(module, "gim_zero"),
             bits_type = gim_pointee(module, uniform);
    uint32_t zero = gim_emit(module, code, SpvOpLoad, bits_type, GIM_WORDS(uniform))->id;
    if (size > 1) {
        bits_type = gim_module_vector_type(module, bits_type, size);
        zero = gim_emit(module, code, SpvOpCompositeConstruct, bits_type,
                        (uint32_t[]){zero, zero, zero, zero}, size)
                   ->id;
    }
    uint32_t bits = gim_emit(module, code, SpvOpBitcast, bits_type, GIM_WORDS(value))->id;
    bits = gim_emit(module, code, SpvOpBitwiseXor, bits_type, GIM_WORDS(bits, zero))->id;
    uint32_t type = gim_module_get(module, value)->type;
    return gim_emit(module, code, SpvOpBitcast, type, GIM_WORDS(bits))->id;
}

void gim_hide_zero_divisors(gim_module *module) {
    g_autofree bool *zeros = find_zeros(module);
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t *culprit = find_culprit(module, zeros, instruction);
        gim_type type;
        if (culprit && gim_module_type(module, instruction->type, &type))
            *culprit = hide(module, code, *culprit, type.rows);
        g_ptr_array_add(code, instruction);
    }
    gim_module_set_code(module, code);
}
