/* The token pass: turns the browser's dialect, and what desktop drivers let pass, into GLSL that
 * glslang accepts. Token N lands on line N + 1, so every diagnostic maps back exactly. */
#pragma once

#include "compile/declarations.h"

/* Declared names get this prefix, so that none can be a keyword or built-in of a later GLSL. */
#define GIM_USER_PREFIX "gimu_"
/* A store to a variable named so marks where the variable that it copies must become zero. */
#define GIM_ZERO_MARKER "gim_zero_marker"
/* A global named so, plus a uniform's name, is assigned that uniform's default. */
#define GIM_DEFAULT_PREFIX "gim_default_"

#define GIM_ASSERTIONS "expect expect_eq expect_near"

typedef struct {
    bool desktop;
    bool vertex;                  /* this is the vertex stage */
    bool has_varyings;            /* the pass has a vertex stage */
    bool prints;                  /* gim_print records; otherwise it only evaluates its argument */
    bool asserts;                 /* expect and its kin are the host's */
    int unfold_first, unfold_end; /* more tokens whose literals the compiler must not fold */
} gim_dialect;

/* Appends the text to `out`, and the token of each uniform's name to `uniforms`, as int. */
void gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect, GString *out,
                       GArray *uniforms);

static inline const char *gim_unprefixed(const char *name) {
    return name + (g_str_has_prefix(name, GIM_USER_PREFIX) ? strlen(GIM_USER_PREFIX) : 0);
}
