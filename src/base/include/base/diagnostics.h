/* A list of errors, warnings and notes, oldest first. One that is already there is not added again,
 * since passes share code and would each report it. */
#pragma once

#include "base/arena.h"

typedef struct gim_diagnostics gim_diagnostics;

gim_diagnostics *gim_diagnostics_new(void);
void gim_diagnostics_free(gim_diagnostics *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_diagnostics, gim_diagnostics_free)

/* All of these copy what they are given. */
void gim_diagnostics_add(gim_diagnostics *list, const gim_diagnostic *diagnostic);
void gim_diagnostics_add_error(gim_diagnostics *list, const gim_error *error,
                               gim_severity severity);
/* A note with no range. */
void gim_diagnostics_note(gim_diagnostics *list, gim_code code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void gim_diagnostics_append(gim_diagnostics *list, const gim_diagnostics *more);

/* NULL past the last. It stays where it is for as long as the list lives. */
const gim_diagnostic *gim_diagnostics_at(const gim_diagnostics *list, size_t index);
