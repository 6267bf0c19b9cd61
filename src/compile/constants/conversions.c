/* Literals, conversions between scalar types, and constructors. */
#include "compile/constants/arithmetic.h"

bool gim_parse_literal(const char *text, gim_value *result) {
    char *suffix;
    bool is_hexadecimal = strpbrk(text, "xX");
    if (!is_hexadecimal && strpbrk(text, ".eE")) {
        float number = (float)g_ascii_strtod(text, &suffix);
        *result = gim_scalar_value(GIM_FLOAT, number);
        return !*suffix || g_ascii_strcasecmp(suffix, "f") == 0;
    }
    guint64 bits = g_ascii_strtoull(text, &suffix, 0);
    bool is_unsigned = *suffix != '\0';
    if (bits > UINT32_MAX || (is_unsigned && g_ascii_strcasecmp(suffix, "u") != 0))
        return false;
    gim_scalar scalar = is_unsigned ? GIM_UINT : GIM_INT;
    *result = gim_scalar_value(scalar, gim_scalar_from_bits(scalar, (uint32_t)bits));
    return true;
}

/* A float that is too large for an integer type is clamped. A negative float becomes a uint by way
 * of int, and so wraps around. */
static double convert(double number, gim_scalar from, gim_scalar to) {
    if (to == GIM_BOOL)
        return number != 0;
    if (to == GIM_FLOAT)
        return (float)number;
    double max = to == GIM_INT ? INT32_MAX : UINT32_MAX;
    if (from == GIM_FLOAT)
        number = CLAMP(number, INT32_MIN, max);
    return gim_scalar_from_bits(to, (uint32_t)(int64_t)number);
}

bool gim_promote(gim_value *value, gim_scalar scalar) {
    if (gim_scalar_is_integer(value->scalar) && (scalar == GIM_FLOAT || scalar == GIM_UINT)) {
        for (int i = 0; i < gim_value_size(value); i++)
            value->data[i] = convert(value->data[i], value->scalar, scalar);
        value->scalar = scalar;
    }
    return value->scalar == scalar;
}

bool gim_promote_pair(gim_value *a, gim_value *b) {
    if (gim_promote(a, b->scalar))
        return true;
    return gim_promote(b, a->scalar);
}

/* Sets the diagonal of a matrix that is all zero. */
static void fill_diagonal(gim_value *matrix, double number) {
    for (int i = 0; i < MIN(matrix->rows, matrix->columns); i++)
        matrix->data[i * matrix->rows + i] = number;
}

/* Copies the rows and columns that both matrices have. */
static void copy_overlap(const gim_value *from, gim_value *to) {
    for (int column = 0; column < MIN(from->columns, to->columns); column++)
        for (int row = 0; row < MIN(from->rows, to->rows); row++)
            to->data[column * to->rows + row] = from->data[column * from->rows + row];
}

/* Takes the components of the arguments in order. Only the last may have more than are needed. */
static gim_outcome concatenate(const gim_value *arguments, int count, gim_value *result) {
    int size = gim_value_size(result);
    int filled = 0;
    for (const gim_value *argument = arguments; argument < arguments + count; argument++) {
        if (filled == size)
            return GIM_MISTYPED;
        for (int i = 0; i < gim_value_size(argument) && filled < size; i++) {
            result->data[filled] = convert(argument->data[i], argument->scalar, result->scalar);
            filled++;
        }
    }
    return filled == size ? GIM_COMPUTED : GIM_MISTYPED;
}

gim_outcome gim_construct(gim_type type, const gim_value *arguments, int count, gim_value *result) {
    *result = (gim_value){.scalar = type.scalar, .rows = type.rows, .columns = type.columns};
    if (count == 1 && gim_value_is_scalar(&arguments[0])) {
        double number = convert(arguments[0].data[0], arguments[0].scalar, type.scalar);
        if (gim_value_is_matrix(result)) {
            fill_diagonal(result, number);
        } else {
            for (int i = 0; i < type.rows; i++)
                result->data[i] = number;
        }
        return GIM_COMPUTED;
    }
    if (count == 1 && gim_value_is_matrix(&arguments[0]) && gim_value_is_matrix(result)) {
        fill_diagonal(result, 1);
        copy_overlap(&arguments[0], result);
        return GIM_COMPUTED;
    }
    return concatenate(arguments, count, result);
}
