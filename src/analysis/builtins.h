/* GLSL's own functions and variables. */
#pragma once

#include <stdbool.h>

/* In signatures, genType, genIType, genUType and genBType stand for a scalar or any vector of
 * floats, ints, uints and bools, with one size throughout a signature. vec, ivec, uvec and bvec
 * stand for any vector, and mat for any square matrix. Only gim_print takes anyType. */
typedef struct {
    const char *name;
    /* One a line, as in "genType step(float edge, genType x)". For a variable, its declaration. */
    const char *signatures;
    const char *summary; /* one sentence */
    bool is_variable;
} gim_builtin;

/* Ends with a NULL name. */
extern const gim_builtin GIM_BUILTINS[];

/* NULL if there is none. */
const gim_builtin *gim_builtin_find(const char *name);

/* Whether it is one of the rarer built-ins, which the table leaves out. */
bool gim_is_other_builtin(const char *name);

/* GLSL's keywords, and the names of its types. Each ends with NULL. */
extern const char *const GIM_KEYWORDS[];
extern const char *const GIM_TYPE_NAMES[];
