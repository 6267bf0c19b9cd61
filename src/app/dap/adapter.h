/* The debug adapter's state, and what its handlers share. All of it belongs to the main thread. */
#pragma once

#include "base/json.h"
#include "cli/trace_target.h"
#include "dap/stepper.h"

/* A pixel's run is the one thread that an editor is shown. */
enum { GIM_DAP_THREAD = 1 };

typedef enum {
    GIM_DAP_IDLE,     /* nothing is launched, or it has finished */
    GIM_DAP_LAUNCHED, /* it waits for the editor's configuration */
    GIM_DAP_RUNNING,
    GIM_DAP_STOPPED,
} gim_dap_state;

/* What the editor has been shown at the present stop, and may ask more about. */
typedef struct gim_dap_view gim_dap_view;

typedef struct {
    gim_dap_state state;
    bool is_initialized, is_configured, must_exit;
    int first_line, first_column; /* 1, or 0 if the editor counts from there */

    json_t *launch;          /* the arguments of the last launch */
    gim_arguments arguments; /* its program and args, parsed */
    gim_trace_target target;
    bool must_verify; /* the trace has not yet been compared with the frame */
    bool has_outcome;
    gim_trace_outcome outcome;

    gim_stepper stepper;
    gim_stop stop;
    int last_breakpoint_id;
    GPtrArray *numbered_sources;
    gim_dap_view *view; /* NULL until something is asked at this stop */
} gim_dap;

/* Returns the body of the response, which may be an empty object, or NULL after a failure. */
typedef json_t *gim_dap_request(gim_dap *dap, const json_t *arguments, gim_error *err);

/* adapter.c */

/* Takes the body. */
void gim_dap_event(const char *name, json_t *body);
/* Whole lines for the editor's console. The category is "console", "stdout", "stderr" or
 * "important". */
void gim_dap_output(const char *category, const char *text);
/* A member that is a whole number and fits an int, or else `otherwise`. */
int gim_dap_integer(const json_t *object, const char *key, int otherwise);
/* Adds a statement's source, line and column to `object`, and returns it. */
json_t *gim_dap_add_place(gim_dap *dap, json_t *object, int statement);

/* launch.c */

gim_dap_request gim_dap_initialize, gim_dap_launch, gim_dap_configuration_done, gim_dap_restart;
gim_dap_request gim_dap_disconnect, gim_dap_terminate;
/* Goes to the same visit of the same statement in the pixel "X,Y". */
bool gim_dap_change_pixel(gim_dap *dap, const char *text, gim_error *err);
/* Compares the trace with the frame unless that has been done, and reports any difference. */
bool gim_dap_verify(gim_dap *dap, gim_error *err);
/* Drops what was launched. */
void gim_dap_close(gim_dap *dap);

/* running.c */

gim_dap_request gim_dap_set_breakpoints, gim_dap_set_exception_breakpoints, gim_dap_exception_info;
gim_dap_request gim_dap_continue, gim_dap_next, gim_dap_step_in, gim_dap_step_out, gim_dap_pause;
gim_dap_request gim_dap_step_back, gim_dap_reverse_continue;
/* Has the stepper take up the target's trace, and tells the editor where the breakpoints now are.
 */
void gim_dap_attach(gim_dap *dap);
void gim_dap_resume(gim_dap *dap, gim_goal goal);
/* Runs for a while, and tells the editor of any stop. */
void gim_dap_run(gim_dap *dap);

/* variables.c */

gim_dap_request gim_dap_threads, gim_dap_stack_trace, gim_dap_scopes, gim_dap_variables;
gim_dap_request gim_dap_evaluate, gim_dap_source;
void gim_dap_forget_view(gim_dap *dap);
