/* Literals, operators and constructors. */
#include "compile/constants/arithmetic.h"

static bool is_integer(gim_scalar scalar) {
    return scalar == GIM_INT || scalar == GIM_UINT;
}

/* Integers wrap around. */
static double from_integer(gim_scalar scalar, int64_t number) {
    return gim_scalar_from_bits(scalar, (uint32_t)number);
}

bool gim_parse_literal(const char *text, gim_value *result) {
    char *suffix;
    if (!strpbrk(text, "xX") && strpbrk(text, ".eE")) {
        *result = gim_scalar_value(GIM_FLOAT, (float)g_ascii_strtod(text, &suffix));
        return !*suffix || gim_one_of(suffix, "f F");
    }
    guint64 bits = g_ascii_strtoull(text, &suffix, 0);
    gim_scalar scalar = *suffix ? GIM_UINT : GIM_INT;
    *result = gim_scalar_value(scalar, gim_scalar_from_bits(scalar, (uint32_t)bits));
    return bits <= UINT32_MAX && (!*suffix || gim_one_of(suffix, "u U"));
}

/* A float outside an integer's range takes the nearest end, but a negative one becomes a uint by
 * way of int. */
static double convert(double number, gim_scalar from, gim_scalar to) {
    if (to == GIM_BOOL)
        return number != 0;
    if (to == GIM_FLOAT)
        return (float)number;
    double highest = to == GIM_INT ? INT32_MAX : UINT32_MAX;
    if (from == GIM_FLOAT)
        number = CLAMP(number, INT32_MIN, highest);
    return from_integer(to, (int64_t)number);
}

bool gim_promote(gim_value *value, gim_scalar scalar) {
    if (is_integer(value->scalar) && (scalar == GIM_FLOAT || scalar == GIM_UINT)) {
        for (int i = 0; i < gim_value_size(value); i++)
            value->data[i] = convert(value->data[i], value->scalar, scalar);
        value->scalar = scalar;
    }
    return value->scalar == scalar;
}

gim_outcome gim_outcome_of(const gim_value *result) {
    for (int i = 0; i < gim_value_size(result); i++)
        if (isnan(result->data[i]))
            return GIM_UNDEFINED;
    return GIM_COMPUTED;
}

gim_outcome gim_apply_unary(char symbol, const gim_value *operand, gim_value *result) {
    gim_scalar scalar = operand->scalar;
    bool suits = symbol == '!'   ? scalar == GIM_BOOL && operand->rows == 1
                 : symbol == '~' ? is_integer(scalar)
                                 : scalar != GIM_BOOL;
    if (!suits)
        return GIM_MISTYPED;
    *result = *operand;
    for (int i = 0; i < gim_value_size(operand); i++) {
        double x = operand->data[i];
        if (symbol == '!')
            result->data[i] = x == 0;
        else if (symbol == '~')
            result->data[i] = from_integer(scalar, ~(int64_t)x);
        else if (symbol == '-')
            result->data[i] = scalar == GIM_FLOAT ? -x : from_integer(scalar, -(int64_t)x);
    }
    return GIM_COMPUTED;
}

static double combine_floats(gim_operator op, float a, float b) {
    switch (op) {
    case GIM_OP_ADD: return a + b;
    case GIM_OP_SUBTRACT: return a - b;
    case GIM_OP_MULTIPLY: return a * b;
    default: return a / b;
    }
}

