/* Keeps an endless loop from hanging the driver. Loops that are known to end cost nothing. */
#include "compile/instrument/job.h"

static void rewrite(const gim_instrument_job *job) {
    if (job->loops->may_run_long)
        gim_count_loops(job, job->loops->unbounded);
}

const gim_instrument GIM_INSTRUMENT_GUARD = {
    .name = "guard",
    .glsl = "instrument/loops.glsl",
    .keep = "gim_count_iteration(0u, 0u);",
    .stops_loops = true,
    .rewrite = rewrite,
};
