/* SPIRV-Cross works out for itself which parameters are inout, and loses a constant that is stored
 * in an array parameter which it thinks is never read. So each function reads them all first. */
#include "compile/spirv/passes.h"

static bool is_writable(const gim_module *module, const gim_instruction *parameter) {
    const gim_instruction *type = gim_type_of(module, parameter->id);
    return type->op == SpvOpTypePointer && type->operands[0] == SpvStorageClassFunction;
}

void gim_read_parameters(gim_module *module) {
    GPtrArray *code = g_ptr_array_new();
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpFunctionParameter) {
            if (is_writable(module, instruction))
                g_ptr_array_add(unread, instruction);
        } else if (instruction->op != SpvOpLabel && instruction->op != SpvOpVariable) {
            /* A function's variables must come first, so its code starts here. */
            GIM_EACH_POINTER (gim_instruction, parameter, unread)
                GIM_EMIT(module, code, SpvOpLoad, gim_pointee(module, parameter->id),
                         parameter->id);
            g_ptr_array_set_size(unread, 0);
        }
        g_ptr_array_add(code, instruction);
    }
    gim_module_set_code(module, code);
}
