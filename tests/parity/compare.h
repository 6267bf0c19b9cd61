/* Runs the table's entries on the GPU and judges the results. */
#pragma once

#include "gpu.h"
#include "table.h"

enum { SEEDED_INPUTS = 10000, DEGENERATE_INPUTS = 2000 };

/* Compiles one shader that can evaluate each of `functions`, which ends with NULL. */
gim_shader *compare_compile(const char *library, const char *const *functions);

/* Both return whether every input passed, and append to `report` the input that did not. The first
 * compares with the reference, and reports the worst error too. The second wants finite results. */
bool compare_seeded(gim_shader *shader, const entry *row, GString *report);
bool compare_degenerate(gim_shader *shader, const entry *row, GString *report);
