/* Software renderers redo loop-invariant work in every iteration, and spirv-opt's own pass leaves
 * extended instructions and uniform loads where they are. */
#include "compile/llvmpipe/estimate.h"
#include "compile/llvmpipe/instructions.h"
#include "compile/llvmpipe/passes.h"

/* What must move for the pass to be worth a second program: a cost, and a share of the loops'. */
enum { MIN_USEFUL_COST = 16, MIN_USEFUL_PERCENT = 12 };

typedef struct {
    gim_flow *flow;
    const bool *is_unrolled; /* by block: it heads a loop that the driver will unroll */
    GHashTable *foldable;    /* the ids of the values that are made from constants alone */
    double cost_in_loops;    /* of all the work that was in loops, foldable work apart */
    double cost_moved;       /* of the part of that which has moved */
} hoister;

static bool is_invariant(const gim_flow *flow, const gim_block *loop,
                         const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count; i++)
        if (instruction->is_id[i] &&
            gim_loop_holds(loop, gim_flow_home(flow, instruction->operands[i])))
            return false;
    return true;
}

/* The outermost loop around `block` that a pure instruction can leave, or NULL if it should stay.
 * It stays if it could leave only loops that are unrolled, since the driver then shares the work
 * by itself. */
static gim_block *loop_to_leave(const hoister *h, const gim_block *block,
                                const gim_instruction *instruction) {
    gim_block *outermost = NULL;
    bool gains = false;
    for (gim_block *loop = block->loop; loop && loop->entry; loop = loop->outer) {
        if (!is_invariant(h->flow, loop, instruction))
            break;
        outermost = loop;
        if (!h->is_unrolled[gim_block_index(h->flow, loop)])
            gains = true;
    }
    return gains ? outermost : NULL;
}

/* The driver folds such a pure instruction wherever it stands, so moving it gains nothing. */
static bool is_foldable(const hoister *h, const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count; i++) {
        if (!instruction->is_id[i])
            continue;
        const gim_instruction *operand = gim_module_get(h->flow->module, instruction->operands[i]);
        if (!operand || operand->op == SpvOpExtInstImport)
            continue;
        if (!gim_is_constant(operand) && !gim_ids_have(h->foldable, operand->id))
            return false;
    }
    return true;
}

/* Returns whether the instruction went to another block. */
static bool hoist(hoister *h, const gim_block *block, gim_instruction *instruction) {
    const gim_module *module = h->flow->module;
    bool is_pure = gim_is_pure(module, instruction);
    gim_block *loop = is_pure ? loop_to_leave(h, block, instruction) : NULL;
    if (is_pure && is_foldable(h, instruction)) {
        gim_ids_add(h->foldable, instruction->id);
    } else if (block->loop) {
        int cost = gim_instruction_cost(module, instruction);
        h->cost_in_loops += cost;
        h->cost_moved += loop ? cost : 0;
    }
    if (!loop)
        return false;
    gim_block_append(loop->entry, instruction);
    g_hash_table_insert(h->flow->homes, GUINT_TO_POINTER(instruction->id), loop->entry);
    return true;
}

static void hoist_from_block(hoister *h, gim_block *block) {
    GPtrArray *kept = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, block->code)
        if (!hoist(h, block, instruction))
            g_ptr_array_add(kept, instruction);
    g_ptr_array_unref(block->code);
    block->code = kept;
}

bool gim_hoist_invariants(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    g_autofree bool *is_unrolled = g_new0(bool, flow->count);
    for (int i = 0; i < flow->count; i++)
        if (gim_block_is_loop(&flow->blocks[i]))
            is_unrolled[i] = gim_loop_form_of(flow, &flow->blocks[i]) == GIM_LOOP_UNROLLED;

    g_autoptr(GHashTable) foldable = gim_ids_new();
    hoister h = {.flow = flow, .is_unrolled = is_unrolled, .foldable = foldable};
    GIM_EACH_BLOCK (block, flow)
        hoist_from_block(&h, block);

    GPtrArray *code = g_ptr_array_new();
    gim_flow_write(flow, code);
    gim_module_set_code(module, code);
    return h.cost_moved >= MIN_USEFUL_COST &&
           100 * h.cost_moved >= MIN_USEFUL_PERCENT * h.cost_in_loops;
}
