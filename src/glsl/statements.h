/* Finds the statements of preprocessed GLSL. A position is the index of a token. */
#pragma once

#include "glsl/outline.h"

typedef struct {
    gim_statement_kind kind;
    int first, last; /* its own tokens, without any body */
    int start;       /* where code that is to run just before it goes */
    /* If it is the whole body of a branch or a loop and has no braces, the position after it;
     * otherwise 0. */
    int bare_end;
    int function; /* the name of the one that holds it, or -1 */
    int loop;     /* as in gim_statement */
} gim_statement_span;

/* An array of gim_statement_span, in the order of their `start`. It reads invalid code safely. */
GArray *gim_find_statements(const gim_outline *outline);

/* The strings are in the arena. */
gim_statement gim_describe_statement(const gim_outline *outline, const gim_statement_span *span,
                                     gim_arena *arena);
