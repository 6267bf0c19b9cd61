#include "compile/spirv/flow.h"

uint32_t gim_successor(const gim_instruction *terminator, int index) {
    switch (terminator->op) {
    case SpvOpBranch: return index < 1 ? terminator->operands[0] : 0;
    case SpvOpBranchConditional: return index < 2 ? terminator->operands[1 + index] : 0;
    case SpvOpSwitch:
        return 2 * index + 1 < terminator->count ? terminator->operands[2 * index + 1] : 0;
    default: return 0;
    }
}

static const gim_instruction *merge_of(const GPtrArray *code) {
    const gim_instruction *merge = code->pdata[code->len - 2];
    return merge->op == SpvOpLoopMerge || merge->op == SpvOpSelectionMerge ? merge : NULL;
}

/* Visiting the merge and continue blocks first puts them last in the reversed order. */
static uint32_t structured_successor(const GPtrArray *code, int index) {
    const gim_instruction *merge = merge_of(code), *terminator = code->pdata[code->len - 1];
    int extra = !merge ? 0 : merge->op == SpvOpLoopMerge ? 2 : 1;
    return index < extra ? merge->operands[index] : gim_successor(terminator, index - extra);
}

/* Takes the reachable blocks out of `unvisited`, and returns them in post-order. */
static GPtrArray *post_order(GHashTable *unvisited, uint32_t entry) {
    typedef struct {
        GPtrArray *code;
        int next;
    } visit;
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GArray) stack = GIM_ARRAY(visit);
    for (uint32_t label = entry; label || stack->len;) {
        visit fresh = {0};
        if (g_hash_table_steal_extended(unvisited, GUINT_TO_POINTER(label), NULL,
                                        (void **)&fresh.code))
            g_array_append_val(stack, fresh);
        visit *top = &g_array_index(stack, visit, stack->len - 1);
        if (!(label = structured_successor(top->code, top->next++))) {
            g_ptr_array_add(order, top->code);
            stack->len--;
        }
    }
    return order;
}

static void find_test(const gim_flow *flow, gim_block *loop) {
    gim_block *block = loop->body = loop;
    while (gim_block_last(block)->op == SpvOpBranch && block + 1 < loop->merge &&
           gim_block_last(block)->operands[0] == block[1].label && !block[1].merge)
        block++;
    const gim_instruction *branch = gim_block_last(block);
    if (branch->op == SpvOpBranchConditional && branch->operands[2] == loop->merge->label &&
        gim_flow_home(flow, branch->operands[1]) > block) {
        loop->test = block;
        loop->body = gim_flow_home(flow, branch->operands[1]);
    }
}

static void find_loops(gim_flow *flow) {
    gim_block *loop = NULL;
    g_autofree int *entries = g_new0(int, flow->count);
    for (gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        const gim_instruction *merge = merge_of(block->code);
        block->merge = merge ? gim_flow_home(flow, merge->operands[0]) : NULL;
        while (loop && block >= loop->merge)
            loop = loop->outer;
        if (merge && merge->op == SpvOpLoopMerge) {
            block->outer = loop;
            loop = block;
        }
        block->loop = loop;
        for (int i = 0; gim_successor(gim_block_last(block), i); i++) {
            gim_block *next = gim_flow_home(flow, gim_successor(gim_block_last(block), i));
            if (next > block)
                next->entry = entries[next - flow->blocks]++ ? NULL : block;
        }
    }
    for (gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++)
        if (gim_block_is_loop(block))
            find_test(flow, block);
}

gim_flow *gim_flow_new(gim_module *module, int start) {
    gim_flow *flow = g_new0(gim_flow, 1);
    gim_instruction **code = (gim_instruction **)module->code->pdata;
    *flow = (gim_flow){.module = module,
                       .function = code[start],
                       .start = start,
                       .first = start,
                       .homes = g_hash_table_new(NULL, NULL)};
    while (code[flow->first]->op != SpvOpLabel)
        flow->first++;

    g_autoptr(GHashTable) unvisited =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *current = NULL;
    for (flow->end = flow->first; code[flow->end]->op != SpvOpFunctionEnd; flow->end++) {
        gim_instruction *instruction = code[flow->end];
        if (instruction->op == SpvOpLabel)
            g_hash_table_insert(unvisited, GUINT_TO_POINTER(instruction->id),
                                current = g_ptr_array_new());
        g_ptr_array_add(current, instruction);
    }

    g_autoptr(GPtrArray) order = post_order(unvisited, code[flow->first]->id);
    flow->count = (int)order->len;
    flow->blocks = g_new0(gim_block, flow->count);
    for (int i = 0; i < flow->count; i++) {
        gim_block *block = &flow->blocks[i];
        block->code = order->pdata[flow->count - 1 - i];
        block->label = ((gim_instruction *)block->code->pdata[0])->id;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (instruction->id)
                g_hash_table_insert(flow->homes, GUINT_TO_POINTER(instruction->id), block);
    }
    find_loops(flow);
    return flow;
}

void gim_flow_free(gim_flow *flow) {
    if (!flow)
        return;
    for (int i = 0; i < flow->count; i++)
        g_ptr_array_unref(flow->blocks[i].code);
    g_hash_table_unref(flow->homes);
    g_free(flow->blocks);
    g_free(flow);
}

void gim_flow_write(const gim_flow *flow, GPtrArray *code) {
    for (int i = flow->start; i < flow->first; i++)
        g_ptr_array_add(code, flow->module->code->pdata[i]);
    for (int i = 0; i < flow->count; i++)
        g_ptr_array_extend(code, flow->blocks[i].code, NULL, NULL);
    g_ptr_array_add(code, flow->module->code->pdata[flow->end]);
}

void gim_block_append(gim_block *block, gim_instruction *instruction) {
    g_ptr_array_insert(block->code, (int)block->code->len - (block->merge ? 2 : 1), instruction);
}
