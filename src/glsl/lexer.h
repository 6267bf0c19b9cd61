/* Splits source text into tokens, leaving out comments and line continuations. */
#pragma once

#include "glsl/source.h"

/* Set `store` and `source`, and leave the rest zero. A copy is a saved position. */
typedef struct {
    gim_store *store;
    const gim_source *source;
    int offset;
    bool started;      /* until this is set, the next token counts as the first of its line */
    bool in_directive; /* the current line starts with '#', so it may hold strings */
} gim_lexer;

/* Never fails: a character that GLSL does not have becomes a stray token. At the end of the text,
 * every call returns an end token. */
gim_token gim_lexer_next(gim_lexer *lexer);

/* Appends the tokens up to the end of the line, and leaves the lexer just after the last. */
void gim_lexer_read_line(gim_lexer *lexer, GArray *tokens);

/* The offset after one comment or one character of white space; `at` if neither is there. */
int gim_skip_separator(const char *text, int at);
