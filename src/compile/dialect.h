/* The token pass: turns the browser's dialect, and what desktop drivers let pass, into GLSL that
 * glslang accepts. Token N lands on line N + 1, so every diagnostic maps back exactly. */
#pragma once

#include "glsl/outline.h"

/* The user's names get these prefixes, so that none can meet a name of the host's, or a keyword or
 * built-in of a later GLSL. The host's GLSL writes the first to name something of the user's. */
#define GIM_USER_PREFIX "gimu_"
#define GIM_STRUCT_PREFIX "gimt_"
/* A store to a variable named so marks where the variable that it copies must become zero. */
#define GIM_ZERO_MARKER "gim_zero_marker"
/* A global named so, plus a uniform's prefixed name, is assigned that uniform's default. */
#define GIM_DEFAULT_PREFIX "gim_default_"

#define GIM_ASSERTIONS "expect expect_eq expect_near"

typedef struct {
    bool desktop;      /* the source has a desktop #version */
    bool vertex;       /* this is the vertex stage */
    bool has_varyings; /* the pass has a vertex stage */
    bool prints;       /* gim_print records; otherwise it only evaluates its argument */
    bool asserts;      /* expect and its kin are the host's */
    bool evaluates;    /* the host's own gim_print, of an expression, is the only one to record */
} gim_dialect;

/* Returns the text, with its #version line. Appends each uniform's gim_declaration to `uniforms`.
 */
GString *gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect,
                           GPtrArray *uniforms);

/* The name that a declared variable has in that text. Release it with g_free. */
static inline char *gim_prefixed(const gim_token *name) {
    return g_strconcat(gim_token_is_host(name) ? "" : GIM_USER_PREFIX, name->text, NULL);
}

static inline const char *gim_unprefixed(const char *name) {
    return name + (g_str_has_prefix(name, GIM_USER_PREFIX) ? strlen(GIM_USER_PREFIX) : 0);
}
