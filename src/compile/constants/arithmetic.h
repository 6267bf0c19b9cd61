/* GLSL's operators, constructors and built-in functions on scalars, vectors and matrices. Every
 * step is rounded to a 32-bit float, as in a browser's compiler and on a GPU. */
#pragma once

#include "base/value.h"

typedef enum {
    GIM_COMPUTED,
    GIM_MISTYPED,  /* GLSL has no such operation on these types */
    GIM_UNDEFINED, /* GLSL leaves the result undefined, or it is NaN */
} gim_outcome;

typedef enum {
    GIM_OP_MULTIPLY,
    GIM_OP_DIVIDE,
    GIM_OP_REMAINDER,
    GIM_OP_ADD,
    GIM_OP_SUBTRACT,
    GIM_OP_SHIFT_LEFT,
    GIM_OP_SHIFT_RIGHT,
    GIM_OP_LESS,
    GIM_OP_GREATER,
    GIM_OP_AT_MOST,
    GIM_OP_AT_LEAST,
    GIM_OP_EQUAL,
    GIM_OP_UNEQUAL,
    GIM_OP_BIT_AND,
    GIM_OP_BIT_XOR,
    GIM_OP_BIT_OR,
    GIM_OP_AND,
    GIM_OP_XOR,
    GIM_OP_OR,
} gim_operator;

static inline int gim_value_size(const gim_value *value) {
    return value->rows * value->columns;
}

/* A scalar stands for each component of a vector. */
static inline double gim_value_component(const gim_value *value, int index) {
    return value->data[gim_value_size(value) == 1 ? 0 : index];
}

static inline gim_value gim_scalar_value(gim_scalar scalar, double number) {
    return (gim_value){.scalar = scalar, .rows = 1, .columns = 1, .data = {number}};
}

/* operators.c. In each of these, `result` must not be one of the operands. */

/* False for anything but a valid 32-bit literal. */
bool gim_parse_literal(const char *text, gim_value *result);
/* Makes one of GLSL's implicit conversions, if one leads to `scalar`. Says whether it is that. */
bool gim_promote(gim_value *value, gim_scalar scalar);
/* `symbol` is '+', '-', '!' or '~'. */
gim_outcome gim_apply_unary(char symbol, const gim_value *operand, gim_value *result);
gim_outcome gim_apply_binary(gim_operator op, gim_value left, gim_value right, gim_value *result);
gim_outcome gim_construct(gim_type type, const gim_value *arguments, int count, gim_value *result);
gim_outcome gim_swizzle(const gim_value *vector, const char *letters, gim_value *result);
/* A vector's component or a matrix's column. */
gim_outcome gim_index(const gim_value *value, double index, gim_value *result);
/* GIM_UNDEFINED if a component is NaN. */
gim_outcome gim_outcome_of(const gim_value *result);

/* functions.c */

/* Whether GLSL ES 3.00 has such a built-in, and makes a constant of it on constant arguments. */
bool gim_is_constant_function(const char *name, int count);
/* The function must be one of those. */
gim_outcome gim_call_function(const char *name, const gim_value *arguments, int count,
                              gim_value *result);
