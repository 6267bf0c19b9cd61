/* The steps and the writes that --line, --function and --variable choose. */
#pragma once

#include "cli/arguments.h"

typedef struct {
    bool *is_chosen;      /* by statement */
    GPtrArray *variables; /* borrowed; if it is empty, every write is chosen */
    bool names_places;    /* there is a --line or a --function */
    GArray *writes;       /* gim_variable, of the step last narrowed */
} gim_trace_filter;

/* Fails for an option that matches nothing in the source. It must be cleared even then. */
bool gim_trace_filter_init(gim_trace_filter *filter, const gim_arguments *arguments,
                           const gim_trace *trace, gim_error *err);
void gim_trace_filter_clear(gim_trace_filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_trace_filter, gim_trace_filter_clear)

/* Says whether the step is chosen. If so, `narrowed` is that step with only its chosen writes, and
 * lasts until the next call. */
bool gim_trace_filter_narrow(gim_trace_filter *filter, const gim_step *step, gim_step *narrowed);

/* The length of the variable's name in that of a write, such as "a[70]". */
size_t gim_written_name_length(const gim_variable *write);
