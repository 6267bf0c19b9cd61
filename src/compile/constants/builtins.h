/* The tables of built-in functions that functions.c searches. A function gives NaN wherever GLSL
 * leaves its result undefined. */
#pragma once

#include "compile/constants/arithmetic.h"

enum { GIM_MAX_BUILTIN_ARITY = 3 };

/* The scalar type that all of a function's arguments are converted to. */
typedef enum {
    GIM_TAKES_FLOATS,
    GIM_TAKES_INTS,
    GIM_TAKES_UINTS,
    GIM_TAKES_BOOLS,
    GIM_TAKES_NUMBERS, /* any but bool */
    GIM_TAKES_ANY,
} gim_builtin_takes;

/* The scalar type of a component-wise function's result. */
typedef enum {
    GIM_GIVES_SAME, /* as its arguments */
    GIM_GIVES_FLOATS,
    GIM_GIVES_INTS,
    GIM_GIVES_UINTS,
    GIM_GIVES_BOOLS,
} gim_builtin_gives;

/* Exactly one of the function pointers is set. */
typedef struct {
    const char *name;
    int arity;
    gim_builtin_takes takes;
    gim_builtin_gives gives;
    bool takes_matrices; /* instead of scalars and vectors */

    /* These compute one component, in single precision. */
    float (*rounded1)(float);
    float (*rounded2)(float, float);
    float (*rounded3)(float, float, float);
    /* These compute one component without rounding, and so serve integers too. */
    double (*exact1)(double);
    double (*exact2)(double, double);
    double (*exact3)(double, double, double);
    /* This computes the whole result, which starts as a copy of the first argument. It returns
     * false if the arguments have the wrong dimensions. */
    bool (*whole)(const gim_value *arguments, gim_value *result);
} gim_builtin;

/* Each ends with a NULL name, and is defined in the file of that name. */
extern const gim_builtin gim_componentwise_builtins[];
extern const gim_builtin gim_geometric_builtins[];
extern const gim_builtin gim_packing_builtins[];
