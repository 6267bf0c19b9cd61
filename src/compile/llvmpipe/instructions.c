#include "compile/llvmpipe/instructions.h"

#include <GLSL.std.450.h>

/* Reading a texture and taking a root cost this much once. The rest cost it for each component. */
enum {
    FETCH_COST = 40,
    SAMPLE_COST = 150,
    ROOT_COST = 8,
    TRANSCENDENTAL_COST = 25,
    DOT_PRODUCT_COST = 5,
    DIVISION_COST = 4,
    FUNCTION_COST = 2,
};

static bool points_to_constant(const gim_module *module, uint32_t pointer) {
    uint32_t storage = gim_type_of(module, pointer)->operands[0];
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput;
}

static bool only_moves_data(SpvOp op) {
    return gim_op_between(op, SpvOpVectorShuffle, SpvOpTranspose) || op == SpvOpImage;
}

static bool is_conversion(SpvOp op) {
    return gim_op_between(op, SpvOpConvertFToU, SpvOpFConvert) || op == SpvOpBitcast;
}

/* Arithmetic, comparisons, logic, and operations on bits. */
static bool is_operator(SpvOp op) {
    return gim_op_between(op, SpvOpSNegate, SpvOpBitCount);
}

/* modf() and frexp() give their second result through a pointer. */
static bool writes_through_pointer(uint32_t function) {
    return function == GLSLstd450Modf || function == GLSLstd450Frexp;
}

bool gim_is_pure(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    switch (op) {
    case SpvOpLoad:
    case SpvOpAccessChain: return points_to_constant(module, instruction->operands[0]);
    case SpvOpExtInst: return !writes_through_pointer(instruction->operands[1]);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageQuerySizeLod:
    case SpvOpUndef: return true;
    default: return only_moves_data(op) || is_conversion(op) || is_operator(op);
    }
}

/* `function` is a GLSLstd450. Its specification fixes the numbers, and groups them by kind. */
static int function_cost(uint32_t function, int components) {
    bool is_transcendental = function >= GLSLstd450Sin && function <= GLSLstd450Log2;
    if (is_transcendental)
        return components * TRANSCENDENTAL_COST;
    bool is_root_or_inverse = function >= GLSLstd450Sqrt && function <= GLSLstd450MatrixInverse;
    bool is_geometric = function >= GLSLstd450Length;
    if (is_root_or_inverse || is_geometric)
        return ROOT_COST + components * FUNCTION_COST;
    return components * FUNCTION_COST;
}

static bool is_free(SpvOp op) {
    return only_moves_data(op) || op == SpvOpLoad || op == SpvOpPhi || op == SpvOpUndef;
}

int gim_instruction_cost(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    gim_type type;
    if (is_free(op) || !instruction->type || !gim_module_type(module, instruction->type, &type))
        return 0;
    int components = type.rows * type.columns;
    if (op == SpvOpExtInst)
        return function_cost(instruction->operands[1], components);
    if (op == SpvOpImageFetch)
        return FETCH_COST;
    if (gim_op_between(op, SpvOpImageSampleImplicitLod, SpvOpImageSampleProjDrefExplicitLod))
        return SAMPLE_COST;
    if (gim_op_between(op, SpvOpVectorTimesMatrix, SpvOpDot))
        return components * DOT_PRODUCT_COST;
    if (gim_op_between(op, SpvOpUDiv, SpvOpFMod))
        return components * DIVISION_COST;
    return components;
}
