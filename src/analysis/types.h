/* GLSL's types, and what converts to what. */
#pragma once

#include "analysis/analysis.h"

static inline gim_glsl_type gim_numeric_type(gim_scalar scalar, int rows, int columns) {
    return (gim_glsl_type){
        .kind = GIM_TYPE_NUMERIC, .scalar = scalar, .rows = rows, .columns = columns};
}

static inline bool gim_type_is_known(gim_glsl_type type) {
    return type.kind != GIM_TYPE_UNKNOWN;
}

/* A scalar, vector or matrix, and not an array of them. */
static inline bool gim_type_is_numeric(gim_glsl_type type) {
    return type.kind == GIM_TYPE_NUMERIC && !type.dimensions;
}

static inline bool gim_type_is_scalar(gim_glsl_type type) {
    return gim_type_is_numeric(type) && type.rows == 1;
}

static inline bool gim_type_is_matrix(gim_glsl_type type) {
    return gim_type_is_numeric(type) && type.columns > 1;
}

/* Whether it is the name of one of GLSL's own types. Those that the analysis does not follow, such
 * as doubles, give the unknown type. */
bool gim_builtin_type(const char *name, gim_glsl_type *type);

bool gim_types_equal(gim_glsl_type a, gim_glsl_type b);
/* Whether a value converts by itself, as an int does to a float. True if either is unknown. */
bool gim_type_converts(gim_glsl_type from, gim_glsl_type to);

/* operators.c: the result of a binary operator other than assignment. Returns false if there is
 * none. */
bool gim_binary_result(const char *symbol, gim_glsl_type left, gim_glsl_type right,
                       gim_glsl_type *result);
bool gim_unary_applies(const char *symbol, gim_glsl_type operand);
