/* Unary and binary operators, swizzles and subscripts. */
#include "compile/constants/arithmetic.h"

enum { MAX_SWIZZLE_LENGTH = 4 };

/* The number as a 32-bit int or uint, which wraps around. */
static double wrap(gim_scalar scalar, int64_t number) {
    return gim_scalar_from_bits(scalar, (uint32_t)number);
}

gim_outcome gim_outcome_of(const gim_value *result) {
    for (int i = 0; i < gim_value_size(result); i++)
        if (isnan(result->data[i]))
            return GIM_UNDEFINED;
    return GIM_COMPUTED;
}

static bool unary_accepts(gim_unary_op op, const gim_value *operand) {
    switch (op) {
    case GIM_OP_NOT: return operand->scalar == GIM_BOOL && gim_value_is_scalar(operand);
    case GIM_OP_BIT_NOT: return gim_scalar_is_integer(operand->scalar);
    default: return operand->scalar != GIM_BOOL;
    }
}

static double unary_component(gim_unary_op op, gim_scalar scalar, double x) {
    switch (op) {
    case GIM_OP_NOT: return x == 0;
    case GIM_OP_BIT_NOT: return wrap(scalar, ~(int64_t)x);
    case GIM_OP_NEGATE: return scalar == GIM_FLOAT ? -x : wrap(scalar, -(int64_t)x);
    default: return x;
    }
}

gim_outcome gim_apply_unary(gim_unary_op op, const gim_value *operand, gim_value *result) {
    if (!unary_accepts(op, operand))
        return GIM_MISTYPED;
    *result = *operand;
    for (int i = 0; i < gim_value_size(operand); i++)
        result->data[i] = unary_component(op, operand->scalar, operand->data[i]);
    return GIM_COMPUTED;
}

static double combine_floats(gim_binary_op op, float a, float b) {
    switch (op) {
    case GIM_OP_ADD: return a + b;
    case GIM_OP_SUBTRACT: return a - b;
    case GIM_OP_MULTIPLY: return a * b;
    case GIM_OP_DIVIDE: return a / b;
    default: g_assert_not_reached();
    }
}

/* Returns NaN where GLSL leaves the result undefined. */
static double combine_integers(gim_binary_op op, gim_scalar scalar, int64_t a, int64_t b) {
    bool can_shift = b >= 0 && b < 32;
    switch (op) {
    case GIM_OP_ADD: return wrap(scalar, a + b);
    case GIM_OP_SUBTRACT: return wrap(scalar, a - b);
    case GIM_OP_MULTIPLY: return gim_scalar_from_bits(scalar, (uint32_t)a * (uint32_t)b);
    case GIM_OP_DIVIDE: return b != 0 ? wrap(scalar, a / b) : NAN;
    case GIM_OP_REMAINDER: return a >= 0 && b > 0 ? wrap(scalar, a % b) : NAN;
    case GIM_OP_SHIFT_LEFT: return can_shift ? gim_scalar_from_bits(scalar, (uint32_t)a << b) : NAN;
    case GIM_OP_SHIFT_RIGHT: return can_shift ? wrap(scalar, a >> b) : NAN;
    case GIM_OP_BIT_AND: return wrap(scalar, a & b);
    case GIM_OP_BIT_XOR: return wrap(scalar, a ^ b);
    case GIM_OP_BIT_OR: return wrap(scalar, a | b);
    default: g_assert_not_reached();
    }
}

/* Applies the operator to each pair of components. The result has the left side's scalar type. */
static gim_outcome combine(gim_binary_op op, const gim_value *a, const gim_value *b,
                           gim_value *result) {
    if (!gim_value_is_scalar(a) && !gim_value_is_scalar(b) && !gim_same_dimensions(a, b))
        return GIM_MISTYPED;
    *result = gim_value_is_scalar(a) ? *b : *a;
    result->scalar = a->scalar;
    for (int i = 0; i < gim_value_size(result); i++) {
        double x = gim_value_component(a, i);
        double y = gim_value_component(b, i);
        if (a->scalar == GIM_FLOAT)
            result->data[i] = combine_floats(op, (float)x, (float)y);
        else
            result->data[i] = combine_integers(op, a->scalar, (int64_t)x, (int64_t)y);
    }
    return gim_outcome_of(result);
}

static bool is_matrix_product(const gim_value *a, const gim_value *b) {
    if (gim_value_is_scalar(a) || gim_value_is_scalar(b))
        return false;
    return gim_value_is_matrix(a) || gim_value_is_matrix(b);
}

/* A vector is a row on the left, and a column on the right. */
static gim_outcome multiply_matrices(const gim_value *a, const gim_value *b, gim_value *result) {
    bool is_row = !gim_value_is_matrix(a);
    int rows = is_row ? 1 : a->rows;
    int inner = is_row ? a->rows : a->columns;
    if (inner != b->rows)
        return GIM_MISTYPED;
    if (is_row)
        *result = (gim_value){.scalar = GIM_FLOAT, .rows = b->columns, .columns = 1};
    else
        *result = (gim_value){.scalar = GIM_FLOAT, .rows = rows, .columns = b->columns};
    for (int column = 0; column < b->columns; column++) {
        for (int row = 0; row < rows; row++) {
            float sum = 0;
            for (int k = 0; k < inner; k++)
                sum += (float)a->data[k * rows + row] * (float)b->data[column * inner + k];
            result->data[column * rows + row] = sum;
        }
    }
    return gim_outcome_of(result);
}

