#include "compile/dialect.h"
#include "compile/spirv/passes.h"

static bool is_marker(const gim_module *module, uint32_t id) {
    return g_str_has_prefix(gim_module_name(module, id), GIM_ZERO_MARKER);
}

/* Globals that have an initialiser are stored to by the entry point itself. */
static void zero_globals(gim_module *module, GHashTable *initialised) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    guint kept = 0;
    GIM_EACH_POINTER (gim_instruction, global, module->globals) {
        if (global->op == SpvOpVariable && global->operands[0] == SpvStorageClassPrivate &&
            global->count == 1 && !g_hash_table_contains(initialised, GUINT_TO_POINTER(global->id)))
            g_ptr_array_add(variables, global);
        else
            module->globals->pdata[kept++] = global;
    }
    g_ptr_array_set_size(module->globals, (int)kept);

    /* Each moves to the end, after the constant that it now refers to. */
    GIM_EACH_POINTER (gim_instruction, variable, variables) {
        uint32_t zero = gim_module_null(module, gim_pointee(module, variable->id));
        gim_instruction *zeroed = gim_emit(module, module->globals, SpvOpVariable, variable->type,
                                           GIM_WORDS(SpvStorageClassPrivate, zero));
        gim_module_set_id(module, zeroed, variable->id);
    }
}

void gim_zero_variables(gim_module *module) {
    g_autoptr(GHashTable) initialised = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    uint32_t function = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t *operands = instruction->operands;
        function = instruction->op == SpvOpFunction ? instruction->id : function;
        if (instruction->op == SpvOpStore && function == module->entry)
            g_hash_table_add(initialised, GUINT_TO_POINTER(operands[0]));

        if (instruction->op == SpvOpStore && is_marker(module, operands[0]) &&
            gim_module_get(module, operands[1])->op == SpvOpLoad) {
            gim_instruction *load = gim_module_get(module, operands[1]);
            operands[0] = load->operands[0];
            operands[1] = gim_module_null(module, load->type);
            g_hash_table_add(dropped, load);
        } else if (instruction->op == SpvOpReturnValue &&
                   gim_module_get(module, operands[0])->op == SpvOpUndef) {
            operands[0] = gim_module_null(module, gim_module_get(module, operands[0])->type);
        }
    }
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code)
        if (!g_hash_table_contains(dropped, instruction) && !is_marker(module, instruction->id))
            g_ptr_array_add(code, instruction);
    gim_module_set_code(module, code);
    zero_globals(module, initialised);
}
