/* A driver may assume that no value is NaN, and so make "a < c && b < c" into "max(a, b) < c",
 * which a NaN passes. In a test's own statements that would be a false pass, so each comparison of
 * floats there also looks at their bits. The functions under test are left as a frame has them. */
#include "compile/dialect.h"
#include "compile/spirv/passes.h"

enum { MAGNITUDE_BITS = 0x7fffffff, INFINITY_BITS = 0x7f800000 };

static uint32_t splat(gim_module *module, uint32_t type, int size, uint32_t value) {
    uint32_t part = gim_module_uint(module, value);
    if (size == 1)
        return part;
    return gim_module_global(module, SpvOpConstantComposite, type,
                             (uint32_t[]){part, part, part, part}, size);
}

/* The comparison takes a new id, and the last instruction added takes over its old one. */
static void guard(gim_module *module, GPtrArray *code, gim_instruction *comparison, int size) {
    uint32_t bits_type = gim_module_vector_type(module, gim_module_uint_type(module), size);
    uint32_t mask = splat(module, bits_type, size, MAGNITUDE_BITS);
    uint32_t infinity = splat(module, bits_type, size, INFINITY_BITS);
    bool holds_for_nan = comparison->op == SpvOpFUnordNotEqual;
    SpvOp test = holds_for_nan ? SpvOpUGreaterThan : SpvOpULessThanEqual;
    SpvOp join = holds_for_nan ? SpvOpLogicalOr : SpvOpLogicalAnd;

    uint32_t public_id = gim_module_rename(module, comparison, gim_module_new_id(module));
    gim_instruction *result = comparison;
    for (int side = 0; side < 2; side++) {
        uint32_t operand = comparison->operands[side];
        uint32_t bits = gim_emit(module, code, SpvOpBitcast, bits_type, GIM_WORDS(operand))->id;
        bits = gim_emit(module, code, SpvOpBitwiseAnd, bits_type, GIM_WORDS(bits, mask))->id;
        uint32_t tested = gim_emit(module, code, test, result->type, GIM_WORDS(bits, infinity))->id;
        result = gim_emit(module, code, join, result->type, GIM_WORDS(result->id, tested));
    }
    gim_module_rename(module, result, public_id);
}

/* The ids of the tests, and of the functions that hold an assertion. */
static GHashTable *find_tests(const gim_module *module) {
    GHashTable *tests = g_hash_table_new(NULL, NULL);
    uint32_t function = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        bool is_test = false;
        if (instruction->op == SpvOpFunction) {
            function = instruction->id;
            is_test = g_str_has_prefix(gim_module_name(module, function), GIM_USER_PREFIX "test_");
        } else if (instruction->op == SpvOpFunctionCall) {
            is_test =
                g_str_has_prefix(gim_module_name(module, instruction->operands[0]), "gim_expect");
        }
        if (is_test)
            g_hash_table_add(tests, GUINT_TO_POINTER(function));
    }
    return tests;
}

void gim_guard_comparisons(gim_module *module) {
    g_autoptr(GHashTable) tests = find_tests(module);
    GPtrArray *code = g_ptr_array_new();
    bool is_in_test = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(code, instruction);
        if (instruction->op == SpvOpFunction)
            is_in_test = g_hash_table_contains(tests, GUINT_TO_POINTER(instruction->id));
        gim_type type;
        if (is_in_test &&
            gim_op_between(instruction->op, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual) &&
            gim_module_type(module, gim_module_get(module, instruction->operands[0])->type, &type))
            guard(module, code, instruction, type.rows);
    }
    gim_module_set_code(module, code);
}
