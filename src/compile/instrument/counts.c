/* Counts how often each statement runs. The statements of a straight run share a counter. */
#include "compile/instrument/job.h"

/* Appends code that adds 1 to a new global, unless the bool variable `stopped`, which may be 0, is
 * set. Returns the global. */
static uint32_t add_counter(gim_module *module, GPtrArray *code, uint32_t stopped) {
    uint32_t type = gim_module_uint_type(module);
    uint32_t zero = gim_module_uint(module, 0);
    uint32_t pointer = gim_module_pointer_type(module, SpvStorageClassPrivate, type);
    uint32_t counter =
        GIM_EMIT(module, module->globals, SpvOpVariable, pointer, SpvStorageClassPrivate, zero);
    uint32_t amount = gim_module_uint(module, 1);
    if (stopped) {
        uint32_t is_stopped =
            GIM_EMIT(module, code, SpvOpLoad, gim_module_bool_type(module), stopped);
        amount = GIM_EMIT(module, code, SpvOpSelect, type, is_stopped, zero, amount);
    }
    uint32_t before = GIM_EMIT(module, code, SpvOpLoad, type, counter);
    uint32_t after = GIM_EMIT(module, code, SpvOpIAdd, type, before, amount);
    GIM_EMIT(module, code, SpvOpStore, 0, counter, after);
    return counter;
}

/* Replaces the markers of each straight run with one counter, and appends its id to `counters`. */
static void count_runs(const gim_instrument_job *job, uint32_t discard_flag, GArray *counters) {
    gim_module *module = job->module;
    uint32_t step = gim_module_find(module, GIM_STEP_MARKER);
    GPtrArray *code = g_ptr_array_new();
    bool is_in_run = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        bool is_call = instruction->op == SpvOpFunctionCall;
        if (!is_call || instruction->operands[0] != step) {
            /* A function that discards does not come back. */
            if (instruction->op == SpvOpLabel || (is_call && discard_flag))
                is_in_run = false;
            g_ptr_array_add(code, instruction);
            continue;
        }
        if (!is_in_run) {
            uint32_t counter = add_counter(module, code, discard_flag);
            g_array_append_val(counters, counter);
        }
        is_in_run = true;
        gim_counted_statement counted = {
            .statement = (int)gim_constant_value(module, instruction->operands[1]),
            .counter = (int)counters->len - 1};
        g_array_append_val(job->counted, counted);
    }
    gim_module_set_code(module, code);
}

static void pack_counters(gim_module *module, const GArray *counters) {
    uint32_t pack_all = gim_module_find(module, "gim_pack_counters");
    uint32_t pack_one = gim_module_find(module, "gim_pack_counter");
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op != SpvOpFunctionCall || instruction->operands[0] != pack_all) {
            g_ptr_array_add(code, instruction);
            continue;
        }
        for (guint i = 0; i < counters->len; i++) {
            uint32_t runs = GIM_EMIT(module, code, SpvOpLoad, gim_module_uint_type(module),
                                     g_array_index(counters, uint32_t, i));
            GIM_EMIT(module, code, SpvOpFunctionCall, instruction->type, pack_one,
                     gim_module_uint(module, i), runs);
        }
    }
    gim_module_set_code(module, code);
}

static void rewrite(const gim_instrument_job *job) {
    gim_module *module = job->module;
    bool discards = gim_module_has(module, SpvOpKill);
    gim_assertions_rewrite(job);
    uint32_t flag = discards ? gim_module_find(module, "gim_is_discarded") : 0;
    g_autoptr(GArray) counters = GIM_ARRAY(uint32_t);
    count_runs(job, flag, counters);
    pack_counters(module, counters);
    gim_survive_discards(job);
}

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_COUNTER_WORDS);
    gim_assertions_define(options, defines);
}

const gim_instrument GIM_INSTRUMENT_COUNTS = {
    .name = "counts",
    .glsl = "instrument/counts.glsl",
    .output = "gim_counts_output()",
    .keep = "gim_pack_counter(0u, 0u);",
    .runs_assertions = true,
    .marks_statements = true,
    .define = define,
    .rewrite = rewrite,
};
