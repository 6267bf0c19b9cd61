/* Makes loops call the counter in host/instrument/loops.glsl, and end when it says so. */
#include "compile/instrument/job.h"
#include "compile/spirv/loop_edit.h"

typedef struct {
    gim_module *module;
    uint32_t count_iteration; /* the function gim_count_iteration */
    uint32_t stopped;         /* the variable gim_loops_stopped */
    uint32_t uint_type, bool_type;
    GHashTable *unbounded;
} counter;

static void insert_after_phis(gim_block *block, const GPtrArray *instructions) {
    int at = 1;
    while (gim_instruction_at(block->code, at)->op == SpvOpPhi)
        at++;
    GIM_EACH_POINTER (gim_instruction, instruction, instructions)
        g_ptr_array_insert(block->code, at++, instruction);
}

/* Adds a variable for the iterations since the loop was last entered, and returns its id. */
static uint32_t add_run_length(const counter *c, gim_flow *flow, gim_block *loop) {
    gim_module *module = c->module;
    uint32_t pointer = gim_module_pointer_type(module, SpvStorageClassFunction, c->uint_type);
    gim_instruction *variable =
        gim_make(module, SpvOpVariable, pointer, GIM_WORDS(SpvStorageClassFunction));
    g_ptr_array_insert(flow->blocks[0].code, 1, variable);
    uint32_t zero = gim_module_uint(module, 0);
    gim_block_append(loop->entry, gim_make(module, SpvOpStore, 0, GIM_WORDS(variable->id, zero)));
    return variable->id;
}

static void count_iterations(const counter *c, gim_flow *flow, gim_block *loop) {
    gim_module *module = c->module;
    uint32_t run = add_run_length(c, flow, loop);
    /* Only a loop with no known bound can be blamed for not ending. */
    uint32_t site = gim_ids_have(c->unbounded, loop->label) ? gim_block_last(loop)->token + 1 : 0;

    g_autoptr(GPtrArray) code = g_ptr_array_new();
    uint32_t before = GIM_EMIT(module, code, SpvOpLoad, c->uint_type, run);
    uint32_t after = GIM_EMIT(module, code, SpvOpFunctionCall, c->uint_type, c->count_iteration,
                              gim_module_uint(module, site), before);
    GIM_EMIT(module, code, SpvOpStore, 0, run, after);
    /* A header must stay free for the test that stop_at_cap adds. */
    insert_after_phis(loop->body == loop ? loop + 1 : loop->body, code);
}

static void stop_at_cap(const counter *c, gim_flow *flow, gim_block *loop) {
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    uint32_t stopped = GIM_EMIT(c->module, code, SpvOpLoad, c->bool_type, c->stopped);
    uint32_t goes_on = GIM_EMIT(c->module, code, SpvOpLogicalNot, c->bool_type, stopped);
    gim_loop_add_exit(flow, loop, code, goes_on);
}

static void edit_loop(const void *self, gim_flow *flow, gim_block *loop) {
    count_iterations(self, flow, loop);
    stop_at_cap(self, flow, loop);
}

void gim_count_loops(const gim_instrument_job *job, GHashTable *chosen) {
    gim_module *module = job->module;
    counter c = {.module = module,
                 .count_iteration = gim_module_find(module, "gim_count_iteration"),
                 .stopped = gim_module_find(module, "gim_loops_stopped"),
                 .unbounded = job->loops->unbounded};
    c.uint_type = gim_module_uint_type(module);
    c.bool_type = gim_module_bool_type(module);
    gim_edit_loops(module, chosen, edit_loop, &c);
}
