#include "compile/spirv/cost.h"

#include <GLSL.std.450.h>

static bool points_to_constant(const gim_module *module, uint32_t pointer) {
    uint32_t storage = gim_module_get(module, gim_module_get(module, pointer)->type)->operands[0];
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput;
}

static bool only_moves_data(SpvOp op) {
    return gim_op_between(op, SpvOpVectorShuffle, SpvOpTranspose) || op == SpvOpImage;
}

bool gim_is_pure(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    if (op == SpvOpLoad || op == SpvOpAccessChain)
        return points_to_constant(module, instruction->operands[0]);
    if (op == SpvOpExtInst)
        return instruction->operands[1] != GLSLstd450Modf &&
               instruction->operands[1] != GLSLstd450Frexp;
    return only_moves_data(op) || op == SpvOpVectorExtractDynamic ||
           op == SpvOpVectorInsertDynamic || op == SpvOpImageFetch ||
           op == SpvOpImageSampleExplicitLod || op == SpvOpImageQuerySizeLod || op == SpvOpUndef ||
           op == SpvOpBitcast || gim_op_between(op, SpvOpConvertFToU, SpvOpFConvert) ||
           gim_op_between(op, SpvOpSNegate, SpvOpBitCount);
}

int gim_instruction_cost(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    gim_type type;
    if (!instruction->type || !gim_module_type(module, instruction->type, &type) ||
        only_moves_data(op) || op == SpvOpLoad || op == SpvOpPhi || op == SpvOpUndef)
        return 0;
    int components = type.rows * type.columns;
    if (gim_op_between(op, SpvOpImageSampleImplicitLod, SpvOpImageFetch))
        return op == SpvOpImageFetch ? 40 : 150;
    if (gim_op_between(op, SpvOpVectorTimesMatrix, SpvOpDot))
        return components * 5;
    if (op != SpvOpExtInst)
        return components * (gim_op_between(op, SpvOpUDiv, SpvOpFMod) ? 4 : 1);
    uint32_t code = instruction->operands[1];
    if (code >= GLSLstd450Sin && code <= GLSLstd450Log2)
        return components * 25;
    return code >= GLSLstd450Sqrt && (code <= GLSLstd450MatrixInverse || code >= GLSLstd450Length)
               ? 8 + components * 2
               : components * 2;
}
