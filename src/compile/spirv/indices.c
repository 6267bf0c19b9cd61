/* WebGL clamps an index that is out of range. Desktop GL may read or write anything. */
#include <GLSL.std.450.h>

#include "compile/spirv/passes.h"

typedef struct {
    gim_module *module;
    GPtrArray *code;
    uint32_t library; /* GLSL.std.450 */
} clamper;

/* Of an array, a matrix or a vector; otherwise 0. */
static uint32_t element_count(const gim_module *module, const gim_instruction *type) {
    switch (type->op) {
    case SpvOpTypeArray: return gim_module_get(module, type->operands[1])->operands[0];
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return type->operands[1];
    default: return 0;
    }
}

static void clamp_index(const clamper *c, const gim_instruction *container, uint32_t *index) {
    const gim_instruction *value = gim_module_get(c->module, *index);
    uint32_t count = element_count(c->module, container);
    if (!count || gim_is_constant(value))
        return;
    bool is_signed = gim_module_get(c->module, value->type)->operands[1];
    uint32_t first = gim_module_global(c->module, SpvOpConstant, value->type, GIM_WORDS(0));
    uint32_t last = gim_module_global(c->module, SpvOpConstant, value->type, GIM_WORDS(count - 1));
    uint32_t function = is_signed ? GLSLstd450SClamp : GLSLstd450UClamp;
    *index = gim_emit(c->module, c->code, SpvOpExtInst, value->type,
                      GIM_WORDS(c->library, function, *index, first, last))
                 ->id;
}

static void clamp_chain(const clamper *c, gim_instruction *chain) {
    const gim_module *module = c->module;
    uint32_t type_id = gim_pointee(module, chain->operands[0]);
    for (int i = 1; i < chain->count; i++) {
        const gim_instruction *type = gim_module_get(module, type_id);
        clamp_index(c, type, &chain->operands[i]);
        bool is_struct = type->op == SpvOpTypeStruct;
        type_id =
            type->operands[is_struct ? (int)gim_constant_value(module, chain->operands[i]) : 0];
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
            uint32_t vector_type = gim_module_get(module, instruction->operands[0])->type;
            clamp_index(&c, gim_module_get(module, vector_type), &instruction->operands[1]);
        }
        g_ptr_array_add(c.code, instruction);
    }
    gim_module_set_code(module, c.code);
}
