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

typedef struct {
    gim_module *module;
    GPtrArray *code;
    int *uses;         /* by id */
    GHashTable *local; /* the products of matrices so far in the present block */
} regrouper;

/* Appends what makes `matrix` times `vector` but for its last step, and gives that step's operands.
 */
static void regroup(const regrouper *r, uint32_t *matrix, uint32_t *vector) {
    gim_instruction *product = gim_module_get(r->module, *matrix);
    if (r->uses[*matrix] != 1 || !g_hash_table_contains(r->local, product))
        return;
    g_ptr_array_remove(r->code, product);
    uint32_t right = product->operands[1];
    uint32_t column =
        gim_module_get(r->module, gim_module_get(r->module, right)->type)->operands[0];
    regroup(r, &right, vector);
    gim_instruction *inner =
        gim_emit(r->module, r->code, SpvOpMatrixTimesVector, column, GIM_WORDS(right, *vector));
    memset(inner->is_id, true, inner->count);
    *matrix = product->operands[0];
    *vector = inner->id;
    regroup(r, matrix, vector);
}

/* Mesa computes "a * b * v" as "a * (b * v)", but only where it sees the whole expression. The
 * speed passes take expressions apart, so this is done first, to keep the plain program's rounding.
 */
static void group_products_as_mesa_does(gim_module *module) {
    g_autofree int *uses = g_new0(int, module->by_id->len);
    GIM_EACH_POINTER (gim_instruction, user, module->code)
        for (int i = 0; i < user->count; i++)
            uses[user->is_id[i] ? user->operands[i] : 0]++;
    g_autoptr(GHashTable) local = g_hash_table_new(NULL, NULL);
    regrouper r = {.module = module, .code = g_ptr_array_new(), .uses = uses, .local = local};
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpLabel)
            g_hash_table_remove_all(local);
        else if (instruction->op == SpvOpMatrixTimesMatrix)
            g_hash_table_add(local, instruction);
        else if (instruction->op == SpvOpMatrixTimesVector)
            regroup(&r, &instruction->operands[0], &instruction->operands[1]);
        g_ptr_array_add(r.code, instruction);
    }
    gim_module_set_code(module, r.code);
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
    g_autoptr(gim_module) flat = gim_module_optimize(module, FLAGS);
    if (!flat || gim_module_has(flat, SpvOpFunctionCall))
        return NULL;
    gim_drop_idle_phis(flat);
    group_products_as_mesa_does(flat);
    return g_steal_pointer(&flat);
}
