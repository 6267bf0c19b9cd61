/* How drivers differ. No other code looks at a driver's name. Needs no context. */
#pragma once

#include "compile/target.h"

/* Zero is a driver that needs nothing special, as a GPU's does. */
typedef struct {
    /* Drawing and presenting use the CPU. */
    bool is_software;
    /* It ends an invocation's loops after about 65,535 iterations in all, so none can hang it. */
    bool cuts_loops;
    /* It may cut loops short, so programs with long ones must check whether it did. */
    bool counts_cut_loops;
    /* LLVM's strength reduction takes twice as long for each further loop in a shader. */
    bool compiles_loops_slowly;
    /* It compiles a shader that cannot discard a second time, for whole tiles. */
    bool compiles_twice;
    gim_target target;
    gim_tuning tuning;
} gim_quirks;

/* Takes the strings GL_RENDERER and GL_VERSION. */
gim_quirks gim_quirks_of_driver(const char *renderer, const char *version);
