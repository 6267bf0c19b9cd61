/* The runs of lines and functions, summed over tests, and written as an lcov tracefile. */
#pragma once

#include "base/json.h"
#include "gimbal/gimbal.h"

/* The part of a report that is in files, in the form that gim_coverage_add takes. */
json_t *gim_coverage_encode(const gim_line_report *report);

typedef struct gim_coverage gim_coverage;

gim_coverage *gim_coverage_new(void);
void gim_coverage_free(gim_coverage *coverage);
void gim_coverage_add(gim_coverage *coverage, const json_t *counts);
/* Whole or not at all. */
bool gim_coverage_write(const gim_coverage *coverage, const char *path, gim_error *err);
