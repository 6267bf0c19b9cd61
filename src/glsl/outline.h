/* Finds what preprocessed GLSL declares, without parsing expressions. A position is the index of a
 * token. */
#pragma once

#include "glsl/source.h"

typedef enum { GIM_VARIABLE, GIM_PARAMETER, GIM_MEMBER, GIM_FUNCTION, GIM_STRUCT } gim_declared;

/* The bits of a declaration's `qualifiers`. "inout" sets both GIM_IN and GIM_OUT. */
enum {
    GIM_UNIFORM = 1 << 0,
    GIM_CONST = 1 << 1,
    GIM_IN = 1 << 2,
    GIM_OUT = 1 << 3,
    GIM_BLOCK_INSTANCE = 1 << 4, /* the name that follows a uniform block's members */
};

/* One declared name, with the position where each part of its declaration starts:
 *
 *     uniform   float   [2]         other,     weights   [4]        = ...    ;
 *     first     type    type_dims   type_end   name      name + 1   value    end
 *
 * A part that is absent starts where the next one does. The names of one statement share the
 * positions up to `type_end`. Of the positions, a GIM_STRUCT has only `first` and `name`. */
typedef struct {
    gim_declared kind;
    unsigned qualifiers;
    bool global;
    int first, type, type_dims, type_end, name;
    int value; /* for a function, the token after its ')' */
    int end;   /* for a function, its closing '}', or the ')' of a prototype */
    int body;  /* the '{' of a function, or of a parameter's function; 0 if it has none */
} gim_declaration;

/* A block with an instance is listed as a struct and a uniform of that type. The members of one
 * without are listed as uniforms. */
typedef struct {
    int first, name, close; /* its first qualifier, the name before its '{', and its '}' */
    bool has_instance;
} gim_uniform_block;

typedef struct {
    const gim_token *tokens;
    int count;
    int *partner;         /* by token: for a bracket, the position of the other one; otherwise 0 */
    GArray *declarations; /* gim_declaration, in source order; parameters follow their function */
    GArray *blocks;       /* gim_uniform_block */
} gim_outline;

/* Borrows `tokens`. Fails on brackets that do not match, and on code that is nested or chained so
 * deeply that it would exhaust the compiler. */
gim_outline *gim_outline_scan(const GArray *tokens, gim_error *err);
void gim_outline_free(gim_outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_outline, gim_outline_free)

/* The first global of that name, or NULL. */
const gim_declaration *gim_outline_find(const gim_outline *outline, const char *name);

/* Whether the token is spelt `text`. False for a position outside the outline. */
static inline bool gim_outline_is(const gim_outline *outline, int at, const char *text) {
    return at >= 0 && at < outline->count && gim_token_is(&outline->tokens[at], text);
}

/* Whether the token is an identifier or a keyword. False past the last token. */
static inline bool gim_outline_is_name(const gim_outline *outline, int at) {
    return at < outline->count && outline->tokens[at].kind == GIM_TOKEN_NAME;
}

/* Whether the token belongs to the GLSL that is wrapped around the user's. */
static inline bool gim_outline_is_host(const gim_outline *outline, int at) {
    return gim_token_is_host(&outline->tokens[at]);
}

/* The position after the bracket that closes the one at `open`. */
static inline int gim_outline_skip_brackets(const gim_outline *outline, int open) {
    return outline->partner[open] + 1;
}

static inline const char *gim_declared_name(const gim_outline *outline,
                                            const gim_declaration *declaration) {
    return outline->tokens[declaration->name].text;
}

static inline int gim_declaration_index(const gim_outline *outline,
                                        const gim_declaration *declaration) {
    return (int)(declaration - &g_array_index(outline->declarations, gim_declaration, 0));
}

/* A parameter, or a variable in a function. */
static inline bool gim_declaration_is_local(const gim_declaration *declaration) {
    return declaration->kind == GIM_PARAMETER ||
           (declaration->kind == GIM_VARIABLE && !declaration->global);
}

/* The square brackets of an array may follow its type or its name. */
static inline bool gim_declaration_is_array(const gim_declaration *declaration) {
    return declaration->type_end > declaration->type_dims ||
           declaration->value > declaration->name + 1;
}

/* For a variable: whether "= ..." follows it. */
static inline bool gim_declaration_has_initialiser(const gim_declaration *declaration) {
    return declaration->value < declaration->end;
}

/* Whether a ';' or a ',' follows the variable. Neither does in "while (bool more = next())". */
static inline bool gim_declaration_is_terminated(const gim_outline *outline,
                                                 const gim_declaration *declaration) {
    return gim_outline_is(outline, declaration->end, ";") ||
           gim_outline_is(outline, declaration->end, ",");
}

/* Whether the word qualifies a declaration in every version of GLSL. */
bool gim_is_qualifier_word(const char *word);
/* Whether it is a type such as "uimage2D", and not a sampler. */
bool gim_is_image_type(const char *word);
/* Whether a word such as "coherent" qualifies an image or a buffer, given the word after it.
 * Anywhere else it is an ordinary name. */
bool gim_is_memory_qualifier(const char *word, const char *next);
/* The bits that a qualifier sets in a declaration's `qualifiers`, if any. */
unsigned gim_qualifier_bits(const char *word);

/* Whether the token starts a layout qualifier. */
bool gim_outline_is_layout(const gim_outline *outline, int at);

/* Whether the token is a keyword that a condition or loop header in brackets follows. */
bool gim_outline_is_control_keyword(const gim_outline *outline, int at);

/* Reads N from "layout(KEY = N)" among the declaration's qualifiers, and says whether KEY is there.
 * `*value` becomes -1 if N is not a plain number. */
bool gim_layout_value(const gim_outline *outline, const gim_declaration *declaration,
                      const char *key, int *value);

/* Where the expression that starts at `at` ends: at the first ',', ';' or closing bracket that is
 * not inside brackets of its own. */
int gim_outline_expression_end(const gim_outline *outline, int at);

/* The same, but goes on past each ','. */
static inline int gim_outline_list_end(const gim_outline *outline, int at) {
    at = gim_outline_expression_end(outline, at);
    while (gim_outline_is(outline, at, ","))
        at = gim_outline_expression_end(outline, at + 1);
    return at;
}
