#include "compile/spirv/flow.h"

uint32_t gim_successor(const gim_instruction *terminator, int index) {
    switch (terminator->op) {
    case SpvOpBranch: return index < 1 ? terminator->operands[0] : 0;
    case SpvOpBranchConditional: return index < 2 ? terminator->operands[1 + index] : 0;
    case SpvOpSwitch:
        /* After the selector come the default's label, and then a value and a label a case. */
        return 2 * index + 1 < terminator->count ? terminator->operands[2 * index + 1] : 0;
    default: return 0;
    }
}

const gim_instruction *gim_merge_instruction(const GPtrArray *code) {
    const gim_instruction *merge = gim_instruction_at(code, (int)code->len - 2);
    return merge->op == SpvOpLoopMerge || merge->op == SpvOpSelectionMerge ? merge : NULL;
}

/* As gim_successor, but a construct's merge block, and a loop's continue block, count as its
 * header's first successors. Visiting them first puts them last in the reversed order. */
static uint32_t structured_successor(const GPtrArray *code, int index) {
    const gim_instruction *merge = gim_merge_instruction(code);
    int declared = 0;
    if (merge)
        declared = merge->op == SpvOpLoopMerge ? 2 : 1;
    if (merge && index < declared)
        return merge->operands[index];
    return gim_successor(gim_instruction_at(code, (int)code->len - 1), index - declared);
}

typedef struct {
    GPtrArray *code;
    int next; /* the index of the successor to visit next */
} visit;

/* Does nothing for a block that was visited before. */
static void begin_visit(GArray *stack, GHashTable *unvisited, uint32_t label) {
    void *code = NULL;
    if (g_hash_table_steal_extended(unvisited, GUINT_TO_POINTER(label), NULL, &code)) {
        visit begun = {.code = code};
        g_array_append_val(stack, begun);
    }
}

/* Takes the code of the reachable blocks out of `unvisited`, and returns it in post-order. A
 * function can have thousands of blocks in a row, so this keeps its own stack. */
static GPtrArray *post_order(GHashTable *unvisited, uint32_t entry) {
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GArray) stack = GIM_ARRAY(visit);
    begin_visit(stack, unvisited, entry);
    while (stack->len) {
        visit *top = &g_array_index(stack, visit, stack->len - 1);
        uint32_t label = structured_successor(top->code, top->next);
        top->next++;
        if (label) {
            begin_visit(stack, unvisited, label);
        } else {
            g_ptr_array_add(order, top->code);
            g_array_set_size(stack, stack->len - 1);
        }
    }
    return order;
}

/* Whether the block goes straight on to the next in the loop, and that heads no construct. */
static bool falls_through(const gim_block *loop, const gim_block *block) {
    const gim_instruction *branch = gim_block_last(block);
    const gim_block *next = block + 1;
    if (branch->op != SpvOpBranch || next >= loop->merge)
        return false;
    return branch->operands[0] == next->label && !next->merge;
}

/* An opening test is the loop's first choice, if that is between going forward and leaving. */
static void find_test(const gim_flow *flow, gim_block *loop) {
    loop->body = loop;
    gim_block *block = loop;
    while (falls_through(loop, block))
        block++;
    const gim_instruction *branch = gim_block_last(block);
    if (branch->op != SpvOpBranchConditional || branch->operands[2] != loop->merge->label)
        return;
    gim_block *body = gim_flow_home(flow, branch->operands[1]);
    if (body > block) {
        loop->test = block;
        loop->body = body;
    }
}

/* Fills in each block's `merge`, `loop` and `outer`. */
static void find_constructs(const gim_flow *flow) {
    gim_block *loop = NULL;
    GIM_EACH_BLOCK (block, flow) {
        const gim_instruction *merge = gim_merge_instruction(block->code);
        if (merge)
            block->merge = gim_flow_home(flow, merge->operands[0]);
        while (loop && block >= loop->merge)
            loop = loop->outer;
        if (merge && merge->op == SpvOpLoopMerge) {
            block->outer = loop;
            loop = block;
        }
        block->loop = loop;
    }
}

