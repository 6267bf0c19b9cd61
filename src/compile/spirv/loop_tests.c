/* Finds the loops that Mesa 22.3 miscomputes. A pixel that has left such a loop has its values made
 * again while other pixels go on, unless the loop's first act is a test that may end it. */
#include "compile/spirv/loop_edit.h"
#include "compile/spirv/passes.h"

/* Whether `condition`, which the block `test` uses, depends on something that the loop changes. */
static bool can_change(const gim_flow *flow, const gim_block *loop, const gim_block *test,
                       uint32_t condition) {
    const gim_module *module = flow->module;
    g_autoptr(GHashTable) changing = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = loop; block < loop->merge; block++)
        GIM_EACH_POINTER (gim_instruction, each, block->code)
            if (each->op == SpvOpStore)
                g_hash_table_add(changing,
                                 GUINT_TO_POINTER(gim_base_variable(module, each->operands[0])));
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

/* The values that are used outside the loop that makes them. A phi at the loop's end is no such
 * use, because it takes a copy as each pixel leaves. */
static GHashTable *find_escaping(const gim_flow *flow) {
    GHashTable *escaping = g_hash_table_new(NULL, NULL);
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++)
        GIM_EACH_POINTER (gim_instruction, user, block->code)
            for (int i = 0; i < user->count; i++) {
                const gim_block *home =
                    user->is_id[i] ? gim_flow_home(flow, user->operands[i]) : NULL;
                const gim_block *loop = home ? home->loop : NULL;
                if (loop && !gim_loop_holds(loop, block) &&
                    !(user->op == SpvOpPhi && block == loop->merge))
                    g_hash_table_add(escaping, GUINT_TO_POINTER(user->operands[i]));
            }
    return escaping;
}

static bool is_next_count(const gim_flow *flow, const gim_block *loop, uint32_t id) {
    GIM_EACH_POINTER (gim_instruction, phi, loop->code)
        if (gim_loop_counts_with(flow, loop, phi) &&
            (phi->operands[0] == id || phi->operands[2] == id))
            return true;
    return false;
}

/* Whether work that outlives the loop comes before the branch of `test`, which is then no test at
 * the top. Counting, as in "i++ < 9.", is safe. */
static bool works_before(const gim_flow *flow, GHashTable *escaping, const gim_block *loop,
                         const gim_block *test) {
    for (const gim_block *block = loop; block <= test; block++)
        GIM_EACH_POINTER (gim_instruction, each, block->code) {
            bool is_carried = block == loop && each->op == SpvOpPhi;
            bool escapes =
                each->type && g_hash_table_contains(escaping, GUINT_TO_POINTER(each->id));
            if (each->op == SpvOpStore || each->op == SpvOpFunctionCall ||
                (escapes && !is_carried && !is_next_count(flow, loop, each->id)))
                return true;
        }
    return false;
}

/* glslang ends a loop's own test, and nothing else, with a branch that has no merge instruction. */
static bool needs_test(const gim_flow *flow, GHashTable *escaping, const gim_block *loop) {
    for (const gim_block *block = loop; block < loop->merge; block++) {
        const gim_instruction *branch = gim_block_last(block);
        if (block->loop != loop || block->merge || branch->op != SpvOpBranchConditional)
            continue;
        bool is_at_bottom = branch->operands[1] == loop->label;
        bool is_never_true = gim_constant_value(flow->module, branch->operands[0]) == 0;
        return !is_never_true && (is_at_bottom || works_before(flow, escaping, loop, block) ||
                                  !can_change(flow, loop, block, branch->operands[0]));
    }
    return true;
}

void gim_find_untested_loops(const gim_flow *flow, GHashTable *untested) {
    g_autoptr(GHashTable) escaping = find_escaping(flow);
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++)
        if (gim_block_is_loop(block) && needs_test(flow, escaping, block))
            g_hash_table_add(untested, GUINT_TO_POINTER(block->label));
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
    uint32_t zero = gim_module_find(module, GIM_ZERO_UNIFORM);
    if (g_hash_table_size(survey->untested))
        gim_edit_loops(module, survey->untested, add_test, &zero);
}
