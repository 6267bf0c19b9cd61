#include "compile/spirv/size.h"

typedef struct {
    const gim_module *module;
    const int *starts; /* see gim_function_starts */
    double *sizes;     /* by function id; 0 until measured */
} measurer;

/* GLSL has no recursion, so this ends. */
static double function_size(const measurer *m, uint32_t function, int depth) {
    if (depth > GIM_MAX_NESTING)
        return INFINITY;
    if (m->sizes[function] > 0)
        return m->sizes[function];
    const GPtrArray *code = m->module->code;
    double size = 0;
    for (int i = m->starts[function]; i < (int)code->len; i++) {
        const gim_instruction *instruction = gim_instruction_at(code, i);
        size += 1;
        if (instruction->op == SpvOpFunctionCall)
            size += function_size(m, instruction->operands[0], depth + 1);
        if (instruction->op == SpvOpFunctionEnd)
            break;
    }
    m->sizes[function] = size;
    return size;
}

double gim_inlined_size(const gim_module *module) {
    g_autofree int *starts = gim_function_starts(module);
    g_autofree double *sizes = g_new0(double, module->by_id->len);
    measurer m = {.module = module, .starts = starts, .sizes = sizes};
    return function_size(&m, module->entry, 0);
}

/* `sizes` is by id, and already holds those of the types that this one is made of. */
static double type_size(const gim_module *module, const double *sizes,
                        const gim_instruction *type) {
    const uint32_t *operands = type->operands;
    if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        return sizes[operands[0]] * operands[1];
    if (type->op == SpvOpTypeArray)
        return sizes[operands[0]] * gim_constant_value(module, operands[1]);
    if (type->op != SpvOpTypeStruct)
        return 1;
    double size = 0;
    for (int i = 0; i < type->count; i++)
        size += sizes[operands[i]];
    return size;
}

/* Types are defined before their uses, so one pass sizes them all. */
double gim_largest_type_size(const gim_module *module) {
    g_autofree double *sizes = g_new0(double, module->by_id->len);
    double largest = 0;
    GIM_EACH_POINTER (gim_instruction, global, module->globals) {
        sizes[global->id] = type_size(module, sizes, global);
        largest = fmax(largest, sizes[global->id]);
    }
    return largest;
}
