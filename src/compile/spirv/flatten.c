#include "compile/spirv/passes.h"

/* The one value that a phi can take, or 0 if it has several. */
static uint32_t only_input(const gim_instruction *phi) {
    uint32_t only = 0;
    for (int i = 0; i < phi->count; i += 2) {
        if (phi->operands[i] == phi->id || phi->operands[i] == only)
            continue;
        if (only)
            return 0;
        only = phi->operands[i];
    }
    return only;
}

/* In nested loops, spirv-opt leaves phis for variables that never change. They would hide trip
 * counts and invariants. Returns whether any went, which may expose more. */
static bool drop_idle_phis(gim_module *module) {
    g_autofree uint32_t *replacements = g_new0(uint32_t, module->by_id->len);
    GPtrArray *kept = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t only = instruction->op == SpvOpPhi ? only_input(instruction) : 0;
        if (only && !replacements[only])
            replacements[instruction->id] = only;
        else
            g_ptr_array_add(kept, instruction);
    }
    GIM_EACH_POINTER (gim_instruction, instruction, kept)
        for (int i = 0; i < instruction->count; i++)
            while (instruction->is_id[i] && replacements[instruction->operands[i]])
                instruction->operands[i] = replacements[instruction->operands[i]];
    bool dropped = kept->len < module->code->len;
    gim_module_set_code(module, kept);
    return dropped;
}

void gim_drop_idle_phis(gim_module *module) {
    while (drop_idle_phis(module))
        continue;
}

gim_module *gim_flatten(const gim_module *module) {
    /* None of these reorders or folds floating-point arithmetic. */
    static const char *const FLAGS[] = {
        "--eliminate-dead-branches",
        "--merge-return",
        "--inline-entry-points-exhaustive",
        "--eliminate-dead-functions",
        "--private-to-local",
        "--scalar-replacement=64",
        "--convert-local-access-chains",
        "--eliminate-dead-code-aggressive",
        "--ssa-rewrite",
        "--eliminate-dead-code-aggressive",
        "--eliminate-dead-branches",
        "--merge-blocks",
        NULL,
    };
    g_autoptr(gim_module) flat = gim_module_optimize(module, FLAGS);
    if (!flat || gim_module_has(flat, SpvOpFunctionCall))
        return NULL;
    gim_drop_idle_phis(flat);
    return g_steal_pointer(&flat);
}
