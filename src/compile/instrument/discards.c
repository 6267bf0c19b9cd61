/* A fragment that is discarded writes nothing, so all that it recorded would be lost. */
#include "compile/instrument/job.h"
#include "compile/spirv/loop_edit.h"

static void flag_discards(const void *flag, gim_flow *flow, GPtrArray *code) {
    gim_module *module = flow->module;
    uint32_t yes = gim_module_bool(module, true);
    GIM_EACH_BLOCK (block, flow)
        if (gim_block_last(block)->op == SpvOpKill)
            gim_block_append(
                block, gim_make(module, SpvOpStore, 0, GIM_WORDS(*(const uint32_t *)flag, yes)));
    gim_flow_write(flow, code);
}

static void leave_after_discard(const void *flag, gim_flow *flow, gim_block *loop) {
    gim_module *module = flow->module;
    uint32_t type = gim_module_bool_type(module);
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    uint32_t is_discarded = GIM_EMIT(module, code, SpvOpLoad, type, *(const uint32_t *)flag);
    uint32_t goes_on = GIM_EMIT(module, code, SpvOpLogicalNot, type, is_discarded);
    gim_loop_add_exit(flow, loop, code, goes_on);
}

static void return_instead(gim_module *module) {
    uint32_t result_type = 0;
    for (int i = 0; i < (int)module->code->len; i++) {
        gim_instruction *instruction = gim_instruction_at(module->code, i);
        if (instruction->op == SpvOpFunction)
            result_type = instruction->type;
        if (instruction->op != SpvOpKill)
            continue;
        if (gim_module_get(module, result_type)->op == SpvOpTypeVoid)
            instruction->op = SpvOpReturn;
        else
            module->code->pdata[i] = gim_make(module, SpvOpReturnValue, 0,
                                              GIM_WORDS(gim_module_null(module, result_type)));
    }
}

void gim_survive_discards(const gim_instrument_job *job) {
    gim_module *module = job->module;
    if (job->options->has_meshes || !gim_module_has(module, SpvOpKill))
        return;
    uint32_t flag = gim_module_find(module, "gim_is_discarded");
    gim_rewrite_functions(module, flag_discards, &flag);
    gim_edit_loops(module, NULL, leave_after_discard, &flag);
    return_instead(module);
}
