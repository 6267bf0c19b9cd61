/* llvmpipe gives whatever a register held for a division by what it knows to be zero, where a GPU
 * gives infinity. smoothstep() with equal edges divides so too. Where the source plainly says
 * either, this hides the zero from the driver. */
#include <GLSL.std.450.h>

#include "compile/spirv/passes.h"

static bool holds_zero(const gim_module *module, uint32_t id) {
    const gim_instruction *value = gim_module_get(module, id);
    if (value->op != SpvOpConstantComposite && value->op != SpvOpCompositeConstruct)
        return gim_constant_value(module, id) == 0;
    for (int i = 0; i < value->count; i++)
        if (holds_zero(module, value->operands[i]))
            return true;
    return false;
}

/* Whether the two are one constant, or are read from one variable. */
static bool are_alike(const gim_module *module, uint32_t first, uint32_t second) {
    const gim_instruction *a = gim_module_get(module, first), *b = gim_module_get(module, second);
    if (a == b)
        return true;
    bool are_copies = a->op == b->op && (a->op == SpvOpLoad || a->op == SpvOpCompositeConstruct);
    return are_copies && are_alike(module, a->operands[0], b->operands[0]);
}

/* The operand that makes the instruction divide by zero, or NULL. */
static uint32_t *find_culprit(const gim_module *module, gim_instruction *instruction) {
    uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpFDiv || instruction->op == SpvOpFMod)
        return holds_zero(module, operands[1]) ? &operands[1] : NULL;
    bool is_smoothstep = instruction->op == SpvOpExtInst && operands[1] == GLSLstd450SmoothStep;
    return is_smoothstep && are_alike(module, operands[2], operands[3]) ? &operands[3] : NULL;
}

/* Returns the same floats, with their bits passed through a uniform that is zero. */
static uint32_t hide(gim_module *module, GPtrArray *code, uint32_t value, int size) {
    uint32_t uniform = gim_module_find(module, "gim_zero"),
             bits_type = gim_pointee(module, uniform);
    uint32_t zero = gim_emit(module, code, SpvOpLoad, bits_type, GIM_WORDS(uniform))->id;
    if (size > 1) {
        bits_type = gim_module_global(module, SpvOpTypeVector, 0, GIM_WORDS(bits_type, size));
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
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t *culprit = find_culprit(module, instruction);
        gim_type type;
        if (culprit && gim_module_type(module, instruction->type, &type))
            *culprit = hide(module, code, *culprit, type.rows);
        g_ptr_array_add(code, instruction);
    }
    gim_module_set_code(module, code);
}
