/* The integer expressions of #if and #line. In both functions, `tokens` follow the directive's name
 * and already have their macros expanded, and errors are shown at `directive`. */
#pragma once

#include "glsl/source.h"

/* Evaluates the condition of an #if or #elif. A name counts as 0. `*unknown` is set to the last
 * name that was evaluated, or to NULL. */
bool gim_condition_evaluate(const GArray *tokens, const gim_token *directive, bool *holds,
                            const gim_token **unknown, gim_error *err);

/* Evaluates the operands of a #line. `*file` is left alone unless a file number is given. */
bool gim_condition_read_line(const GArray *tokens, const gim_token *directive, int *line, int *file,
                             gim_error *err);
