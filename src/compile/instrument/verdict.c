/* Counts the assertions that run, and those that fail. */
#include "compile/instrument/job.h"

const gim_instrument GIM_INSTRUMENT_VERDICT = {
    .name = "verdict",
    .glsl = "instrument/verdict.glsl",
    /* The 1 tells a pixel that ran from one that was discarded. */
    .output = "uvec4(gim_failures, gim_assertions, 1, 0)",
    .runs_assertions = true,
    .define = gim_assertions_define,
    .rewrite = gim_assertions_rewrite,
};
