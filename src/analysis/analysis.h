/* What one shader stage declares, what each name in it means, and what is wrong with it.
 *
 * It reads any tokens at all, so it serves half-typed code. glslang alone decides whether a shader
 * is valid; this explains one that is not, and reports only what it is sure of. A position is the
 * index of a token. */
#pragma once

#include "base/diagnostics.h"
#include "glsl/outline.h"
#include "project/project.h"

typedef struct gim_symbol gim_symbol;

typedef enum {
    GIM_TYPE_UNKNOWN, /* after an error, or beyond the analysis. It suits every use. */
    GIM_TYPE_VOID,
    GIM_TYPE_NUMERIC, /* a scalar, vector or matrix */
    GIM_TYPE_SAMPLER,
    GIM_TYPE_STRUCT,
} gim_type_kind;

/* Zero is unknown. */
typedef struct {
    gim_type_kind kind;
    gim_scalar scalar;           /* of a numeric type */
    int rows, columns;           /* likewise */
    const char *sampler;         /* the type's name */
    const gim_symbol *structure; /* its children are the members */
    int dimensions;              /* 0 unless it is an array */
} gim_glsl_type;

/* As GLSL spells it, with "[]" for each dimension. Release it with g_free. */
char *gim_glsl_type_name(gim_glsl_type type);

struct gim_symbol {
    gim_declared kind;
    const char *name;
    gim_glsl_type type; /* for a function, that of its result */
    unsigned qualifiers;
    bool is_global;
    bool has_body;              /* of a function; false for a prototype */
    int token;                  /* of its name */
    int first, end;             /* its declaration, with any body, is from `first` up to `end` */
    int scope_start, scope_end; /* it can be named from the one up to the other; 0 for a member */
    const gim_symbol *parent;   /* the function or struct that it is declared in, or NULL */
    GPtrArray *children;        /* gim_symbol: parameters or members; otherwise NULL */
    const gim_symbol
        *prototype; /* the first declaration of the same function, which may be itself */
};

typedef struct {
    GArray *tokens;     /* gim_token: the host's declarations, and then the user's code */
    GPtrArray *symbols; /* gim_symbol, in the order of their names */
    /* By token: what the name declares or means, members included. For a call, that is the overload
     * that fits, or else any of that name. NULL for a built-in, a swizzle or an undeclared name. */
    const gim_symbol **meanings;
    /* By token: the type of the operand that ends there, so what a '.' after it would select from.
     */
    gim_glsl_type *types;
    GHashTable *macros;      /* a name to its gim_token in a #define, whether or not that applied */
    gim_diagnostics *errors; /* in the order of the source */
    gim_store *store;        /* of the host's sources */
    const gim_pass *pass;
} gim_analysis;

/* `unit` is a stage of the pass, and is borrowed. */
gim_analysis *gim_analyze(const gim_pass *pass, const gim_unit *unit, bool is_vertex);
void gim_analysis_free(gim_analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_analysis, gim_analysis_free)

static inline const gim_token *gim_analysis_token(const gim_analysis *analysis, int at) {
    return &g_array_index(analysis->tokens, gim_token, at);
}

/* As in "float mix3(vec3 a, out float t)". Release it with g_free. */
char *gim_symbol_signature(const gim_symbol *symbol);

/* Where to add an #include: below the #version, #extension and #include lines that start the file.
 */
gim_range gim_include_place(const gim_source *source);

/* The whole of gimbal's library. A symbol's token has the source to include for it. It lives as
 * long as the process, and any thread may read it. */
const gim_analysis *gim_library_analysis(void);
