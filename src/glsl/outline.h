/* Finds what preprocessed GLSL declares, without parsing expressions. */
#pragma once

#include "glsl/source.h"

typedef enum { GIM_VARIABLE, GIM_PARAMETER, GIM_MEMBER, GIM_FUNCTION, GIM_STRUCT } gim_declared;

enum { GIM_UNIFORM = 1, GIM_CONST = 2, GIM_IN = 4, GIM_OUT = 8 };

/* One declared name. The positions are token indices, and each range ends where the next starts:
 *
 *     uniform   float   [2]        ...   weights   [4]        = ...    ;
 *     first     type    type_dims        name      name + 1   value    end
 */
typedef struct {
    gim_declared kind;
    unsigned qualifiers;
    bool global;
    int first, type, type_dims, type_end, name;
    int value; /* its '=', or `end`; for a function, the token after its ')' */
    int end;
    int body; /* the '{' of a function, or of a parameter's function; 0 if it has none */
} gim_declaration;

typedef struct {
    const gim_token *tokens;
    int count;
    int *partner;         /* for each bracket, the index of the other one */
    GArray *declarations; /* gim_declaration, in source order; parameters follow their function */
} gim_outline;

/* Borrows `tokens`. Fails on brackets that do not match, and on shapes that are past a limit
 * because they would exhaust the compiler. */
gim_outline *gim_outline_scan(const GArray *tokens, gim_error *err);
void gim_outline_free(gim_outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_outline, gim_outline_free)

/* The first global of that name, or NULL. */
const gim_declaration *gim_outline_find(const gim_outline *outline, const char *name);

/* False past the last token. */
static inline bool gim_outline_is(const gim_outline *outline, int at, const char *text) {
    return at >= 0 && at < outline->count && gim_token_is(&outline->tokens[at], text);
}

static inline const char *gim_declared_name(const gim_outline *outline, const gim_declaration *d) {
    return outline->tokens[d->name].text;
}

/* The brackets may follow its type or its name. */
static inline bool gim_declaration_is_array(const gim_declaration *d) {
    return d->type_end > d->type_dims || d->value > d->name + 1;
}

/* Whether a ';' or a ',' follows it, as one does outside the condition of a loop. */
static inline bool gim_declaration_is_terminated(const gim_outline *o, const gim_declaration *d) {
    return gim_outline_is(o, d->end, ";") || gim_outline_is(o, d->end, ",");
}

/* Whether the token starts a layout qualifier. */
bool gim_outline_is_layout(const gim_outline *outline, int at);

/* Reads N from "layout(KEY = N)" among the declaration's qualifiers, and says whether KEY is there.
 * N is -1 if it is not a plain number. */
bool gim_layout_value(const gim_outline *outline, const gim_declaration *d, const char *key,
                      int *value);

/* The first ',', ';' or closing bracket from `at` that is outside any bracket opened there. */
int gim_outline_expression_end(const gim_outline *outline, int at);
