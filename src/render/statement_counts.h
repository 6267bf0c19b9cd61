/* Counting how often each statement runs, over many pixels. */
#pragma once

#include "render/gpu_pass.h"

typedef struct {
    gim_region region;  /* which needs no target */
    int stride;         /* 1 counts every pixel, and 2 only the first of each 2x2 block */
    bool skips_library; /* its statements may be left uncounted */
} gim_count_desc;

/* Adds to `runs`, which is by statement of the assembly. The build has GIM_INSTRUMENT_COUNTS, and
 * its program is current. The memory that this takes does not grow with the region. */
bool gim_count_statements(const gim_build *build, const gim_count_desc *desc, int64_t *runs,
                          gim_error *err);
