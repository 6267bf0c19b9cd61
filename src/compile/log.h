/* Turns glslang's messages into errors that name the user's code. */
#pragma once

#include "glsl/outline.h"

/* Fills in `err` from the first error in `log`, and returns false. Line N of the compiled text must
 * have been token N - 1 of `outline`. */
bool gim_log_fail(const char *log, const gim_outline *outline, gim_error *err);
