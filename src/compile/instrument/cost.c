/* Counts the iterations of every loop, and finds the one that runs longest. */
#include "compile/instrument/job.h"

static void rewrite(const gim_instrument_job *job) {
    gim_count_loops(job, NULL);
}

const gim_instrument GIM_INSTRUMENT_COST = {
    .name = "cost",
    .glsl = "instrument/loops.glsl",
    .output = "uvec4(gim_loop_iterations, gim_longest_loop, gim_loops_stopped, 0)",
    .keep = "gim_count_iteration(0u, 0u);",
    .stops_loops = true,
    .rewrite = rewrite,
};
