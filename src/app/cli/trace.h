/* The two forms in which `gimbal trace` prints. Each prints a step as it ends, and stops early if
 * standard output is closed. `outcome` is NULL for a test. */
#pragma once

#include "cli/trace_filter.h"
#include "cli/trace_target.h"

bool gim_trace_print_text(const gim_trace_target *target, const gim_trace_outcome *outcome,
                          gim_trace_filter *filter, const gim_arguments *arguments, gim_error *err);
/* After a failure the document is still whole, and has an "error" after its steps. */
bool gim_trace_print_json(const gim_trace_target *target, const gim_trace_outcome *outcome,
                          gim_trace_filter *filter, gim_error *err);
