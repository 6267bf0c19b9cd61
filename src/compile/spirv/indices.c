/* WebGL clamps an index that is out of range. Desktop GL may read or write anything. */
#include <GLSL.std.450.h>

#include "compile/spirv/passes.h"

typedef struct {
    gim_module *module;
    GPtrArray *code;
    uint32_t library; /* GLSL.std.450 */
} clamper;

/* Returns the index to use for an element of a value of the type `container`. */
static uint32_t clamp_index(const clamper *c, const gim_instruction *container, uint32_t index) {
    gim_module *module = c->module;
    int count = gim_element_count(module, container);
    if (!count || gim_is_constant(gim_module_get(module, index)))
        return index;
    const gim_instruction *type = gim_type_of(module, index);
    bool is_signed = type->operands[1];
    uint32_t function = is_signed ? GLSLstd450SClamp : GLSLstd450UClamp;
    uint32_t first = gim_module_constant(module, type->id, 0);
    uint32_t last = gim_module_constant(module, type->id, count - 1);
    return GIM_EMIT(module, c->code, SpvOpExtInst, type->id, c->library, function, index, first,
                    last);
}

static void clamp_chain(const clamper *c, gim_instruction *chain) {
    uint32_t type = gim_pointee(c->module, chain->operands[0]);
    for (int i = 1; i < chain->count; i++) {
        const gim_instruction *container = gim_module_get(c->module, type);
        bool is_struct = container->op == SpvOpTypeStruct;
        int member = is_struct ? (int)gim_constant_value(c->module, chain->operands[i]) : 0;
        type = gim_element_type(container, member);
        chain->operands[i] = clamp_index(c, container, chain->operands[i]);
    }
}

void gim_clamp_indices(gim_module *module) {
    clamper c = {.module = module, .code = g_ptr_array_new()};
    GIM_EACH_POINTER (gim_instruction, import, module->preamble)
        if (import->op == SpvOpExtInstImport)
            c.library = import->id;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpAccessChain) {
            clamp_chain(&c, instruction);
        } else if (instruction->op == SpvOpVectorExtractDynamic) {
            uint32_t *operands = instruction->operands;
            operands[1] = clamp_index(&c, gim_type_of(module, operands[0]), operands[1]);
        }
        g_ptr_array_add(c.code, instruction);
    }
    gim_module_set_code(module, c.code);
}
