/* Which operator or call each token belongs to. */
#pragma once

#include "glsl/outline.h"

/* A new array that gives, by token, its parent: the operator that it is an operand of, the bracket
 * that it is inside, or the name that its bracket or member follows. It is 0 for none. */
int *gim_expression_parents(const gim_outline *outline);
