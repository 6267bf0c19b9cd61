/* llvmpipe silently runs both sides of a branch that is nested more than 80 deep. A table of glyphs
 * gets there as a chain of "else if", as a switch or as early returns, because Mesa nests whatever
 * follows a jump. This finds the functions to blame, and has them laid out flat. */
#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

/* A selection, switch or loop that is open. */
typedef struct {
    const gim_block *header;
    int jumps; /* out of it, so far */
} construct;

static bool is_left_by(const construct *open, uint32_t target) {
    const GPtrArray *code = open->header->code;
    const gim_instruction *merge = code->pdata[code->len - 2];
    if (merge->op == SpvOpLoopMerge)
        return target == merge->operands[0] || target == merge->operands[1];
    return gim_block_last(open->header)->op == SpvOpSwitch && target == merge->operands[0];
}

/* Whether the block ends in a return, a break or a continue. */
static bool count_jump(GArray *open, const gim_block *block) {
    const gim_instruction *last = gim_block_last(block);
    GIM_EACH (construct, each, open)
        if (last->op == SpvOpBranch && is_left_by(each, last->operands[0])) {
            each->jumps++;
            return true;
        }
    return last->op == SpvOpReturn || last->op == SpvOpReturnValue;
}

typedef struct {
    gim_module *module;
    GHashTable *starts; /* a function's id to its place in the code */
    int *own, *total;   /* by function id: its depth without and with its calls, plus 1 */
} surveyor;

static int depth_of(const surveyor *s, uint32_t function) {
    if (s->total[function])
        return s->total[function] - 1;
    int start = GPOINTER_TO_INT(g_hash_table_lookup(s->starts, GUINT_TO_POINTER(function)));
    g_autoptr(gim_flow) flow = gim_flow_new(s->module, start);
    g_autoptr(GArray) open = GIM_ARRAY(construct);
    int depth = 0, own = 0, total = 0;
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        while (open->len && g_array_index(open, construct, open->len - 1).header->merge <= block) {
            depth -= 1 + g_array_index(open, construct, open->len - 1).jumps;
            g_array_set_size(open, open->len - 1);
        }
        own = MAX(own, depth);
        GIM_EACH_POINTER (gim_instruction, call, block->code)
            if (call->op == SpvOpFunctionCall) {
                int through_call = depth + depth_of(s, call->operands[0]);
                total = MAX(total, through_call);
            }
        depth += count_jump(open, block);
        if (block->merge) {
            construct entered = {.header = block};
            g_array_append_val(open, entered);
            depth++;
        }
    }
    s->own[function] = own + 1;
    s->total[function] = MAX(own, total) + 1;
    return s->total[function] - 1;
}

/* Does nothing, and returns true, if the module is within the limit. Otherwise it flattens each
 * function that is deeper than `allowed`. */
static bool flatten_deepest(gim_module *module, int allowed) {
    g_autoptr(GHashTable) starts = gim_function_starts(module);
    g_autofree int *own = g_new0(int, module->by_id->len);
    g_autofree int *total = g_new0(int, module->by_id->len);
    surveyor s = {.module = module, .starts = starts, .own = own, .total = total};
    if (depth_of(&s, module->entry) <= GIM_MAX_BRANCH_DEPTH)
        return true;
    GPtrArray *code = g_ptr_array_new();
    for (int start = 0; start < (int)module->code->len;) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        const gim_instruction *function = module->code->pdata[start];
        if (own[function->id] - 1 > allowed)
            gim_write_guarded(flow, start, code);
        else
            gim_flow_write(flow, code);
        start = flow->end + 1;
    }
    gim_module_set_code(module, code);
    return false;
}

bool gim_limit_nesting(gim_module *module) {
    /* The last round only measures. */
    static const int ALLOWED[] = {32, 8, 2, INT_MAX};
    for (int i = 0; i < GIM_COUNT(ALLOWED); i++)
        if (flatten_deepest(module, ALLOWED[i]))
            return true;
    return false;
}
