/* Puts calls of the host's before the user's statements, for the instruments that follow them. */
#pragma once

#include "glsl/statements.h"

/* A marked statement is preceded by "gim_step(N)", where N is its index. A global is never marked.
 */
#define GIM_STEP_MARKER "gim_step"

/* An expression to compute just before a statement, as "gim_visit(), gim_print(EXPRESSION)". The
 * user's own prints then record nothing. */
typedef struct {
    int statement;
    const gim_token *tokens;
    int count;
    bool is_after; /* just after it instead; only if it ends with ';' and is not marked */
} gim_visit;

typedef struct {
    bool marks_all;
    const gim_visit *visit; /* may be NULL */
} gim_markers;

typedef struct {
    gim_statement statement;
    const gim_source *source;
    int position; /* of its start among the assembled tokens, after its marker */
} gim_marked_statement;

/* Appends the outline's tokens and the calls to `tokens`. Returns an array of gim_marked_statement
 * with all the statements, marked or not. Their strings are in the store. */
GArray *gim_append_marked(const gim_outline *outline, gim_markers markers, gim_store *store,
                          GArray *tokens);
