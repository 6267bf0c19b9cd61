#include "compile/spirv/ssa.h"

/* The one value, other than itself, that a phi can take; 0 if it has several. */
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

/* `replacements` is by id, and holds 0 for an id that stays. A replacement may have its own. */
static void replace_operands(gim_instruction *instruction, const uint32_t *replacements) {
    for (int i = 0; i < instruction->count; i++)
        while (instruction->is_id[i] && replacements[instruction->operands[i]])
            instruction->operands[i] = replacements[instruction->operands[i]];
}

/* Returns whether any were removed, which may make others trivial. */
static bool remove_trivial_phis_once(gim_module *module) {
    g_autofree uint32_t *replacements = g_new0(uint32_t, module->by_id->len);
    GPtrArray *kept = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t only = instruction->op == SpvOpPhi ? only_input(instruction) : 0;
        /* Two phis that only feed each other must not replace each other. */
        if (only && !replacements[only])
            replacements[instruction->id] = only;
        else
            g_ptr_array_add(kept, instruction);
    }
    GIM_EACH_POINTER (gim_instruction, instruction, kept)
        replace_operands(instruction, replacements);
    bool removed = kept->len < module->code->len;
    gim_module_set_code(module, kept);
    return removed;
}

/* In nested loops, spirv-opt leaves phis for variables that never change. They would hide trip
 * counts and invariants. */
static void remove_trivial_phis(gim_module *module) {
    while (remove_trivial_phis_once(module))
        continue;
}

gim_module *gim_rewrite_to_ssa(const gim_module *module) {
    static const char *const FLAGS[] = {"--ssa-rewrite", NULL};
    gim_module *copy = gim_module_optimize(module, FLAGS);
    if (copy)
        remove_trivial_phis(copy);
    return copy;
}

gim_module *gim_inline_to_ssa(const gim_module *module) {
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
    g_autoptr(gim_module) copy = gim_module_optimize(module, FLAGS);
    if (!copy || gim_module_has(copy, SpvOpFunctionCall))
        return NULL;
    remove_trivial_phis(copy);
    return g_steal_pointer(&copy);
}

gim_module *gim_inline_calls(const gim_module *module) {
    static const char *const FLAGS[] = {
        "--eliminate-dead-branches",
        "--merge-return",
        "--inline-entry-points-exhaustive",
        "--eliminate-dead-functions",
        NULL,
    };
    return gim_module_optimize(module, FLAGS);
}
