/* Constants of any type, including arrays and structs. */
#pragma once

#include "compile/constants/arithmetic.h"
#include "compile/rewrite.h"

typedef enum {
    GIM_CONSTANT_BASIC, /* a scalar, vector or matrix */
    GIM_CONSTANT_ARRAY,
    GIM_CONSTANT_STRUCT,
    GIM_CONSTANT_LIST, /* a constructor's arguments, or values in braces, which have no type yet */
} gim_constant_kind;

typedef struct gim_constant gim_constant;
struct gim_constant {
    gim_constant_kind kind;
    gim_value value;                  /* of a basic constant; otherwise zero */
    const gim_declaration *structure; /* the type of a struct; otherwise NULL */
    int count;
    const gim_constant *parts[]; /* elements, members or items */
};

/* Owns the constants that the functions below return. Those return NULL for operands of the wrong
 * types, and leave the error for the compiler to report. */
typedef struct {
    const gim_rewrite *rewrite;
    GPtrArray *all; /* frees its elements with g_free */
} gim_constants;

const gim_constant *gim_constant_basic(gim_constants *pool, const gim_value *value);
/* The caller fills in the parts. */
gim_constant *gim_constant_list(gim_constants *pool, int count);

/* Converts the constant to the type that starts at the token `type`, or to an array of that type
 * with this many dimensions. */
const gim_constant *gim_constant_convert(gim_constants *pool, const gim_constant *constant,
                                         int type, int dimensions);
/* Converts the constant to the type of a variable or member. */
const gim_constant *gim_constant_assign(gim_constants *pool, const gim_constant *constant,
                                        const gim_declaration *target);

/* An array's element, a vector's component or a matrix's column. */
const gim_constant *gim_constant_element(gim_constants *pool, const gim_constant *constant,
                                         const gim_constant *index);
/* A struct's member, or a swizzle. */
const gim_constant *gim_constant_member(gim_constants *pool, const gim_constant *constant,
                                        const char *name);

/* Sets `*are_equal`. Returns false if GLSL cannot compare constants of these types. */
bool gim_constant_compare(const gim_constant *a, const gim_constant *b, bool *are_equal);

/* Returns a GLSL expression for the value, to be released with g_free.
 *
 * With a `salt` other than 0 the expression is opaque: it is combined with a uniform that is always
 * zero, so that no compiler can fold it. Give each one its own salt, or else a compiler can tell
 * that two of them are equal, and simplify x - x or x / x. */
char *gim_constant_text(const gim_value *value, int salt);
/* Whether it has a finite float of 2^127 or more. glslang 15 reads such a literal as infinity. */
bool gim_value_is_huge(const gim_value *value);
