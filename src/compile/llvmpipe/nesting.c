/* llvmpipe silently runs both sides of a branch that is nested more than 80 deep. A table of glyphs
 * gets there as a chain of "else if", as a switch or as early returns, because Mesa nests whatever
 * follows a jump. This finds the functions to blame, and has them written without nesting. */
#include "compile/llvmpipe/passes.h"

/* A selection, switch or loop that the walk through a function is inside. */
typedef struct {
    const gim_block *header;
    int jumps; /* breaks and continues out of it so far, each of which adds a level until it ends */
} construct;

/* Whether a branch to `target` is a break or continue of this construct. */
static bool is_left_by(const construct *open, uint32_t target) {
    const gim_instruction *merge = gim_merge_instruction(open->header->code);
    if (merge->op == SpvOpLoopMerge)
        return target == merge->operands[0] || target == merge->operands[1];
    return gim_block_last(open->header)->op == SpvOpSwitch && target == merge->operands[0];
}

/* Returns the levels that the block's last instruction adds: 1 for a return, break or continue. */
static int note_jump(GArray *open, const gim_block *block) {
    const gim_instruction *last = gim_block_last(block);
    if (last->op == SpvOpReturn || last->op == SpvOpReturnValue)
        return 1;
    if (last->op != SpvOpBranch)
        return 0;
    GIM_EACH (construct, each, open) {
        if (is_left_by(each, last->operands[0])) {
            each->jumps++;
            return 1;
        }
    }
    return 0;
}

/* Closes the constructs that end before `block`, and returns the levels that they had added. */
static int close_constructs(GArray *open, const gim_block *block) {
    int levels = 0;
    while (open->len) {
        const construct *innermost = &g_array_index(open, construct, open->len - 1);
        if (innermost->header->merge > block)
            break;
        levels += 1 + innermost->jumps;
        g_array_set_size(open, open->len - 1);
    }
    return levels;
}

/* How deeply one function's branches nest. */
typedef struct {
    bool is_known;
    int own;   /* without the functions that it calls */
    int total; /* with them */
} nesting;

typedef struct {
    gim_module *module;
    const int *starts;  /* see gim_function_starts */
    nesting *functions; /* by id */
    int allowed;        /* the own depth above which a function is rewritten */
} surveyor;

static nesting measure(const surveyor *s, uint32_t function) {
    if (s->functions[function].is_known)
        return s->functions[function];
    g_autoptr(gim_flow) flow = gim_flow_new(s->module, s->starts[function]);
    g_autoptr(GArray) open = GIM_ARRAY(construct);
    nesting deepest = {.is_known = true};
    int depth = 0;
    GIM_EACH_BLOCK (block, flow) {
        depth -= close_constructs(open, block);
        deepest.own = MAX(deepest.own, depth);
        GIM_EACH_POINTER (gim_instruction, call, block->code) {
            if (call->op != SpvOpFunctionCall)
                continue;
            int through_call = depth + measure(s, call->operands[0]).total;
            deepest.total = MAX(deepest.total, through_call);
        }
        depth += note_jump(open, block);
        if (block->merge) {
            construct entered = {.header = block};
            g_array_append_val(open, entered);
            depth++;
        }
    }
    deepest.total = MAX(deepest.total, deepest.own);
    s->functions[function] = deepest;
    return deepest;
}

static void write_function(const void *self, gim_flow *flow, GPtrArray *code) {
    const surveyor *s = self;
    if (s->functions[flow->function->id].own > s->allowed)
        gim_write_unnested(flow, code);
    else
        gim_flow_write(flow, code);
}

/* Returns whether the module was within the limit. If it was not, each function that is deeper than
 * `allowed` is rewritten. */
static bool check_or_unnest(gim_module *module, int allowed) {
    g_autofree int *starts = gim_function_starts(module);
    g_autofree nesting *functions = g_new0(nesting, module->by_id->len);
    surveyor s = {.module = module, .starts = starts, .functions = functions, .allowed = allowed};
    if (measure(&s, module->entry).total <= GIM_MAX_BRANCH_DEPTH)
        return true;
    gim_rewrite_functions(module, write_function, &s);
    gim_module_observe(module, "nesting");
    return false;
}

bool gim_limit_nesting(gim_module *module, const char *pass_name, gim_error *err) {
    /* Unnested code is slower, so the deepest functions go first. The last round only measures. */
    static const int ALLOWED[] = {32, 8, 2, INT_MAX};
    for (int i = 0; i < GIM_COUNT(ALLOWED); i++)
        if (check_or_unnest(module, ALLOWED[i]))
            return true;
    return gim_fail(err, GIM_CODE_LIMIT,
                    "the branches of '%s' are over the limit of %d nested through calls", pass_name,
                    GIM_MAX_BRANCH_DEPTH);
}
