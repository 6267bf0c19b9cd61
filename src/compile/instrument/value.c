/* Writes the value that an expression had at its first visit. */
#include "compile/instrument/value.h"

#include "compile/instrument/job.h"

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_TYPE_BASE);
    GIM_SHARE(defines, GIM_FLOAT);
    GIM_SHARE(defines, GIM_INT);
    GIM_SHARE(defines, GIM_UINT);
    GIM_SHARE(defines, GIM_BOOL);
}

/* A discard would lose a value that has been kept, so it returns instead. */
static void replace_discards(const gim_instrument_job *job) {
    gim_module *module = job->module;
    uint32_t is_settled = gim_module_find(module, "gim_is_settled");
    GPtrArray *code = g_ptr_array_new();
    uint32_t result_type = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpFunction)
            result_type = instruction->type;
        if (instruction->op != SpvOpKill) {
            g_ptr_array_add(code, instruction);
            continue;
        }
        GIM_EMIT(module, code, SpvOpStore, 0, is_settled, gim_module_bool(module, true));
        if (gim_module_get(module, result_type)->op == SpvOpTypeVoid)
            gim_emit(module, code, SpvOpReturn, 0, NULL, 0);
        else
            GIM_EMIT(module, code, SpvOpReturnValue, 0, gim_module_null(module, result_type));
    }
    gim_module_set_code(module, code);
}

static void keep_discards(const gim_instrument_job *job) {}

const gim_instrument GIM_INSTRUMENT_VALUE = {
    .name = "value",
    .glsl = "instrument/value.glsl",
    .output = "gim_value_output()",
    .runs_prints = true,
    .define = define,
    .rewrite = replace_discards,
};

const gim_instrument GIM_INSTRUMENT_MESH_VALUE = {
    .name = "mesh value",
    .glsl = "instrument/value.glsl",
    .output = "gim_value_output()",
    .runs_prints = true,
    .define = define,
    .rewrite = keep_discards,
};
