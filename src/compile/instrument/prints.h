/* Lets gim_print take a value of any type. The token pass knows no types, so it writes an argument
 * as "gim_printing(N) ? (x) : (false, x)", where N is the position of the '(' or ',' before it.
 * That compiles whatever x is, and the SPIR-V then shows its type. */
#pragma once

#include "compile/spirv/module.h"
#include "glsl/outline.h"

#define GIM_PRINT_MARKER "gim_printing"

/* How many scalars, vectors and matrices one argument may hold. */
enum { GIM_MAX_PRINTED_PARTS = 256 };

/* Empties the second branch of each such ?:, and ends the first with a call of gim_put for each
 * scalar, vector or matrix in its value. The site of a call is the index of a gim_site that is
 * appended to `parts`. That holds N, and the way to the part, such as "", ".t" or "[2].p".
 *
 * The module must be as glslang wrote it. Fails on a value that is too large or holds no numbers.
 */
bool gim_split_prints(gim_module *module, const gim_outline *outline, GArray *parts,
                      gim_error *err);

/* The position of the ',' or ')' after the argument of gim_print that starts at `first`. */
int gim_print_argument_end(const gim_outline *outline, int first);
