/* Writes how far away the pixel's surface is. The driver drops the work that only colour needs. */
#include "compile/instrument/job.h"

static void change_nothing(const gim_instrument_job *job) {}

const gim_instrument GIM_INSTRUMENT_DEPTH = {
    .name = "depth",
    .glsl = "instrument/depth.glsl",
    .output = "gim_depth_output()",
    .keeps_depth = true,
    .rewrite = change_nothing,
};
