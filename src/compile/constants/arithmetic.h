/* GLSL's operators, constructors and built-in functions on scalars, vectors and matrices. Every
 * step is rounded to a 32-bit float, as in a browser's compiler and on a GPU.
 *
 * A `result` must not be one of the operands, and is meaningful only for GIM_COMPUTED. */
#pragma once

#include "base/value.h"
#include "glsl/operators.h"

typedef enum {
    GIM_COMPUTED,
    GIM_MISTYPED,  /* GLSL has no such operation on these types */
    GIM_UNDEFINED, /* GLSL leaves the result undefined, or it is NaN */
} gim_outcome;

/* The number of components. */
static inline int gim_value_size(const gim_value *value) {
    return value->rows * value->columns;
}

static inline bool gim_value_is_scalar(const gim_value *value) {
    return gim_value_size(value) == 1;
}

static inline bool gim_value_is_matrix(const gim_value *value) {
    return value->columns > 1;
}

/* Whether they have the same numbers of rows and columns. */
static inline bool gim_same_dimensions(const gim_value *a, const gim_value *b) {
    return a->rows == b->rows && a->columns == b->columns;
}

/* A scalar gives its value for every index, as when it meets a vector in GLSL. */
static inline double gim_value_component(const gim_value *value, int index) {
    return value->data[gim_value_is_scalar(value) ? 0 : index];
}

static inline gim_value gim_scalar_value(gim_scalar scalar, double number) {
    return (gim_value){.scalar = scalar, .rows = 1, .columns = 1, .data = {number}};
}

static inline bool gim_scalar_is_integer(gim_scalar scalar) {
    return scalar == GIM_INT || scalar == GIM_UINT;
}

/* conversions.c */

/* False for anything but a valid 32-bit literal. */
bool gim_parse_literal(const char *text, gim_value *result);
/* Converts the value to `scalar` if GLSL would do so implicitly. Returns whether it now has that
 * scalar type. */
bool gim_promote(gim_value *value, gim_scalar scalar);
/* Converts one of the values implicitly to the other's scalar type. False if neither can be. */
bool gim_promote_pair(gim_value *a, gim_value *b);
/* Calls the constructor of a type that is not an array. */
gim_outcome gim_construct(gim_type type, const gim_value *arguments, int count, gim_value *result);

/* operators.c */

gim_outcome gim_apply_unary(gim_unary_op op, const gim_value *operand, gim_value *result);
gim_outcome gim_apply_binary(gim_binary_op op, gim_value left, gim_value right, gim_value *result);
/* The set that the letters of a swizzle come from, such as "xyzw"; NULL if they are no swizzle. */
const char *gim_swizzle_set(const char *letters);
gim_outcome gim_swizzle(const gim_value *vector, const char *letters, gim_value *result);
/* Gives a vector's component or a matrix's column. */
gim_outcome gim_subscript(const gim_value *value, double index, gim_value *result);
/* GIM_UNDEFINED if a component is NaN, and otherwise GIM_COMPUTED. */
gim_outcome gim_outcome_of(const gim_value *result);

/* functions.c */

/* Whether GLSL ES 3.00 has a built-in of this name and number of arguments, whose result is a
 * constant when its arguments are. */
bool gim_is_constant_function(const char *name, int count);
/* Calls a function for which gim_is_constant_function is true. */
gim_outcome gim_call_function(const char *name, const gim_value *arguments, int count,
                              gim_value *result);
