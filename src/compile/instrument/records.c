/* Records the values that a shader prints, and those of failed assertions. */
#include "compile/instrument/records.h"

#include "compile/instrument/job.h"

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    g_ptr_array_add(defines, g_strdup("GIM_RECORDS"));
    GIM_SHARE(defines, GIM_ROLE_PRINTED);
    GIM_SHARE(defines, GIM_ROLE_ACTUAL);
    GIM_SHARE(defines, GIM_ROLE_EXPECTED);
    GIM_SHARE(defines, GIM_ROLE_TOLERANCE);
    GIM_SHARE(defines, GIM_ROLE_INPUT);
    GIM_SHARE(defines, GIM_ROLE_OPERAND);
    GIM_SHARE(defines, GIM_ROLE_RESULT);
    GIM_SHARE(defines, GIM_FLOAT);
    GIM_SHARE(defines, GIM_INT);
    GIM_SHARE(defines, GIM_UINT);
    GIM_SHARE(defines, GIM_BOOL);
    GIM_SHARE(defines, GIM_COLUMN_FACTOR);
    GIM_SHARE(defines, GIM_RECORDS_PER_ROW);
    gim_assertions_define(options, defines);
    if (options->visits)
        g_ptr_array_add(defines, g_strdup("GIM_VISITS"));
}

static void rewrite(const gim_instrument_job *job) {
    gim_assertions_rewrite(job);
    if (job->options->visits)
        gim_survive_discards(job);
}

const gim_instrument GIM_INSTRUMENT_RECORDS = {
    .name = "records",
    .glsl = "instrument/records.glsl",
    .output = "gim_stream_output()",
    .keep = "gim_keep_records();",
    .runs_prints = true,
    .splits_prints = true,
    .runs_assertions = true,
    .repeats_block = true,
    .define = define,
    .rewrite = rewrite,
};
