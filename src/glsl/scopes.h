/* Finds the declaration that each name in a stage refers to. */
#pragma once

#include "glsl/outline.h"

/* Returns an array by token, to be released with g_free. Each element is the declaration that the
 * token makes or refers to. It is NULL for a name after a '.', a keyword, a built-in or an
 * undeclared name. A call refers to the latest function of its name that takes as many arguments.
 *
 * The host's code sees only its own names. The user's code sees its own, and then those of the
 * host's globals that do not start with "gim_". */
const gim_declaration **gim_resolve_names(const gim_outline *outline);

/* Returns an array by declaration, to be released with g_free: the first token outside its scope.
 */
int *gim_find_scope_ends(const gim_outline *outline);

/* The number of arguments or parameters between the bracket at `open` and its partner. */
int gim_count_arguments(const gim_outline *outline, int open);
