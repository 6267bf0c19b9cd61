/* The integer expressions of #if and #line. */
#pragma once

#include "glsl/source.h"

/* `tokens` have their macros expanded; a name that is left counts as 0, and one whose value
 * mattered is stored in `*unknown`. */
bool gim_condition_evaluate(const GArray *tokens, const gim_token *directive, bool *holds,
                            const gim_token **unknown, gim_error *err);

/* Reads the line number, and the file number if there is one, in the same way. */
bool gim_condition_read_line(const GArray *tokens, const gim_token *directive, int *line, int *file,
                             gim_error *err);