/* NaN where GLSL leaves the result undefined. */
static double combine_integers(gim_operator op, gim_scalar scalar, int64_t a, int64_t b) {
    bool can_shift = b >= 0 && b < 32;
    switch (op) {
    case GIM_OP_ADD: return from_integer(scalar, a + b);
    case GIM_OP_SUBTRACT: return from_integer(scalar, a - b);
    case GIM_OP_MULTIPLY: return gim_scalar_from_bits(scalar, (uint32_t)a * (uint32_t)b);
    case GIM_OP_DIVIDE: return b ? from_integer(scalar, a / b) : NAN;
    case GIM_OP_REMAINDER: return a >= 0 && b > 0 ? from_integer(scalar, a % b) : NAN;
    case GIM_OP_SHIFT_LEFT: return can_shift ? gim_scalar_from_bits(scalar, (uint32_t)a << b) : NAN;
    case GIM_OP_SHIFT_RIGHT: return can_shift ? from_integer(scalar, a >> b) : NAN;
    case GIM_OP_BIT_AND: return from_integer(scalar, a & b);
    case GIM_OP_BIT_XOR: return from_integer(scalar, a ^ b);
    default: return from_integer(scalar, a | b);
    }
}

static bool same_shape(const gim_value *a, const gim_value *b) {
    return a->rows == b->rows && a->columns == b->columns;
}

static gim_outcome combine(gim_operator op, const gim_value *a, const gim_value *b,
                           gim_value *result) {
    if (gim_value_size(a) > 1 && gim_value_size(b) > 1 && !same_shape(a, b))
        return GIM_MISTYPED;
    *result = gim_value_size(a) > 1 ? *a : *b;
    result->scalar = a->scalar;
    for (int i = 0; i < gim_value_size(result); i++) {
        double x = gim_value_component(a, i), y = gim_value_component(b, i);
        result->data[i] = a->scalar == GIM_FLOAT
                              ? combine_floats(op, (float)x, (float)y)
                              : combine_integers(op, a->scalar, (int64_t)x, (int64_t)y);
    }
    return gim_outcome_of(result);
}

/* A vector on the left is a row. */
static gim_outcome multiply_matrices(const gim_value *a, const gim_value *b, gim_value *result) {
    bool is_row = a->columns == 1;
    int rows = is_row ? 1 : a->rows, inner = is_row ? a->rows : a->columns;
    if (inner != b->rows)
        return GIM_MISTYPED;
    *result = (gim_value){.scalar = GIM_FLOAT,
                          .rows = is_row ? b->columns : rows,
                          .columns = is_row ? 1 : b->columns};
    for (int column = 0; column < b->columns; column++)
        for (int row = 0; row < rows; row++) {
            float sum = 0;
            for (int k = 0; k < inner; k++)
                sum += (float)a->data[k * rows + row] * (float)b->data[column * inner + k];
            result->data[column * rows + row] = sum;
        }
    return gim_outcome_of(result);
}

static gim_outcome decide(bool is_typed, bool holds, gim_value *result) {
    *result = gim_scalar_value(GIM_BOOL, holds);
    return is_typed ? GIM_COMPUTED : GIM_MISTYPED;
}

static bool are_equal(const gim_value *a, const gim_value *b) {
    for (int i = 0; i < gim_value_size(a); i++)
        if (a->data[i] != b->data[i])
            return false;
    return true;
}

gim_outcome gim_apply_binary(gim_operator op, gim_value a, gim_value b, gim_value *result) {
    bool are_integers = is_integer(a.scalar) && is_integer(b.scalar);
    if (op == GIM_OP_SHIFT_LEFT || op == GIM_OP_SHIFT_RIGHT)
        return are_integers && a.rows >= b.rows ? combine(op, &a, &b, result) : GIM_MISTYPED;
    if (!gim_promote(&a, b.scalar) && !gim_promote(&b, a.scalar))
        return GIM_MISTYPED;
    bool are_scalars = a.rows == 1 && b.rows == 1, are_numbers = a.scalar != GIM_BOOL;
    bool are_ordered = are_scalars && are_numbers, are_truths = are_scalars && !are_numbers;
    double x = a.data[0], y = b.data[0];
    switch (op) {
    case GIM_OP_LESS: return decide(are_ordered, x < y, result);
    case GIM_OP_GREATER: return decide(are_ordered, x > y, result);
    case GIM_OP_AT_MOST: return decide(are_ordered, x <= y, result);
    case GIM_OP_AT_LEAST: return decide(are_ordered, x >= y, result);
    case GIM_OP_EQUAL: return decide(same_shape(&a, &b), are_equal(&a, &b), result);
    case GIM_OP_UNEQUAL: return decide(same_shape(&a, &b), !are_equal(&a, &b), result);
    case GIM_OP_AND: return decide(are_truths, x != 0 && y != 0, result);
    case GIM_OP_XOR: return decide(are_truths, x != y, result);
    case GIM_OP_OR: return decide(are_truths, x != 0 || y != 0, result);
    case GIM_OP_MULTIPLY:
        if (a.rows > 1 && b.rows > 1 && (a.columns > 1 || b.columns > 1))
            return multiply_matrices(&a, &b, result);
        return are_numbers ? combine(op, &a, &b, result) : GIM_MISTYPED;
    case GIM_OP_ADD:
    case GIM_OP_SUBTRACT:
    case GIM_OP_DIVIDE: return are_numbers ? combine(op, &a, &b, result) : GIM_MISTYPED;
    default: return are_integers ? combine(op, &a, &b, result) : GIM_MISTYPED;
    }
}

