/* The types that operators take and give. */
#include "analysis/types.h"

static bool is_arithmetic(gim_glsl_type type) {
    return gim_type_is_numeric(type) && type.scalar != GIM_BOOL;
}

static bool is_integral(gim_glsl_type type) {
    return is_arithmetic(type) && type.scalar != GIM_FLOAT;
}

static bool is_bool(gim_glsl_type type) {
    return gim_type_is_scalar(type) && type.scalar == GIM_BOOL;
}

static gim_scalar common_scalar(gim_glsl_type a, gim_glsl_type b) {
    if (a.scalar == GIM_FLOAT || b.scalar == GIM_FLOAT)
        return GIM_FLOAT;
    return a.scalar == GIM_UINT || b.scalar == GIM_UINT ? GIM_UINT : GIM_INT;
}

static bool componentwise(gim_glsl_type left, gim_glsl_type right, gim_glsl_type *result) {
    *result = gim_type_is_scalar(left) ? right : left;
    result->scalar = common_scalar(left, right);
    bool have_one_shape = left.rows == right.rows && left.columns == right.columns;
    return have_one_shape || gim_type_is_scalar(left) || gim_type_is_scalar(right);
}

static bool product(gim_glsl_type left, gim_glsl_type right, gim_glsl_type *result) {
    bool has_matrix = gim_type_is_matrix(left) || gim_type_is_matrix(right);
    if (!has_matrix || gim_type_is_scalar(left) || gim_type_is_scalar(right))
        return componentwise(left, right, result);
    /* A vector on the left is a row. */
    if (!gim_type_is_matrix(left)) {
        *result = gim_numeric_type(GIM_FLOAT, right.columns, 1);
        return left.rows == right.rows;
    }
    *result = gim_numeric_type(GIM_FLOAT, left.rows, right.columns);
    return left.columns == right.rows;
}

bool gim_binary_result(const char *symbol, gim_glsl_type left, gim_glsl_type right,
                       gim_glsl_type *result) {
    bool gives_bool = gim_one_of(symbol, "== != < > <= >= && || ^^");
    *result =
        gives_bool ? gim_numeric_type(GIM_BOOL, 1, 1) : (gim_glsl_type){.kind = GIM_TYPE_UNKNOWN};
    if (!gim_type_is_known(left) || !gim_type_is_known(right))
        return true;
    if (gim_one_of(symbol, "== !="))
        return gim_type_converts(left, right) || gim_type_converts(right, left);
    if (gim_one_of(symbol, "&& || ^^"))
        return is_bool(left) && is_bool(right);
    if (!is_arithmetic(left) || !is_arithmetic(right))
        return false;
    if (gives_bool)
        return gim_type_is_scalar(left) && gim_type_is_scalar(right);
    if (gim_equal(symbol, "*"))
        return product(left, right, result);
    if (gim_one_of(symbol, "+ - /"))
        return componentwise(left, right, result);
    if (!is_integral(left) || !is_integral(right))
        return false;
    if (!gim_one_of(symbol, "<< >>"))
        return componentwise(left, right, result);
    *result = left;
    return gim_type_is_scalar(right) || left.rows == right.rows;
}

bool gim_unary_applies(const char *symbol, gim_glsl_type operand) {
    if (!gim_type_is_known(operand))
        return true;
    if (gim_equal(symbol, "!"))
        return is_bool(operand);
    return gim_equal(symbol, "~") ? is_integral(operand) : is_arithmetic(operand);
}
