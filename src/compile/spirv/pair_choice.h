/* Whether to pair a function, and how. The thresholds come from timing public ray marchers. */
#pragma once

#include "compile/assembly.h"
#include "compile/spirv/flow.h"

/* Whether the function can be paired, and is likely to run faster for it. */
bool gim_pairing_pays(const gim_flow *flow, gim_tuning tuning);

/* llvmpipe runs a whole turn before it sees that no pixel wanted it. */
typedef enum {
    /* Written out in full. The driver would have done that, but cannot once it is paired. */
    GIM_LOOP_UNROLLED,
    /* Few turns, so each ends with the next one's opening test, and none is wasted. */
    GIM_LOOP_SHORT,
    /* Many small turns. Leaving at the top wastes one, but no turn waits for its own exit test, and
     * the CPU overlaps the two pixels without their sharing registers. */
    GIM_LOOP_TIGHT,
    GIM_LOOP_PLAIN,
} gim_loop_form;

gim_loop_form gim_loop_form_of(const gim_flow *flow, const gim_block *loop);