/* Gives an `entry` to each block that exactly one forward edge leads to. */
static void find_entries(const gim_flow *flow) {
    g_autofree int *edges = g_new0(int, flow->count);
    GIM_EACH_BLOCK (block, flow) {
        const gim_instruction *branch = gim_block_last(block);
        for (int i = 0; gim_successor(branch, i); i++) {
            gim_block *next = gim_flow_home(flow, gim_successor(branch, i));
            if (next <= block)
                continue;
            int index = gim_block_index(flow, next);
            edges[index]++;
            next->entry = edges[index] == 1 ? block : NULL;
        }
    }
}

/* A table from each block's label to its instructions. */
static GHashTable *split_into_blocks(const gim_flow *flow) {
    GHashTable *blocks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *current = NULL;
    for (int i = flow->first; i < flow->end; i++) {
        gim_instruction *instruction = gim_instruction_at(flow->module->code, i);
        if (instruction->op == SpvOpLabel) {
            current = g_ptr_array_new();
            g_hash_table_insert(blocks, GUINT_TO_POINTER(instruction->id), current);
        }
        g_ptr_array_add(current, instruction);
    }
    return blocks;
}

/* Lists the reachable blocks in structured order. */
static void order_blocks(gim_flow *flow) {
    g_autoptr(GHashTable) unvisited = split_into_blocks(flow);
    uint32_t entry = gim_instruction_at(flow->module->code, flow->first)->id;
    g_autoptr(GPtrArray) order = post_order(unvisited, entry);
    flow->count = (int)order->len;
    flow->blocks = g_new0(gim_block, flow->count);
    for (int i = 0; i < flow->count; i++) {
        gim_block *block = &flow->blocks[i];
        block->code = order->pdata[flow->count - 1 - i];
        block->label = gim_instruction_at(block->code, 0)->id;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (instruction->id)
                g_hash_table_insert(flow->homes, GUINT_TO_POINTER(instruction->id), block);
    }
}

static int find_next(const GPtrArray *code, int from, SpvOp op) {
    int at = from;
    while (gim_instruction_at(code, at)->op != op)
        at++;
    return at;
}

gim_flow *gim_flow_new(gim_module *module, int start) {
    gim_flow *flow = g_new(gim_flow, 1);
    *flow = (gim_flow){.module = module,
                       .function = gim_instruction_at(module->code, start),
                       .start = start,
                       .first = find_next(module->code, start, SpvOpLabel),
                       .end = find_next(module->code, start, SpvOpFunctionEnd),
                       .homes = g_hash_table_new(NULL, NULL)};
    order_blocks(flow);
    find_constructs(flow);
    find_entries(flow);
    GIM_EACH_BLOCK (block, flow)
        if (gim_block_is_loop(block))
            find_test(flow, block);
    return flow;
}

void gim_flow_free(gim_flow *flow) {
    if (!flow)
        return;
    GIM_EACH_BLOCK (block, flow)
        g_ptr_array_unref(block->code);
    g_hash_table_unref(flow->homes);
    g_free(flow->blocks);
    g_free(flow);
}

void gim_flow_write_signature(const gim_flow *flow, GPtrArray *code) {
    for (int i = flow->start; i < flow->first; i++)
        g_ptr_array_add(code, flow->module->code->pdata[i]);
}

void gim_flow_write(const gim_flow *flow, GPtrArray *code) {
    gim_flow_write_signature(flow, code);
    GIM_EACH_BLOCK (block, flow)
        g_ptr_array_extend(code, block->code, NULL, NULL);
    g_ptr_array_add(code, flow->module->code->pdata[flow->end]);
}

void gim_rewrite_functions(gim_module *module, gim_function_writer write, const void *self) {
    GPtrArray *code = g_ptr_array_new();
    int start = 0;
    while (start < (int)module->code->len) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        write(self, flow, code);
        start = flow->end + 1;
    }
    gim_module_set_code(module, code);
}

void gim_block_append(gim_block *block, gim_instruction *instruction) {
    g_ptr_array_insert(block->code, gim_block_work_end(block), instruction);
}
