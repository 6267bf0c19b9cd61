/* The token pass. It takes GLSL as browsers and desktop drivers accept it, and writes GLSL that
 * glslang accepts. Token N goes on line N + 1, so every diagnostic maps back to one token. */
#pragma once

#include "glsl/outline.h"

/* The user's names get these prefixes, so that none can clash with a name of the host's, or with a
 * keyword or built-in of a later GLSL. The host's GLSL writes GIM_USER_PREFIX to refer to one of
 * the user's variables or functions. */
#define GIM_USER_PREFIX "gimu_"
#define GIM_STRUCT_PREFIX "gimt_"
/* Where locals and parameters are numbered, this and the index of the declaration take the place of
 * GIM_USER_PREFIX. */
#define GIM_LOCAL_PREFIX "gimv"
/* Each variable that must start at zero is copied, just after its declaration, to a variable with
 * this prefix. A later pass finds the copy in the SPIR-V, and stores the zero there. */
#define GIM_ZERO_MARKER "gim_zero_marker"
/* A uniform's default is assigned to a global that has this prefix before the uniform's name. */
#define GIM_DEFAULT_PREFIX "gim_default_"

/* The array of uvec4 from which the adjustable variant reads its constants, and how many of them
 * it holds. That leaves a quarter of the 4,096 components that drivers commonly allow. */
#define GIM_NUMBERS_UNIFORM "gim_numbers"
enum { GIM_MAX_NUMBERS = 3072 };

/* The library's function by which a shader reports its depth. */
#define GIM_DEPTH_REPORT "gim_report_depth"

/* The assertion functions, as a set for gim_one_of. */
#define GIM_ASSERTIONS "expect expect_eq expect_near"

typedef struct {
    bool desktop;        /* the source has a desktop #version */
    bool vertex;         /* this is the vertex stage */
    bool has_varyings;   /* the pass has a vertex stage */
    bool prints;         /* gim_print records; otherwise it only evaluates its argument */
    bool splits_prints;  /* it does so as compile/instrument/prints.h says */
    bool asserts;        /* the host supplies the GIM_ASSERTIONS */
    bool evaluates;      /* the host prints an expression, and the user's prints record nothing */
    bool keeps_depth;    /* GIM_DEPTH_REPORT is the host's gim_keep_depth */
    bool numbers_locals; /* they get GIM_LOCAL_PREFIX, and constant ones a variable copy */
    GArray *numbers;     /* uint32_t: receives the adjustable variant's constants; otherwise NULL */
} gim_dialect;

/* Returns the text, with its #version line. Appends the gim_declaration of each uniform to
 * `uniforms`. */
GString *gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect,
                           GPtrArray *uniforms);

/* What that text has for each token. Release it with g_strfreev. */
char **gim_dialect_lines(const char *text);

/* The name that a declared variable has in that text. Release it with g_free. */
static inline char *gim_prefixed(const gim_token *name) {
    return g_strconcat(gim_token_is_host(name) ? "" : GIM_USER_PREFIX, name->text, NULL);
}

/* The reverse. The result points into `name`. */
static inline const char *gim_unprefixed(const char *name) {
    return g_str_has_prefix(name, GIM_USER_PREFIX) ? name + strlen(GIM_USER_PREFIX) : name;
}
