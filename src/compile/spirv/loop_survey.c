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
        gim_find_untested_loops(flow, b->survey->untested);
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
    survey.may_run_long = true;
    if (!ssa)
        return survey;
    gim_drop_idle_phis(ssa);
    g_autoptr(GHashTable) starts = gim_function_starts(ssa);
    g_autofree double *turns = g_new0(double, ssa->by_id->len);
    bounder b = {.module = ssa, .starts = starts, .turns = turns, .many = many, .survey = &survey};
    survey.max_turns = function_turns(&b, ssa->entry);
    survey.may_run_long = survey.max_turns >= many;
    survey.longest_token = token_of_loop(module, b.longest);
    return survey;
}

void gim_loop_survey_clear(gim_loop_survey *survey) {
    g_clear_pointer(&survey->unbounded, g_hash_table_unref);
    g_clear_pointer(&survey->untested, g_hash_table_unref);
}
