/* glslang's messages to errors in the user's terms. */
#pragma once

#include "glsl/outline.h"

/* Reports the first error in `log`. Line N of the compiled text was token N - 1 of `outline`.
 * Returns false. */
bool gim_log_fail(const char *log, const gim_outline *outline, gim_error *err);
