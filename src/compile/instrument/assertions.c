/* A driver may assume that no value is NaN, and so make "a < c && b < c" into "max(a, b) < c",
 * which a NaN passes. In a test's own statements that would be a false pass, so each comparison of
 * floats there also looks at their bits. The functions under test are left as a frame has them. */
#include "compile/instrument/job.h"

/* Appends code that corrects the comparison's result for each operand that is NaN. */
static void guard(gim_module *module, GPtrArray *code, gim_instruction *comparison, int size) {
    uint32_t bits_type = gim_module_vector_type(module, gim_module_uint_type(module), size);
    uint32_t mask =
        gim_module_splat(module, bits_type, size, gim_module_uint(module, GIM_MAGNITUDE_BITS));
    uint32_t infinity =
        gim_module_splat(module, bits_type, size, gim_module_uint(module, GIM_INFINITY_BITS));
    bool holds_for_nan = comparison->op == SpvOpFUnordNotEqual;
    SpvOp test = holds_for_nan ? SpvOpUGreaterThan : SpvOpULessThanEqual;
    SpvOp join = holds_for_nan ? SpvOpLogicalOr : SpvOpLogicalAnd;

    uint32_t public_id = gim_module_release_id(module, comparison);
    uint32_t result = comparison->id;
    for (int side = 0; side < 2; side++) {
        uint32_t bits = GIM_EMIT(module, code, SpvOpBitcast, bits_type, comparison->operands[side]);
        uint32_t magnitude = GIM_EMIT(module, code, SpvOpBitwiseAnd, bits_type, bits, mask);
        uint32_t tested = GIM_EMIT(module, code, test, comparison->type, magnitude, infinity);
        result = GIM_EMIT(module, code, join, comparison->type, result, tested);
    }
    gim_module_set_id(module, gim_module_get(module, result), public_id);
}

/* The ids of the tests, and of the functions that hold an assertion. */
static GHashTable *find_tests(const gim_module *module, const char *user_prefix) {
    g_autofree char *test_prefix = g_strconcat(user_prefix, "test_", NULL);
    GHashTable *tests = gim_ids_new();
    uint32_t function = 0;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpFunction) {
            function = instruction->id;
            if (g_str_has_prefix(gim_module_name(module, function), test_prefix))
                gim_ids_add(tests, function);
        } else if (instruction->op == SpvOpFunctionCall) {
            if (g_str_has_prefix(gim_module_name(module, instruction->operands[0]), "gim_expect"))
                gim_ids_add(tests, function);
        }
    }
    return tests;
}

static bool compares_floats(const gim_instruction *instruction) {
    return gim_op_between(instruction->op, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual);
}

void gim_assertions_rewrite(const gim_instrument_job *job) {
    if (!job->options->asserts)
        return;
    gim_module *module = job->module;
    g_autoptr(GHashTable) tests = find_tests(module, job->user_prefix);
    GPtrArray *code = g_ptr_array_new();
    bool is_in_test = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(code, instruction);
        if (instruction->op == SpvOpFunction)
            is_in_test = gim_ids_have(tests, instruction->id);
        if (!is_in_test || !compares_floats(instruction))
            continue;
        gim_type type;
        if (gim_module_type(module, gim_type_id(module, instruction->operands[0]), &type))
            guard(module, code, instruction, type.rows);
    }
    gim_module_set_code(module, code);
}

void gim_assertions_define(const gim_instrument_options *options, GPtrArray *defines) {
    if (!options->asserts)
        return;
    g_ptr_array_add(defines, g_strdup("GIM_EXPECT"));
    GIM_SHARE(defines, GIM_MAGNITUDE_BITS);
    GIM_SHARE(defines, GIM_INFINITY_BITS);
}
