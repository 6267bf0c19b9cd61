/* A driver's compile time grows with the code, and it inlines a function at every call. So tests
 * become data for host/interpreter.glsl, which holds one copy of each operation and of each
 * function that they call. */
#include "compile/spirv/encode.h"
#include "compile/spirv/passes.h"

static gim_instruction *instruction_at(const gim_module *module, int index) {
    return module->code->pdata[index];
}

/* Each function that `caller` calls, to the number of the call, from 1. */
static GHashTable *number_calls(const gim_module *module, uint32_t caller) {
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    uint32_t function = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        function = instruction->op == SpvOpFunction ? instruction->id : function;
        if (function == caller && instruction->op == SpvOpFunctionCall)
            g_hash_table_insert(numbers, GUINT_TO_POINTER(instruction->operands[0]),
                                GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    }
    return numbers;
}

static void drop_decorations(gim_module *module, const gim_flow *flow) {
    for (guint i = 0; i < module->preamble->len; i++) {
        const gim_instruction *decoration = module->preamble->pdata[i];
        if (decoration->op == SpvOpDecorate && gim_flow_home(flow, decoration->operands[0]))
            g_ptr_array_remove_index(module->preamble, i--);
    }
}

void gim_interpret_tests(gim_module *module, GArray *moves) {
    uint32_t operate = gim_module_find(module, "gim_operate");
    g_autoptr(GHashTable) tests = number_calls(module, operate);
    g_autoptr(gim_shapes) shapes = gim_shapes_new(module);
    for (guint i = 0; i <= g_hash_table_size(tests); i++)
        g_array_append_vals(moves, &(gim_move){GIM_THEN_STOP << GIM_SEQUEL_SHIFT, 1}, 1);

    GPtrArray *code = g_ptr_array_new();
    int operate_start = 0;
    for (int start = 0; start < (int)module->code->len;) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        uint32_t function = instruction_at(module, start)->id, first = moves->len;
        guint test = GPOINTER_TO_UINT(g_hash_table_lookup(tests, GUINT_TO_POINTER(function)));
        if (test && gim_encode(flow, shapes, moves))
            g_array_index(moves, gim_move, test).control =
                GIM_THEN_JUMP << GIM_SEQUEL_SHIFT | first << GIM_ARGUMENT_SHIFT;
        if (test)
            drop_decorations(module, flow);
        else if (function == operate)
            operate_start = start;
        else
            gim_flow_write(flow, start, code);
        start = flow->end + 1;
    }

    g_ptr_array_add(code, instruction_at(module, operate_start));
    g_ptr_array_add(code, instruction_at(module, operate_start + 1));
    gim_shapes_write(shapes, instruction_at(module, operate_start + 1)->id, code);
    gim_emit(module, code, SpvOpFunctionEnd, 0, NULL, 0);
    gim_module_set_code(module, code);
    /* Drops the zeros that the memory would start with: no move depends on them, and each is an
     * access to compile. */
    gim_module_get(module, gim_module_find(module, "gim_memory"))->count = 1;
}
