/* All the errors behind one failure. */
#pragma once

#include "base/diagnostics.h"
#include "gimbal/shader.h"

/* Adds the shader's errors to the list. */
void gim_collect_errors(const gim_shader *shader, gim_diagnostics *list);

/* The list of a failure's errors: those `collected` if they include it, and otherwise itself alone.
 * `collected` may be NULL. */
gim_diagnostics *gim_errors_of_failure(const gim_error *failure, const gim_diagnostics *collected);

/* The spaces and tabs that lead up to the range in its source line, and then marks under it. Empty
 * if the range is not in the line. Release it with g_free. */
char *gim_underline(const gim_range *range);
