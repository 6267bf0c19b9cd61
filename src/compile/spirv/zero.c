/* WebGL starts every variable at zero. Desktop GL leaves it undefined. */
#include "compile/spirv/passes.h"

/* The variables that the entry point stores to, which is how glslang initialises a global. */
static GHashTable *find_initialised(const gim_module *module) {
    GHashTable *initialised = gim_ids_new();
    bool is_in_entry = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpFunction)
            is_in_entry = instruction->id == module->entry;
        else if (instruction->op == SpvOpStore && is_in_entry)
            gim_ids_add(initialised, instruction->operands[0]);
    }
    return initialised;
}

static bool needs_zero(const gim_instruction *global, GHashTable *initialised) {
    if (global->op != SpvOpVariable || global->operands[0] != SpvStorageClassPrivate)
        return false;
    bool has_initialiser = global->count > 1;
    return !has_initialiser && !gim_ids_have(initialised, global->id);
}

static void zero_globals(gim_module *module, GHashTable *initialised) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) globals = module->globals;
    module->globals = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, global, globals)
        g_ptr_array_add(needs_zero(global, initialised) ? variables : module->globals, global);

    /* Each is declared again at the end, after the constant that it now refers to. */
    GIM_EACH_POINTER (gim_instruction, variable, variables) {
        uint32_t zero = gim_module_null(module, gim_pointee(module, variable->id));
        gim_instruction *zeroed = gim_emit(module, module->globals, SpvOpVariable, variable->type,
                                           GIM_WORDS(SpvStorageClassPrivate, zero));
        gim_module_set_id(module, zeroed, variable->id);
    }
}

static bool is_marker(const gim_module *module, uint32_t id, const char *marker) {
    return g_str_has_prefix(gim_module_name(module, id), marker);
}

/* Turns "marker = variable" into "variable = 0", and notes the load that is then not needed. */
static void zero_marked(gim_module *module, gim_instruction *store, GHashTable *unneeded) {
    const gim_instruction *load = gim_module_get(module, store->operands[1]);
    if (load->op != SpvOpLoad)
        return;
    store->operands[0] = load->operands[0];
    store->operands[1] = gim_module_null(module, load->type);
    gim_ids_add(unneeded, load->id);
}

/* Where a function ends without a return statement, glslang returns an undefined value. */
static void zero_return_value(gim_module *module, gim_instruction *leave) {
    const gim_instruction *value = gim_module_get(module, leave->operands[0]);
    if (value->op == SpvOpUndef)
        leave->operands[0] = gim_module_null(module, value->type);
}

void gim_zero_variables(gim_module *module, const char *marker) {
    g_autoptr(GHashTable) initialised = find_initialised(module);
    g_autoptr(GHashTable) unneeded = gim_ids_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpStore && is_marker(module, instruction->operands[0], marker))
            zero_marked(module, instruction, unneeded);
        else if (instruction->op == SpvOpReturnValue)
            zero_return_value(module, instruction);
    }
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code)
        if (!gim_ids_have(unneeded, instruction->id) && !is_marker(module, instruction->id, marker))
            g_ptr_array_add(code, instruction);
    gim_module_set_code(module, code);
    zero_globals(module, initialised);
}
