/* Shaders repeat space with mod(p, vec3(4, 0, 4)), and rely on the middle axis staying as it is.
 * GLSL leaves that undefined. It holds where a compiler folds the product with zero, as the usual
 * ones behind a browser do, and is NaN elsewhere. */
#include "compile/spirv/passes.h"
#include "compile/spirv/visible_zeros.h"

enum { DIVIDEND = 0, DIVISOR = 1 };

static void keep_dividend(gim_module *module, GPtrArray *code, gim_instruction *mod, int size) {
    uint32_t mask_type = gim_module_vector_type(module, gim_module_bool_type(module), size);
    uint32_t is_zero = GIM_EMIT(module, code, SpvOpFOrdEqual, mask_type, mod->operands[DIVISOR],
                                gim_module_null(module, mod->type));
    uint32_t public_id = gim_module_release_id(module, mod);
    gim_instruction *choice = gim_emit(module, code, SpvOpSelect, mod->type,
                                       GIM_WORDS(is_zero, mod->operands[DIVIDEND], mod->id));
    gim_module_set_id(module, choice, public_id);
}

void gim_define_modulo_by_zero(gim_module *module) {
    g_autofree bool *zeros = gim_find_visible_zeros(module);
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(code, instruction);
        if (instruction->op != SpvOpFMod || !zeros[instruction->operands[DIVISOR]])
            continue;
        gim_type type;
        if (gim_module_type(module, instruction->type, &type))
            keep_dividend(module, code, instruction, type.rows);
    }
    gim_module_set_code(module, code);
}