/* A scalar goes on the diagonal, and a matrix in the corner of the identity. */
static void construct_matrix(const gim_value *from, gim_value *result) {
    bool is_scalar = from->rows == 1;
    double diagonal = is_scalar ? convert(from->data[0], from->scalar, GIM_FLOAT) : 1;
    for (int column = 0; column < result->columns; column++)
        for (int row = 0; row < result->rows; row++) {
            double *entry = &result->data[column * result->rows + row];
            if (!is_scalar && column < from->columns && row < from->rows)
                *entry = from->data[column * from->rows + row];
            else if (row == column)
                *entry = diagonal;
        }
}

gim_outcome gim_construct(gim_type type, const gim_value *arguments, int count, gim_value *result) {
    *result = (gim_value){.scalar = type.scalar, .rows = type.rows, .columns = type.columns};
    bool is_lone_scalar = count == 1 && arguments->rows == 1;
    if (type.columns > 1 && (is_lone_scalar || (count == 1 && arguments->columns > 1))) {
        construct_matrix(arguments, result);
        return GIM_COMPUTED;
    }
    int size = gim_value_size(result), filled = 0;
    for (const gim_value *each = arguments; each < arguments + count; each++) {
        if (filled == size)
            return GIM_MISTYPED;
        int given = is_lone_scalar ? size : gim_value_size(each);
        for (int i = 0; i < given && filled < size; i++)
            result->data[filled++] =
                convert(gim_value_component(each, i), each->scalar, type.scalar);
    }
    return filled == size ? GIM_COMPUTED : GIM_MISTYPED;
}

gim_outcome gim_swizzle(const gim_value *vector, const char *letters, gim_value *result) {
    static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
    size_t length = strlen(letters);
    for (int set = 0; set < GIM_COUNT(SETS); set++) {
        if (strspn(letters, SETS[set]) != length || length > 4 || vector->columns > 1)
            continue;
        *result = (gim_value){.scalar = vector->scalar, .rows = (int)length, .columns = 1};
        for (int i = 0; i < result->rows; i++) {
            ptrdiff_t index = strchr(SETS[set], letters[i]) - SETS[set];
            if (index >= vector->rows)
                return GIM_MISTYPED;
            result->data[i] = vector->data[index];
        }
        return GIM_COMPUTED;
    }
    return GIM_MISTYPED;
}

gim_outcome gim_index(const gim_value *value, double index, gim_value *result) {
    bool is_matrix = value->columns > 1;
    if (value->rows == 1 || index < 0 || index >= (is_matrix ? value->columns : value->rows))
        return GIM_MISTYPED;
    int rows = is_matrix ? value->rows : 1;
    *result = (gim_value){.scalar = value->scalar, .rows = rows, .columns = 1};
    memcpy(result->data, &value->data[(size_t)index * rows], rows * sizeof(double));
    return GIM_COMPUTED;
}
