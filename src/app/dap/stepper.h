/* Where a debugger stops in a trace. It knows nothing of the protocol. */
#pragma once

#include "dap/breakpoint.h"

typedef enum {
    GIM_GOAL_ENTRY, /* from the start, to the first statement of the function that the host calls */
    GIM_GOAL_RUN,   /* from the start, to the first breakpoint or fault */
    GIM_GOAL_CONTINUE,
    GIM_GOAL_NEXT,
    GIM_GOAL_STEP_IN,
    GIM_GOAL_STEP_OUT,
    GIM_GOAL_PAUSE,
    GIM_GOAL_STEP_BACK, /* over calls, as GIM_GOAL_NEXT goes */
    GIM_GOAL_REVERSE_CONTINUE,
    GIM_GOAL_VISIT, /* from the start, to the wanted visit, or to the entry if there is none */
} gim_goal;

typedef enum {
    GIM_STOP_NONE, /* it is still on its way */
    GIM_STOP_ENTRY,
    GIM_STOP_STEP,
    GIM_STOP_PAUSE,
    GIM_STOP_BREAKPOINT,
    GIM_STOP_NAN,       /* before the first statement to write one */
    GIM_STOP_ASSERTION, /* before one that fails, the first time that it does */
    GIM_STOP_END,       /* a step led past the last statement, and its results can be seen */
    GIM_STOP_FINISHED,  /* it ran off the end */
} gim_stop;

typedef struct {
    /* The caller sets these. It calls gim_stepper_recount after changing the breakpoints. */
    GPtrArray *breakpoints; /* gim_breakpoint */
    bool stops_at_nan;
    gim_trace_position wanted; /* the statement and the visit, for GIM_GOAL_VISIT */

    gim_trace *trace; /* borrowed */
    const gim_statement *statements;
    size_t statement_count;
    bool is_test;

    gim_trace_position at;
    GArray *hit_ids; /* int: of the breakpoints that stop there */
    bool must_recount;
    gim_goal goal;
    int max_depth; /* of a step that meets the goal */

    bool has_found_faults;
    int64_t nan_step;     /* or -1 */
    GArray *failed_steps; /* int64_t */
} gim_stepper;

void gim_stepper_init(gim_stepper *stepper);
void gim_stepper_clear(gim_stepper *stepper);

/* Takes up another trace, or none, and places the breakpoints in it. */
void gim_stepper_attach(gim_stepper *stepper, gim_trace *trace, bool is_test);
void gim_stepper_recount(gim_stepper *stepper);

void gim_stepper_aim(gim_stepper *stepper, gim_goal goal);
/* Goes towards the goal. A long way forwards takes several calls, so that the caller can take
 * requests meanwhile. */
bool gim_stepper_run(gim_stepper *stepper, gim_stop *stop, gim_error *err);
