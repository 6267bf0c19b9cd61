/* How many turns each loop can take, and how it ends. */
#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

typedef struct {
    gim_module *module;
    GHashTable *starts; /* a function's id to its place in the code */
    double *turns;      /* by function id, plus 1; 0 until known */
    double many;
    gim_loop_survey *survey;
    uint32_t longest; /* the label of the loop with the most trips so far */
    double longest_trips;
} bounder;

static uint32_t base_variable(const gim_module *module, uint32_t pointer) {
    const gim_instruction *chain = gim_module_get(module, pointer);
    return chain->op == SpvOpAccessChain ? base_variable(module, chain->operands[0]) : pointer;
}

/* Whether `condition`, which the block `test` uses, depends on something that the loop changes. */
static bool can_change(const gim_flow *flow, const gim_block *loop, const gim_block *test,
                       uint32_t condition) {
    const gim_module *module = flow->module;
    g_autoptr(GHashTable) changing = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = loop; block < loop->merge; block++)
        GIM_EACH_POINTER (gim_instruction, each, block->code)
            if (each->op == SpvOpStore)
                g_hash_table_add(changing,
                                 GUINT_TO_POINTER(base_variable(module, each->operands[0])));
    for (const gim_block *block = loop; block <= test; block++)
        GIM_EACH_POINTER (gim_instruction, each, block->code) {
            bool changes = block == loop && each->op == SpvOpPhi;
            for (int i = 0; i < each->count && each->op != SpvOpFunctionCall; i++)
                changes |= each->is_id[i] &&
                           g_hash_table_contains(changing, GUINT_TO_POINTER(each->operands[i]));
            if (changes && each->id)
                g_hash_table_add(changing, GUINT_TO_POINTER(each->id));
        }
    return g_hash_table_contains(changing, GUINT_TO_POINTER(condition));
}

/* glslang ends a loop's own test, and nothing else, with a branch that has no merge instruction. */
static bool needs_test(const gim_flow *flow, const gim_block *loop) {
    for (const gim_block *block = loop; block < loop->merge; block++) {
        const gim_instruction *branch = gim_block_last(block);
        if (block->loop != loop || block->merge || branch->op != SpvOpBranchConditional)
            continue;
        bool is_at_bottom = branch->operands[1] == loop->label;
        bool is_never_true = gim_constant_value(flow->module, branch->operands[0]) == 0;
        return !is_never_true &&
               (is_at_bottom || !can_change(flow, loop, block, branch->operands[0]));
    }
    return true;
}

static double function_turns(bounder *b, uint32_t id);

static double range_turns(bounder *b, const gim_flow *flow, const gim_block *first,
                          const gim_block *end, const gim_block *inside) {
    double turns = 0;
    for (const gim_block *block = first; block < end; block++) {
        if (gim_block_is_loop(block) && block != inside) {
            double trips = gim_loop_trips(flow, block);
            double inner = range_turns(b, flow, block, block->merge, block);
            double total = (trips + 1) * (inner + 1);
            if (isinf(trips) || (isfinite(total) && total >= b->many))
                g_hash_table_add(b->survey->unbounded, GUINT_TO_POINTER(block->label));
            if (!b->longest || trips > b->longest_trips) {
                b->longest = block->label;
                b->longest_trips = trips;
            }
            if (needs_test(flow, block))
                g_hash_table_add(b->survey->untested, GUINT_TO_POINTER(block->label));
            turns += total;
            block = block->merge - 1;
            continue;
        }
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            turns += instruction->op == SpvOpFunctionCall
                         ? function_turns(b, instruction->operands[0])
                         : instruction->op == SpvOpSwitch;
    }
    return turns;
}

static double function_turns(bounder *b, uint32_t id) {
    if (b->turns[id] == 0) {
        int start = GPOINTER_TO_INT(g_hash_table_lookup(b->starts, GUINT_TO_POINTER(id)));
        g_autoptr(gim_flow) flow = gim_flow_new(b->module, start);
        b->turns[id] = 1 + range_turns(b, flow, flow->blocks, flow->blocks + flow->count, NULL);
    }
    return b->turns[id] - 1;
}

static int token_of_loop(const gim_module *module, uint32_t header) {
    bool is_in_header = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        is_in_header |= instruction->op == SpvOpLabel && instruction->id == header;
        if (is_in_header && instruction->op == SpvOpBranch)
            return instruction->token;
    }
    return 0;
}

gim_loop_survey gim_survey_loops(const gim_module *module, double many) {
    gim_loop_survey survey = {.unbounded = g_hash_table_new(NULL, NULL),
                              .untested = g_hash_table_new(NULL, NULL)};
    if (!gim_module_has(module, SpvOpLoopMerge))
        return survey;
    g_autoptr(gim_module) ssa =
        gim_module_optimize(module, (const char *[]){"--ssa-rewrite", NULL});
    survey.max_turns = INFINITY;
    if (!ssa)
        return survey;
    gim_drop_idle_phis(ssa);
    g_autoptr(GHashTable) starts = gim_function_starts(ssa);
    g_autofree double *turns = g_new0(double, ssa->by_id->len);
    bounder b = {.module = ssa, .starts = starts, .turns = turns, .many = many, .survey = &survey};
    survey.max_turns = function_turns(&b, ssa->entry);
    survey.longest_token = token_of_loop(module, b.longest);
    return survey;
}

void gim_loop_survey_clear(gim_loop_survey *survey) {
    g_clear_pointer(&survey->unbounded, g_hash_table_unref);
    g_clear_pointer(&survey->untested, g_hash_table_unref);
}
