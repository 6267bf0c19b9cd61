/* Gives loops more ways to end. The counting of turns is in host/loops.glsl. */
#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

typedef struct {
    gim_module *module;
    uint32_t turn, stopped; /* gim_loop_turn() and gim_loops_stopped */
    uint32_t uint_type, bool_type;
    GHashTable *unbounded;
} counter;

static void insert_after_phis(gim_block *block, const GPtrArray *instructions) {
    int at = 1;
    while (((gim_instruction *)block->code->pdata[at])->op == SpvOpPhi)
        at++;
    GIM_EACH_POINTER (gim_instruction, instruction, instructions)
        g_ptr_array_insert(block->code, at++, instruction);
}

/* Each loop has a variable for the length of its present run. */
static void count_turns(const counter *c, gim_flow *flow, gim_block *loop, uint32_t site) {
    gim_module *module = c->module;
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    uint32_t pointer = gim_module_pointer_type(module, SpvStorageClassFunction, c->uint_type);
    gim_instruction *run =
        gim_emit(module, made, SpvOpVariable, pointer, GIM_WORDS(SpvStorageClassFunction));
    g_ptr_array_insert(flow->blocks->code, 1, run);
    gim_block_append(loop->entry, gim_emit(module, made, SpvOpStore, 0,
                                           GIM_WORDS(run->id, gim_module_uint(module, 0))));

    g_ptr_array_set_size(made, 0);
    uint32_t before = gim_emit(module, made, SpvOpLoad, c->uint_type, GIM_WORDS(run->id))->id;
    uint32_t after = gim_emit(module, made, SpvOpFunctionCall, c->uint_type,
                              GIM_WORDS(c->turn, gim_module_uint(module, site), before))
                         ->id;
    gim_emit(module, made, SpvOpStore, 0, GIM_WORDS(run->id, after));
    insert_after_phis(loop->body == loop ? loop + 1 : loop->body, made);
}

/* Makes the loop's header leave the loop unless `goes_on`. The instructions in `made` compute that.
 * glslang's headers only branch, so a test that is there already is one of ours. */
static void add_exit(gim_module *module, gim_block *loop, const gim_instruction *function,
                     GPtrArray *made, uint32_t goes_on) {
    const gim_instruction *old = gim_block_last(loop);
    bool has_test = old->op == SpvOpBranchConditional;
    if (has_test)
        goes_on = gim_emit(module, made, SpvOpLogicalAnd, gim_module_bool_type(module),
                           GIM_WORDS(old->operands[0], goes_on))
                      ->id;
    GIM_EACH_POINTER (gim_instruction, instruction, made)
        gim_block_append(loop, instruction);
    gim_instruction *branch =
        gim_emit(module, made, SpvOpBranchConditional, 0,
                 GIM_WORDS(goes_on, old->operands[has_test ? 1 : 0], loop->merge->label));
    branch->token = old->token;
    loop->code->pdata[loop->code->len - 1] = branch;

    if (gim_block_last(loop->merge)->op != SpvOpUnreachable)
        return;
    bool is_void = gim_module_get(module, function->type)->op == SpvOpTypeVoid;
    uint32_t zero = is_void ? 0 : gim_module_null(module, function->type);
    loop->merge->code->pdata[loop->merge->code->len - 1] =
        gim_emit(module, made, is_void ? SpvOpReturn : SpvOpReturnValue, 0, &zero, !is_void);
}

static void stop_at_cap(const counter *c, gim_block *loop, const gim_instruction *function) {
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    uint32_t stopped =
        gim_emit(c->module, made, SpvOpLoad, c->bool_type, GIM_WORDS(c->stopped))->id;
    uint32_t goes_on =
        gim_emit(c->module, made, SpvOpLogicalNot, c->bool_type, GIM_WORDS(stopped))->id;
    add_exit(c->module, loop, function, made, goes_on);
}

typedef void (*loop_editor)(const void *self, gim_flow *flow, gim_block *loop,
                            const gim_instruction *function);

/* Edits the loops in `chosen`, or all if that is NULL. */
static void edit_loops(gim_module *module, GHashTable *chosen, loop_editor edit, const void *self) {
    GPtrArray *code = g_ptr_array_new();
    for (int start = 0; start < (int)module->code->len;) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        for (gim_block *loop = flow->blocks; loop < flow->blocks + flow->count; loop++)
            if (gim_block_is_loop(loop) && loop->entry &&
                (!chosen || g_hash_table_contains(chosen, GUINT_TO_POINTER(loop->label))))
                edit(self, flow, loop, module->code->pdata[start]);
        gim_flow_write(flow, start, code);
        start = flow->end + 1;
    }
    gim_module_set_code(module, code);
}

static void count_loop(const void *self, gim_flow *flow, gim_block *loop,
                       const gim_instruction *function) {
    const counter *c = self;
    bool is_suspect = g_hash_table_contains(c->unbounded, GUINT_TO_POINTER(loop->label));
    count_turns(c, flow, loop, is_suspect ? gim_block_last(loop)->token + 1 : 0);
    stop_at_cap(c, loop, function);
}

void gim_count_loops(gim_module *module, const gim_loop_survey *survey, bool all) {
    counter c = {.module = module,
                 .turn = gim_module_find(module, "gim_loop_turn"),
                 .stopped = gim_module_find(module, "gim_loops_stopped"),
                 .uint_type = gim_module_uint_type(module),
                 .bool_type = gim_module_bool_type(module),
                 .unbounded = survey->unbounded};
    edit_loops(module, all ? NULL : survey->unbounded, count_loop, &c);
}

/* The test is of a uniform, so that the driver cannot remove it. Each loop compares with another
 * number, or one inside a loop that had passed the same test would lose it. */
static void test_at_top(const void *self, gim_flow *flow, gim_block *loop,
                        const gim_instruction *function) {
    gim_module *module = flow->module;
    uint32_t uniform = *(const uint32_t *)self, type = gim_pointee(module, uniform);
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    uint32_t zero = gim_emit(module, made, SpvOpLoad, type, GIM_WORDS(uniform))->id;
    uint32_t other = gim_module_global(module, SpvOpConstant, type, GIM_WORDS(loop->label));
    uint32_t goes_on =
        gim_emit(module, made, SpvOpINotEqual, gim_module_bool_type(module), GIM_WORDS(zero, other))
            ->id;
    add_exit(module, loop, function, made, goes_on);
}

void gim_test_loops_at_top(gim_module *module, const gim_loop_survey *survey) {
    uint32_t zero = gim_module_find(module, "gim_zero");
    if (g_hash_table_size(survey->untested))
        edit_loops(module, survey->untested, test_at_top, &zero);
}
