/* Constants of any type, arrays and structs included. */
#pragma once

#include "compile/constants/arithmetic.h"
#include "compile/rewrite.h"

typedef enum {
    GIM_CONSTANT_BASIC,
    GIM_CONSTANT_ARRAY,
    GIM_CONSTANT_STRUCT,
    GIM_CONSTANT_LIST, /* a constructor's arguments, or values in braces, which have no type yet */
} gim_constant_kind;

typedef struct gim_constant gim_constant;
struct gim_constant {
    gim_constant_kind kind;
    gim_value value;                  /* of a scalar, vector or matrix */
    const gim_declaration *structure; /* of a struct */
    int count;
    const gim_constant *parts[];
};

/* Owns the constants that the functions below return. They return NULL for operands of the wrong
 * types, and leave the error to the compiler. */
typedef struct {
    const gim_rewrite *rewrite;
    GPtrArray *all; /* frees its elements with g_free */
} gim_constants;

const gim_constant *gim_constant_basic(gim_constants *pool, const gim_value *value);
/* The caller fills in the parts. */
gim_constant *gim_constant_list(gim_constants *pool, int count);

/* The constant as the type that the token `type` names, in that many array dimensions. */
const gim_constant *gim_constant_convert(gim_constants *pool, const gim_constant *constant,
                                         int type, int dimensions);
/* The constant as the type of a variable or member. */
const gim_constant *gim_constant_assign(gim_constants *pool, const gim_constant *constant,
                                        const gim_declaration *to);

const gim_constant *gim_constant_element(gim_constants *pool, const gim_constant *constant,
                                         const gim_constant *index);
/* A struct's member, or a swizzle. */
const gim_constant *gim_constant_member(gim_constants *pool, const gim_constant *constant,
                                        const char *name);
/* Whether two arrays or structs are equal, as a bool. */
const gim_constant *gim_constant_compare(gim_constants *pool, const gim_constant *a,
                                         const gim_constant *b);

/* GLSL for the value. Unless `salt` is 0, it depends on a uniform that is zero, so that no compiler
 * can fold it; nor can one cancel two that have different salts. Release it with g_free. */
char *gim_constant_text(const gim_value *value, int salt);
