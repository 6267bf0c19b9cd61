#include "compile/spirv/loop_survey.h"

#include "compile/spirv/ssa.h"
#include "compile/spirv/trips.h"

/* Mesa 22.3 stops near 65,535 iterations, and counts some loops of its own making. */
enum { SAFE_ITERATIONS = 30000 };

typedef struct {
    gim_loop_survey *survey;
    const int *starts;  /* see gim_function_starts */
    bool *is_known;     /* by function id */
    double *iterations; /* by function id, once known */
    uint32_t longest;   /* the label of the loop with the most trips so far */
    double longest_trips;
} surveyor;

/* Each of these returns an upper bound on the iterations that the code takes, or infinity. */
static double function_iterations(surveyor *s, uint32_t function);
static double loop_iterations(surveyor *s, const gim_flow *flow, const gim_block *loop);

static double block_iterations(surveyor *s, const gim_block *block) {
    double iterations = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        if (instruction->op == SpvOpFunctionCall)
            iterations += function_iterations(s, instruction->operands[0]);
        else if (instruction->op == SpvOpSwitch)
            iterations += 1; /* Mesa makes a switch into a loop that runs once */
    }
    return iterations;
}

static double range_iterations(surveyor *s, const gim_flow *flow, const gim_block *first,
                               const gim_block *end) {
    double iterations = 0;
    for (const gim_block *block = first; block < end; block = gim_block_skip(block)) {
        if (gim_block_is_loop(block))
            iterations += loop_iterations(s, flow, block);
        else
            iterations += block_iterations(s, block);
    }
    return iterations;
}

static double loop_iterations(surveyor *s, const gim_flow *flow, const gim_block *loop) {
    double trips = gim_loop_trips(flow, loop);
    double inner = block_iterations(s, loop);
    inner += range_iterations(s, flow, loop + 1, loop->merge);
    double total = (trips + 1) * (inner + 1);
    /* If only an inner loop has no bound, the blame is that loop's alone. */
    if (isinf(trips) || (isfinite(total) && total >= SAFE_ITERATIONS))
        gim_ids_add(s->survey->unbounded, loop->label);
    if (!s->longest || trips > s->longest_trips) {
        s->longest = loop->label;
        s->longest_trips = trips;
    }
    return total;
}

static double function_iterations(surveyor *s, uint32_t function) {
    if (!s->is_known[function]) {
        gim_flow *flow = gim_flow_new(s->survey->ssa, s->starts[function]);
        g_ptr_array_add(s->survey->flows, flow);
        s->iterations[function] =
            range_iterations(s, flow, flow->blocks, flow->blocks + flow->count);
        s->is_known[function] = true;
    }
    return s->iterations[function];
}

/* The branch that ends a loop's header has the token of its "for", "while" or "do". */
static int token_of_loop(const gim_module *module, uint32_t header) {
    bool is_in_header = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpLabel && instruction->id == header)
            is_in_header = true;
        if (is_in_header && instruction->op == SpvOpBranch)
            return instruction->token;
    }
    return 0;
}

static void free_flow(void *flow) {
    gim_flow_free(flow);
}

gim_loop_survey gim_survey_loops(const gim_module *module) {
    gim_loop_survey survey = {.unbounded = gim_ids_new(),
                              .flows = g_ptr_array_new_with_free_func(free_flow)};
    if (!gim_module_has(module, SpvOpLoopMerge))
        return survey;
    survey.ssa = gim_rewrite_to_ssa(module);
    if (!survey.ssa) {
        survey.may_run_long = true;
        return survey;
    }
    g_autofree int *starts = gim_function_starts(survey.ssa);
    g_autofree bool *is_known = g_new0(bool, survey.ssa->by_id->len);
    g_autofree double *iterations = g_new0(double, survey.ssa->by_id->len);
    surveyor s = {
        .survey = &survey, .starts = starts, .is_known = is_known, .iterations = iterations};
    survey.may_run_long = function_iterations(&s, survey.ssa->entry) >= SAFE_ITERATIONS;
    survey.longest_token = token_of_loop(module, s.longest);
    return survey;
}

void gim_loop_survey_clear(gim_loop_survey *survey) {
    g_clear_pointer(&survey->unbounded, g_hash_table_unref);
    g_clear_pointer(&survey->flows, g_ptr_array_unref);
    g_clear_pointer(&survey->ssa, gim_module_free);
}
