/* Counts how often each statement runs. The statements of a straight run share a counter. */
#include "compile/instrument/job.h"
#include "compile/spirv/loop_edit.h"

/* Keeps only the first marker of each straight run, and gives it the number of a new counter. */
static void share_counters(const gim_instrument_job *job, bool discards) {
    gim_module *module = job->module;
    uint32_t step = gim_module_find(module, GIM_STEP_MARKER);
    GPtrArray *code = g_ptr_array_new();
    int counter = -1;
    bool is_in_run = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        bool is_call = instruction->op == SpvOpFunctionCall;
        if (!is_call || instruction->operands[0] != step) {
            /* A function that discards does not come back. */
            if (instruction->op == SpvOpLabel || (is_call && discards))
                is_in_run = false;
            g_ptr_array_add(code, instruction);
            continue;
        }
        uint32_t argument = instruction->operands[1];
        if (!is_in_run) {
            counter++;
            instruction->operands[1] =
                gim_module_constant(module, gim_type_id(module, argument), counter);
            g_ptr_array_add(code, instruction);
        }
        is_in_run = true;
        gim_counted_statement counted = {.statement = (int)gim_constant_value(module, argument),
                                         .counter = counter};
        g_array_append_val(job->counted, counted);
    }
    gim_module_set_code(module, code);
}

static void flag_discards(const void *flag, gim_flow *flow, GPtrArray *code) {
    gim_module *module = flow->module;
    uint32_t yes = gim_module_bool(module, true);
    GIM_EACH_BLOCK (block, flow)
        if (gim_block_last(block)->op == SpvOpKill)
            gim_block_append(
                block, gim_make(module, SpvOpStore, 0, GIM_WORDS(*(const uint32_t *)flag, yes)));
    gim_flow_write(flow, code);
}

static void leave_after_discard(const void *flag, gim_flow *flow, gim_block *loop) {
    gim_module *module = flow->module;
    uint32_t type = gim_module_bool_type(module);
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    uint32_t is_discarded = GIM_EMIT(module, code, SpvOpLoad, type, *(const uint32_t *)flag);
    uint32_t goes_on = GIM_EMIT(module, code, SpvOpLogicalNot, type, is_discarded);
    gim_loop_add_exit(flow, loop, code, goes_on);
}

static void rewrite(const gim_instrument_job *job) {
    gim_module *module = job->module;
    bool discards = gim_module_has(module, SpvOpKill);
    gim_assertions_rewrite(job);
    share_counters(job, discards);
    if (!discards)
        return;
    /* A pixel that discards goes on to write its counts, with its counters and its loops stopped.
     */
    uint32_t flag = gim_module_find(module, "gim_is_discarded");
    gim_rewrite_functions(module, flag_discards, &flag);
    gim_edit_loops(module, NULL, leave_after_discard, &flag);
    gim_survive_discards(job);
}

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_COUNTER_WORDS);
    gim_assertions_define(options, defines);
}

const gim_instrument GIM_INSTRUMENT_COUNTS = {
    .name = "counts",
    .glsl = "instrument/counts.glsl",
    .output = "gim_counts",
    .runs_assertions = true,
    .marks_statements = true,
    .define = define,
    .rewrite = rewrite,
};
