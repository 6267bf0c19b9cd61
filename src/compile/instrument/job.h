/* What an instrument's pass is given, and the parts that several instruments use. */
#pragma once

#include "compile/instrument/instrument.h"
#include "compile/instrument/step_table.h"
#include "compile/markers.h"
#include "compile/spirv/loop_survey.h"

struct gim_instrument_job {
    gim_module *module;
    const gim_instrument_options *options;
    const GArray *tokens;       /* gim_token: those that the instructions refer to */
    const GArray *statements;   /* gim_marked_statement, if the instrument marks them */
    const gim_outline *outline; /* of those tokens */
    const char *text;           /* that the token pass made of them */
    gim_step_table *steps;      /* to fill in, if the instrument follows variables */
    const char *user_prefix;    /* that the user's names have in the module */
    const gim_loop_survey *loops;
    GArray *operations; /* receives a gim_site for each that is checked */
    GArray *counted;    /* receives a gim_counted_statement for each that is counted */
};

/* Hands an integer constant to the GLSL, as a macro of the same name. */
#define GIM_SHARE(defines, name) g_ptr_array_add(defines, g_strdup_printf("%s=%d", #name, name))

/* assertions.c: what host/instrument/expect.glsl needs, if the program asserts. */
void gim_assertions_define(const gim_instrument_options *options, GPtrArray *defines);
void gim_assertions_rewrite(const gim_instrument_job *job);

/* discards.c: makes a discard set gim_is_discarded, return from its function, and end all loops.
 * With meshes it stays, since it decides which fragment is seen. */
void gim_survive_discards(const gim_instrument_job *job);

/* loop_counts.c: makes the loops in `chosen`, or all if that is NULL, count their iterations and
 * stop at the cap, through host/instrument/loops.glsl. */
void gim_count_loops(const gim_instrument_job *job, GHashTable *chosen);
