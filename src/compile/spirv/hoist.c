/* Software renderers redo loop-invariant work on every turn, and spirv-opt's own pass leaves
 * extended instructions and uniform loads where they are. */
#include "compile/spirv/cost.h"
#include "compile/spirv/estimate.h"
#include "compile/spirv/passes.h"

enum {
    LEAST_USEFUL_COST = 16,
    LEAST_USEFUL_PERCENT = 12,
};

/* The outermost loop around `block` in which the instruction is invariant, or NULL. The driver
 * shares such work by itself among the turns of a loop that it unrolls. */
static gim_block *outermost_invariant_loop(const gim_flow *flow, const bool *unrolled,
                                           const gim_block *block,
                                           const gim_instruction *instruction) {
    gim_block *found = NULL;
    for (gim_block *loop = block->loop; loop && loop->entry; loop = loop->outer) {
        for (int i = 0; i < instruction->count; i++)
            if (instruction->is_id[i] &&
                gim_loop_holds(loop, gim_flow_home(flow, instruction->operands[i])))
                return found;
        found = found || !unrolled[loop - flow->blocks] ? loop : NULL;
    }
    return found;
}

/* The driver folds these wherever they stand, so moving them gains nothing. */
static bool is_constant(const gim_module *module, GHashTable *constants,
                        const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count; i++) {
        const gim_instruction *operand =
            instruction->is_id[i] ? gim_module_get(module, instruction->operands[i]) : NULL;
        if (operand && operand->op != SpvOpExtInstImport &&
            !g_hash_table_contains(constants, operand) && !gim_is_constant(operand))
            return false;
    }
    return true;
}

bool gim_hoist_invariants(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    g_autofree bool *unrolled = g_new(bool, flow->count);
    for (int i = 0; i < flow->count; i++)
        unrolled[i] = gim_block_is_loop(&flow->blocks[i]) &&
                      gim_loop_form_of(flow, &flow->blocks[i]) == GIM_LOOP_UNROLLED;
    double in_loops = 0, moved = 0;
    for (gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        guint kept = 0;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            bool pure = gim_is_pure(module, instruction);
            gim_block *loop =
                pure ? outermost_invariant_loop(flow, unrolled, block, instruction) : NULL;
            if (pure && is_constant(module, constants, instruction)) {
                g_hash_table_add(constants, instruction);
            } else if (block->loop) {
                in_loops += gim_instruction_cost(module, instruction);
                moved += loop ? gim_instruction_cost(module, instruction) : 0;
            }
            if (loop) {
                gim_block_append(loop->entry, instruction);
                g_hash_table_insert(flow->homes, GUINT_TO_POINTER(instruction->id), loop->entry);
            } else {
                block->code->pdata[kept++] = instruction;
            }
        }
        g_ptr_array_set_size(block->code, (int)kept);
    }
    GPtrArray *code = g_ptr_array_new();
    gim_flow_write(flow, code);
    gim_module_set_code(module, code);
    return moved >= LEAST_USEFUL_COST && 100 * moved >= LEAST_USEFUL_PERCENT * in_loops;
}
