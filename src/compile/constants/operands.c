/* Makes the result of an expression from its operands, and writes constants into the text. */
#include "compile/constants/folder.h"

static bool is_number_literal(const gim_outline *outline, const gim_operand *operand) {
    return operand->end == operand->first + 1 &&
           outline->tokens[operand->first].kind == GIM_TOKEN_NUMBER;
}

void gim_fold_write(gim_folder *folder, const gim_operand *operand, bool opaque) {
    const gim_value *value = gim_operand_value(operand);
    if (!value)
        return;
    g_autofree char *text = gim_fold_adjustable_text(folder, operand);
    if (!text && !opaque && is_number_literal(folder->outline, operand) &&
        !gim_value_is_huge(value))
        return;
    if (!text)
        text = gim_constant_text(value, opaque ? operand->first : 0);
    gim_rewrite *rewrite = folder->rewrite;
    gim_rewrite_blank(rewrite, operand->first, operand->end);
    rewrite->text[operand->first] = gim_store_intern(rewrite->strings, text);
}

gim_operand gim_fold_finish(gim_folder *folder, int first, const gim_constant *constant,
                            const gim_operand *operands, int count) {
    gim_operand result = {.first = first, .end = folder->at, .constant = constant};
    if (gim_operand_value(&result))
        return result;
    for (int i = 0; i < count; i++) {
        gim_fold_write(folder, &operands[i], folder->opaque);
        result.varies |= operands[i].varies;
        result.has_effect |= operands[i].has_effect;
    }
    if (constant && constant->kind == GIM_CONSTANT_ARRAY)
        result.length = constant->count;
    return result;
}

gim_operand gim_fold_finish_list(gim_folder *folder, int first, const gim_constant *constant,
                                 const GArray *operands) {
    return gim_fold_finish(folder, first, constant, (const gim_operand *)(void *)operands->data,
                           (int)operands->len);
}

gim_operand gim_fold_finish_value(gim_folder *folder, int first, gim_value value) {
    return gim_fold_finish(folder, first, gim_constant_basic(&folder->pool, &value), NULL, 0);
}

gim_operand gim_fold_finish_arithmetic(gim_folder *folder, int first, gim_outcome outcome,
                                       const gim_value *value, const gim_operand *operands,
                                       int count) {
    if (outcome == GIM_COMPUTED)
        return gim_fold_finish_value(folder, first, *value);
    if (outcome == GIM_MISTYPED)
        return gim_fold_finish(folder, first, NULL, operands, count);
    /* The GPU computes what GLSL leaves undefined. The result is then the same as for operands that
     * are not constant, and `probe --nan` can name the operation. */
    for (int i = 0; i < count; i++)
        gim_fold_write(folder, &operands[i], true);
    return (gim_operand){.first = first, .end = folder->at, .varies = true};
}

const gim_constant *gim_fold_constant_list(gim_folder *folder, const GArray *operands) {
    GIM_EACH (gim_operand, operand, operands)
        if (!operand->constant)
            return NULL;
    gim_constant *list = gim_constant_list(&folder->pool, (int)operands->len);
    for (int i = 0; i < list->count; i++)
        list->parts[i] = g_array_index(operands, gim_operand, i).constant;
    return list;
}
