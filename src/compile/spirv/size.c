#include "compile/spirv/passes.h"

/* `sizes` is by id, and holds 0 for a function not yet measured. GLSL has no recursion. */
static double function_size(const gim_module *module, const int *starts, double *sizes, uint32_t id,
                            int depth) {
    if (depth > GIM_MAX_NESTING)
        return INFINITY;
    for (int i = sizes[id] > 0 ? (int)module->code->len : starts[id]; i < (int)module->code->len;
         i++) {
        const gim_instruction *instruction = module->code->pdata[i];
        sizes[id] += 1;
        if (instruction->op == SpvOpFunctionCall)
            sizes[id] += function_size(module, starts, sizes, instruction->operands[0], depth + 1);
        if (instruction->op == SpvOpFunctionEnd)
            break;
    }
    return sizes[id];
}

double gim_inlined_size(const gim_module *module) {
    g_autofree int *starts = g_new0(int, module->by_id->len);
    g_autofree double *sizes = g_new0(double, module->by_id->len);
    for (guint i = 0; i < module->code->len; i++)
        starts[((gim_instruction *)module->code->pdata[i])->id] = (int)i;
    return function_size(module, starts, sizes, module->entry, 0);
}

/* Types are defined before their uses, so one pass sizes them all. */
static double largest_type(const gim_module *module) {
    g_autofree double *scalars = g_new0(double, module->by_id->len);
    double largest = 0;
    GIM_EACH_POINTER (gim_instruction, type, module->globals) {
        const uint32_t *operands = type->operands;
        double size = type->op != SpvOpTypeStruct;
        if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
            size = scalars[operands[0]] * operands[1];
        if (type->op == SpvOpTypeArray)
            size = scalars[operands[0]] * gim_constant_value(module, operands[1]);
        for (int i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
            size += scalars[operands[i]];
        largest = fmax(largest, scalars[type->id] = size);
    }
    return largest;
}

bool gim_check_size(const gim_module *module, const gim_assembled_stage *stage, gim_error *err) {
    const gim_token *user = gim_stage_token(stage, 0);
    GIM_EACH (gim_token, token, stage->tokens)
        user = token->source->kind == GIM_SOURCE_HOST ? user : token;
    if (largest_type(module) > GIM_MAX_VARIABLE_SIZE)
        return gim_fail(err, GIM_CODE_LIMIT, "a variable in '%s' is over the limit of %d scalars",
                        user->source->path, GIM_MAX_VARIABLE_SIZE);
    if (gim_inlined_size(module) > GIM_MAX_INLINED_SIZE)
        return gim_fail(
            err, GIM_CODE_LIMIT,
            "after inlining, '%s' is over the limit of %d instructions or %d nested calls",
            user->source->path, GIM_MAX_INLINED_SIZE, GIM_MAX_NESTING);
    return true;
}