static bool are_equal(const gim_value *a, const gim_value *b) {
    for (int i = 0; i < gim_value_size(a); i++)
        if (a->data[i] != b->data[i])
            return false;
    return true;
}

/* The result of an operator that gives a bool, if it `accepts` the types of its operands. */
static gim_outcome give_bool(bool accepts, bool truth, gim_value *result) {
    *result = gim_scalar_value(GIM_BOOL, truth);
    return accepts ? GIM_COMPUTED : GIM_MISTYPED;
}

/* For operands of one scalar type, and any operator but a shift. */
static gim_outcome apply_to_same_type(gim_binary_op op, const gim_value *a, const gim_value *b,
                                      gim_value *result) {
    bool are_numbers = a->scalar != GIM_BOOL;
    bool are_scalars = gim_value_is_scalar(a) && gim_value_is_scalar(b);
    bool are_scalar_numbers = are_scalars && are_numbers;
    bool are_scalar_bools = are_scalars && !are_numbers;
    double x = a->data[0];
    double y = b->data[0];
    switch (op) {
    case GIM_OP_LESS: return give_bool(are_scalar_numbers, x < y, result);
    case GIM_OP_GREATER: return give_bool(are_scalar_numbers, x > y, result);
    case GIM_OP_LESS_EQUAL: return give_bool(are_scalar_numbers, x <= y, result);
    case GIM_OP_GREATER_EQUAL: return give_bool(are_scalar_numbers, x >= y, result);
    case GIM_OP_EQUAL: return give_bool(gim_same_dimensions(a, b), are_equal(a, b), result);
    case GIM_OP_NOT_EQUAL: return give_bool(gim_same_dimensions(a, b), !are_equal(a, b), result);
    case GIM_OP_AND: return give_bool(are_scalar_bools, x != 0 && y != 0, result);
    case GIM_OP_XOR: return give_bool(are_scalar_bools, x != y, result);
    case GIM_OP_OR: return give_bool(are_scalar_bools, x != 0 || y != 0, result);
    case GIM_OP_MULTIPLY:
        if (is_matrix_product(a, b))
            return multiply_matrices(a, b, result);
        return are_numbers ? combine(op, a, b, result) : GIM_MISTYPED;
    case GIM_OP_ADD:
    case GIM_OP_SUBTRACT:
    case GIM_OP_DIVIDE: return are_numbers ? combine(op, a, b, result) : GIM_MISTYPED;
    case GIM_OP_REMAINDER:
    case GIM_OP_BIT_AND:
    case GIM_OP_BIT_XOR:
    case GIM_OP_BIT_OR:
        return gim_scalar_is_integer(a->scalar) ? combine(op, a, b, result) : GIM_MISTYPED;
    default: g_assert_not_reached();
    }
}

/* A shift may mix int with uint, and cannot shift a scalar by a vector. */
static gim_outcome shift(gim_binary_op op, const gim_value *value, const gim_value *amount,
                         gim_value *result) {
    if (!gim_scalar_is_integer(value->scalar) || !gim_scalar_is_integer(amount->scalar))
        return GIM_MISTYPED;
    if (amount->rows > value->rows)
        return GIM_MISTYPED;
    return combine(op, value, amount, result);
}

gim_outcome gim_apply_binary(gim_binary_op op, gim_value left, gim_value right, gim_value *result) {
    if (op == GIM_OP_SHIFT_LEFT || op == GIM_OP_SHIFT_RIGHT)
        return shift(op, &left, &right, result);
    if (!gim_promote_pair(&left, &right))
        return GIM_MISTYPED;
    return apply_to_same_type(op, &left, &right, result);
}

const char *gim_swizzle_set(const char *letters) {
    static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
    size_t length = strlen(letters);
    if (length > MAX_SWIZZLE_LENGTH)
        return NULL;
    for (int i = 0; i < GIM_COUNT(SETS); i++)
        if (strspn(letters, SETS[i]) == length)
            return SETS[i];
    return NULL;
}

gim_outcome gim_swizzle(const gim_value *vector, const char *letters, gim_value *result) {
    const char *set = gim_swizzle_set(letters);
    if (!set || gim_value_is_matrix(vector))
        return GIM_MISTYPED;
    *result = (gim_value){.scalar = vector->scalar, .rows = (int)strlen(letters), .columns = 1};
    for (int i = 0; i < result->rows; i++) {
        ptrdiff_t index = strchr(set, letters[i]) - set;
        if (index >= vector->rows)
            return GIM_MISTYPED;
        result->data[i] = vector->data[index];
    }
    return GIM_COMPUTED;
}

gim_outcome gim_subscript(const gim_value *value, double index, gim_value *result) {
    bool is_matrix = gim_value_is_matrix(value);
    int count = is_matrix ? value->columns : value->rows;
    if (gim_value_is_scalar(value) || index < 0 || index >= count)
        return GIM_MISTYPED;
    int rows = is_matrix ? value->rows : 1;
    *result = (gim_value){.scalar = value->scalar, .rows = rows, .columns = 1};
    memcpy(result->data, &value->data[(size_t)index * rows], rows * sizeof(double));
    return GIM_COMPUTED;
}
