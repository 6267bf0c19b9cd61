/* The integer expressions of #if. */
#pragma once

#include "project/source.h"

/* `tokens` have their macros expanded; a name that is left counts as 0, and one whose value
 * mattered is stored in `*unknown`. */
bool gim_condition_evaluate(const GArray *tokens, const gim_token *directive, bool *holds,
                            const gim_token **unknown, gim_error *err);
