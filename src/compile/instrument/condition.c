/* Records whether a visit's expression holds, each time that it is computed. */
#include "compile/instrument/job.h"
#include "compile/instrument/records.h"

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_RECORDS_PER_ROW);
    GIM_SHARE(defines, GIM_BITS_PER_RECORD);
    gim_assertions_define(options, defines);
}

static void rewrite(const gim_instrument_job *job) {
    gim_assertions_rewrite(job);
    gim_survive_discards(job);
}

const gim_instrument GIM_INSTRUMENT_CONDITION = {
    .name = "condition",
    .glsl = "instrument/condition.glsl",
    .output = "gim_stream_output()",
    .runs_prints = true,
    .runs_assertions = true,
    .repeats_block = true,
    .define = define,
    .rewrite = rewrite,
};
