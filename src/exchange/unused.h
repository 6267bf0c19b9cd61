/* Finds the functions, structs, globals and macros that no entry point needs.
 *
 * It goes by names in the sources as they were written. So all overloads of a function stay if one
 * is called, and so does whatever an inactive #if branch names, which users can then switch on. */
#pragma once

#include "glsl/preprocess.h"

/* Text that can be cut out: a definition with its comments, or the heading of a library file. */
typedef struct {
    const gim_source *source;
    int start, end;
} gim_unused_text;

/* `units` holds each gim_unit whose code is judged together. Returns gim_unused_text. */
GArray *gim_find_unused(const GPtrArray *units, gim_error *err);
