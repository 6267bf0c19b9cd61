/* Mesa 22.3 miscomputes some loops. A pixel that has left such a loop has its values made again
 * while other pixels go on, unless the loop's first act is a test that may end it. This finds those
 * loops in the survey's SSA form, and gives them such a test. */
#include "compile/llvmpipe/passes.h"
#include "compile/spirv/loop_edit.h"
#include "compile/spirv/trips.h"

/* Whether the instruction is a phi that takes a new value in each iteration of the loop. */
static bool is_carried(const gim_block *loop, const gim_block *block,
                       const gim_instruction *instruction) {
    return block == loop && instruction->op == SpvOpPhi;
}

static GHashTable *find_stored_variables(const gim_module *module, const gim_block *loop) {
    GHashTable *variables = gim_ids_new();
    for (const gim_block *block = loop; block < loop->merge; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            if (instruction->op == SpvOpStore)
                gim_ids_add(variables, gim_base_variable(module, instruction->operands[0]));
    return variables;
}

static bool uses_any(const gim_instruction *instruction, GHashTable *ids) {
    for (int i = 0; i < instruction->count; i++)
        if (instruction->is_id[i] && gim_ids_have(ids, instruction->operands[i]))
            return true;
    return false;
}

/* Whether the condition that ends the block `test` surely depends on something that the loop
 * changes. A function may ignore its arguments, so a call's result does not count. */
static bool condition_changes(const gim_flow *flow, const gim_block *loop, const gim_block *test) {
    g_autoptr(GHashTable) changing = find_stored_variables(flow->module, loop);
    for (const gim_block *block = loop; block <= test; block++) {
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            if (!instruction->id || instruction->op == SpvOpFunctionCall)
                continue;
            if (is_carried(loop, block, instruction) || uses_any(instruction, changing))
                gim_ids_add(changing, instruction->id);
        }
    }
    return gim_ids_have(changing, gim_block_last(test)->operands[0]);
}

/* Whether `user`, in `block`, takes the value from outside the loop that makes it. A phi at the
 * loop's end does not, because it takes a copy as each pixel leaves. */
static bool escapes_to(const gim_flow *flow, uint32_t value, const gim_block *block,
                       const gim_instruction *user) {
    const gim_block *home = gim_flow_home(flow, value);
    if (!home || !home->loop || gim_loop_holds(home->loop, block))
        return false;
    return user->op != SpvOpPhi || block != home->loop->merge;
}

static GHashTable *find_escaping(const gim_flow *flow) {
    GHashTable *escaping = gim_ids_new();
    GIM_EACH_BLOCK (block, flow)
        GIM_EACH_POINTER (gim_instruction, user, block->code)
            for (int i = 0; i < user->count; i++)
                if (user->is_id[i] && escapes_to(flow, user->operands[i], block, user))
                    gim_ids_add(escaping, user->operands[i]);
    return escaping;
}

/* Whether the value is what one of the loop's counters becomes next. */
static bool is_next_count(const gim_flow *flow, const gim_block *loop, uint32_t value) {
    GIM_EACH_POINTER (gim_instruction, phi, loop->code)
        if (gim_is_loop_counter(flow, loop, phi) &&
            (phi->operands[0] == value || phi->operands[2] == value))
            return true;
    return false;
}

/* Whether work that outlives the loop comes before the branch of `test`, which is then no test at
 * the top. Counting, as in "i++ < 9.", is safe. */
static bool works_before(const gim_flow *flow, GHashTable *escaping, const gim_block *loop,
                         const gim_block *test) {
    for (const gim_block *block = loop; block <= test; block++) {
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            if (instruction->op == SpvOpStore || instruction->op == SpvOpFunctionCall)
                return true;
            bool escapes = instruction->type && gim_ids_have(escaping, instruction->id);
            if (escapes && !is_carried(loop, block, instruction) &&
                !is_next_count(flow, loop, instruction->id))
                return true;
        }
    }
    return false;
}

/* The block that ends in the loop's own condition, or NULL. glslang ends that block, and no other,
 * with a conditional branch that has no merge instruction. */
static const gim_block *find_own_test(const gim_block *loop) {
    for (const gim_block *block = loop; block < loop->merge; block++)
        if (block->loop == loop && !block->merge &&
            gim_block_last(block)->op == SpvOpBranchConditional)
            return block;
    return NULL;
}

static bool needs_test(const gim_flow *flow, GHashTable *escaping, const gim_block *loop) {
    const gim_block *test = find_own_test(loop);
    if (!test)
        return true;
    const gim_instruction *branch = gim_block_last(test);
    bool never_repeats = gim_constant_value(flow->module, branch->operands[0]) == 0;
    if (never_repeats)
        return false;
    bool is_at_bottom = branch->operands[1] == loop->label;
    if (is_at_bottom || works_before(flow, escaping, loop, test))
        return true;
    /* The driver might fold away a test that never changes. */
    return !condition_changes(flow, loop, test);
}

/* The labels of the headers of the loops that need a test. */
static GHashTable *find_untested(const gim_loop_survey *survey) {
    GHashTable *untested = gim_ids_new();
    GIM_EACH_POINTER (gim_flow, flow, survey->flows) {
        g_autoptr(GHashTable) escaping = find_escaping(flow);
        GIM_EACH_BLOCK (block, flow)
            if (gim_block_is_loop(block) && needs_test(flow, escaping, block))
                gim_ids_add(untested, block->label);
    }
    return untested;
}

/* The test is of a uniform, so that the driver cannot remove it. Each loop compares with another
 * number, or one inside a loop that had passed the same test would lose it. */
static void add_test(const void *self, gim_flow *flow, gim_block *loop) {
    gim_module *module = flow->module;
    uint32_t uniform = *(const uint32_t *)self;
    uint32_t type = gim_pointee(module, uniform);
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    uint32_t zero = GIM_EMIT(module, code, SpvOpLoad, type, uniform);
    uint32_t other = gim_module_constant(module, type, loop->label);
    uint32_t goes_on =
        GIM_EMIT(module, code, SpvOpINotEqual, gim_module_bool_type(module), zero, other);
    gim_loop_add_exit(flow, loop, code, goes_on);
}

void gim_test_loops_at_top(gim_module *module, const gim_loop_survey *survey) {
    g_autoptr(GHashTable) untested = find_untested(survey);
    if (g_hash_table_size(untested) == 0)
        return;
    uint32_t zero = gim_module_find(module, GIM_ZERO_UNIFORM);
    gim_edit_loops(module, untested, add_test, &zero);
    gim_module_observe(module, "loop tests");
}
