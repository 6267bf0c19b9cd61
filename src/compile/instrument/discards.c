/* A fragment that is discarded writes nothing, so all that it recorded would be lost. */
#include "compile/instrument/job.h"

void gim_survive_discards(const gim_instrument_job *job) {
    if (job->options->has_meshes)
        return;
    gim_module *module = job->module;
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
