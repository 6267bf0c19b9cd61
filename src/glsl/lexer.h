/* Source text to tokens, without comments and line continuations. */
#pragma once

#include "glsl/source.h"

typedef struct {
    gim_store *store;
    const gim_source *source;
    int offset;
    bool started, in_directive;
} gim_lexer;

/* Never fails: what GLSL does not have becomes a stray token. Repeats the end token at the end. */
gim_token gim_lexer_next(gim_lexer *lexer);

/* Appends the tokens up to the end of the line, and leaves the lexer just after the last. */
void gim_lexer_read_line(gim_lexer *lexer, GArray *tokens);
