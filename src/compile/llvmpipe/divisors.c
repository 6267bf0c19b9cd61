/* llvmpipe gives whatever a register held for a division by what it knows to be zero, where a GPU
 * gives infinity. smoothstep() with equal edges divides so too. This hides from the driver any
 * divisor that a zero in the source may reach. */
#include <GLSL.std.450.h>

#include "compile/llvmpipe/passes.h"
#include "compile/spirv/visible_zeros.h"

/* Among the operands of OpFDiv, and of the OpExtInst for smoothstep(). */
enum { DIVISOR = 1, LOW_EDGE = 2, HIGH_EDGE = 3 };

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
    g_autofree bool *zeros = gim_find_visible_zeros(module);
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
