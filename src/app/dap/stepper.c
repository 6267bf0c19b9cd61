#include "dap/stepper.h"

enum { STEPS_PER_RUN = 5000 };

void gim_stepper_init(gim_stepper *stepper) {
    *stepper = (gim_stepper){.breakpoints = g_ptr_array_new_with_free_func(gim_breakpoint_free),
                             .hit_ids = GIM_ARRAY(int),
                             .failed_steps = GIM_ARRAY(int64_t)};
}

void gim_stepper_clear(gim_stepper *stepper) {
    g_ptr_array_unref(stepper->breakpoints);
    g_array_unref(stepper->hit_ids);
    g_array_unref(stepper->failed_steps);
}

void gim_stepper_attach(gim_stepper *stepper, gim_trace *trace, bool is_test) {
    stepper->trace = trace;
    stepper->is_test = is_test;
    stepper->has_found_faults = false;
    stepper->nan_step = -1;
    g_array_set_size(stepper->failed_steps, 0);
    if (!trace)
        return;
    stepper->statements = gim_trace_statements(trace, &stepper->statement_count);
    stepper->at = gim_trace_where(trace);
    GIM_EACH_POINTER (gim_breakpoint, breakpoint, stepper->breakpoints)
        gim_breakpoint_place(breakpoint, trace);
    gim_stepper_recount(stepper);
}

void gim_stepper_recount(gim_stepper *stepper) {
    stepper->must_recount = true;
}

static bool is_at_end(const gim_stepper *s) {
    return s->at.statement < 0;
}

static bool is_at(const gim_stepper *s, gim_statement_kind kind) {
    return !is_at_end(s) && s->statements[s->at.statement].kind == kind;
}

/* A step stops neither at a function's header nor at the library's globals. */
static bool can_step_here(const gim_stepper *s) {
    if (is_at_end(s) || is_at(s, GIM_STATEMENT_ENTRY))
        return false;
    return !is_at(s, GIM_STATEMENT_GLOBAL) || !s->statements[s->at.statement].is_in_library;
}

static bool arrive(gim_stepper *s, int64_t step, gim_error *err) {
    if (!gim_trace_seek(s->trace, step, err))
        return false;
    s->at = gim_trace_where(s->trace);
    g_array_set_size(s->hit_ids, 0);
    GIM_EACH_POINTER (gim_breakpoint, breakpoint, s->breakpoints)
        if (gim_breakpoint_visit(breakpoint, &s->at))
            g_array_append_val(s->hit_ids, breakpoint->id);
    return true;
}

static bool advance(gim_stepper *s, gim_error *err) {
    return arrive(s, s->at.step + 1, err);
}

/* Walks there from the start, since the breakpoints must count each visit on the way. */
static bool go_to(gim_stepper *s, int64_t step, gim_error *err) {
    GIM_EACH_POINTER (gim_breakpoint, breakpoint, s->breakpoints)
        breakpoint->hits = 0;
    s->must_recount = false;
    if (!arrive(s, 0, err))
        return false;
    while (s->at.step < step && !is_at_end(s))
        if (!advance(s, err))
            return false;
    return true;
}

static bool go_to_entry(gim_stepper *s, gim_error *err) {
    if (!go_to(s, 0, err))
        return false;
    /* The globals come first, with any calls that they make. */
    while (!is_at_end(s)) {
        if (s->at.depth == 0 && can_step_here(s) && !is_at(s, GIM_STATEMENT_GLOBAL))
            break;
        if (!advance(s, err))
            return false;
    }
    return true;
}

/* The step to stop at for a fault of the statement that is about to run. A NaN that a function's
 * header writes was made by the caller. `callers` has the latest step at each depth. */
static int64_t step_to_blame(const gim_stepper *s, GArray *callers) {
    int depth = s->at.depth;
    if (is_at(s, GIM_STATEMENT_ENTRY)) {
        bool has_caller = depth > 0 && (guint)depth <= callers->len;
        return has_caller ? g_array_index(callers, int64_t, depth - 1) : s->at.step + 1;
    }
    g_array_set_size(callers, depth + 1);
    g_array_index(callers, int64_t, depth) = s->at.step;
    return s->at.step;
}

/* A trace tells of a fault only once its statement has ended, so this looks ahead for them. */
static bool find_faults(gim_stepper *s, gim_error *err) {
    int64_t present = s->at.step;
    g_autofree int64_t *blamed = g_new0(int64_t, s->statement_count);
    g_autofree bool *has_failed = g_new0(bool, s->statement_count);
    g_autoptr(GArray) callers = GIM_ARRAY(int64_t);
    if (!go_to(s, 0, err))
        return false;
    while (!is_at_end(s) && (s->is_test || s->nan_step < 0)) {
        blamed[s->at.statement] = step_to_blame(s, callers);
        if (!advance(s, err))
            return false;
        if (s->at.nan_statement >= 0 && s->nan_step < 0)
            s->nan_step = blamed[s->at.nan_statement];
        int failed = s->at.failed_statement;
        if (failed >= 0 && !has_failed[failed]) {
            has_failed[failed] = true;
            g_array_append_val(s->failed_steps, blamed[failed]);
        }
    }
    s->has_found_faults = true;
    return go_to(s, present, err);
}

/* What stops any movement at the present position. */
static gim_stop interruption(const gim_stepper *s) {
    if (s->stops_at_nan && s->at.step == s->nan_step)
        return GIM_STOP_NAN;
    GIM_EACH (int64_t, step, s->failed_steps)
        if (*step == s->at.step)
            return GIM_STOP_ASSERTION;
    return s->hit_ids->len ? GIM_STOP_BREAKPOINT : GIM_STOP_NONE;
}

static gim_stop interruption_or(const gim_stepper *s, gim_stop otherwise) {
    gim_stop stop = interruption(s);
    return stop == GIM_STOP_NONE ? otherwise : stop;
}

void gim_stepper_aim(gim_stepper *stepper, gim_goal goal) {
    stepper->goal = goal;
    switch (goal) {
    case GIM_GOAL_NEXT:
    case GIM_GOAL_STEP_BACK: stepper->max_depth = stepper->at.depth; break;
    case GIM_GOAL_STEP_OUT: stepper->max_depth = stepper->at.depth - 1; break;
    case GIM_GOAL_STEP_IN:
    case GIM_GOAL_PAUSE: stepper->max_depth = G_MAXINT; break;
    default: stepper->max_depth = -1; break;
    }
}

static gim_stop stop_going_forwards(gim_stepper *s) {
    if (is_at_end(s))
        return s->goal == GIM_GOAL_CONTINUE ? GIM_STOP_FINISHED : GIM_STOP_END;
    bool steps_in = s->max_depth == G_MAXINT;
    /* The function that the step began in has returned, and its caller is making another call. */
    if (!steps_in && is_at(s, GIM_STATEMENT_ENTRY) && s->at.depth > 0)
        s->max_depth = MIN(s->max_depth, s->at.depth - 1);
    if (!can_step_here(s) || s->at.depth > s->max_depth)
        return interruption(s);
    return interruption_or(s, s->goal == GIM_GOAL_PAUSE ? GIM_STOP_PAUSE : GIM_STOP_STEP);
}

static bool run_forwards(gim_stepper *s, gim_stop *stop, gim_error *err) {
    *stop = is_at_end(s) ? GIM_STOP_FINISHED : GIM_STOP_NONE;
    for (int i = 0; i < STEPS_PER_RUN && *stop == GIM_STOP_NONE; i++) {
        if (!advance(s, err))
            return false;
        *stop = stop_going_forwards(s);
    }
    return true;
}

/* Walks up to the present position. `*found` becomes the last step that meets the goal, or -1. */
static bool find_earlier_stop(gim_stepper *s, int64_t *found, gim_error *err) {
    int64_t present = s->at.step;
    int64_t interrupted = -1;
    /* The steps that can be stepped back to: the latest of each call that is running. */
    g_autoptr(GArray) latest = GIM_ARRAY(int64_t);
    if (!go_to(s, 0, err))
        return false;
    while (s->at.step < present && !is_at_end(s)) {
        if (interruption(s) != GIM_STOP_NONE)
            interrupted = s->at.step;
        guint depth = s->at.depth;
        if (is_at(s, GIM_STATEMENT_ENTRY) && depth > 0 && depth < latest->len)
            g_array_set_size(latest, depth);
        if (can_step_here(s) && s->at.depth <= s->max_depth) {
            g_array_set_size(latest, depth + 1);
            g_array_index(latest, int64_t, depth) = s->at.step;
        }
        if (!advance(s, err))
            return false;
    }
    int64_t stepped = latest->len ? g_array_index(latest, int64_t, latest->len - 1) : -1;
    *found = MAX(interrupted, stepped);
    return true;
}

static bool run_backwards(gim_stepper *s, gim_stop *stop, gim_error *err) {
    int64_t present = s->at.step;
    int64_t found;
    if (!find_earlier_stop(s, &found, err))
        return false;
    if (found >= 0) {
        if (!go_to(s, found, err))
            return false;
        *stop = interruption_or(s, GIM_STOP_STEP);
        return true;
    }
    *stop = GIM_STOP_ENTRY;
    if (!go_to_entry(s, err))
        return false;
    return s->at.step <= present || go_to(s, present, err);
}

static bool run_to_entry(gim_stepper *s, gim_stop *stop, gim_error *err) {
    if (!go_to_entry(s, err))
        return false;
    *stop = is_at_end(s) ? GIM_STOP_END : GIM_STOP_ENTRY;
    return true;
}

static bool run_to_visit(gim_stepper *s, gim_stop *stop, gim_error *err) {
    if (!go_to(s, 0, err))
        return false;
    while (!is_at_end(s)) {
        if (s->at.statement == s->wanted.statement && s->at.visit == s->wanted.visit) {
            *stop = GIM_STOP_STEP;
            return true;
        }
        if (!advance(s, err))
            return false;
    }
    *stop = GIM_STOP_END;
    return s->wanted.statement < 0 || run_to_entry(s, stop, err);
}

/* Unlike a continue, this can stop where it begins. */
static bool run_from_start(gim_stepper *s, gim_stop *stop, gim_error *err) {
    if (!go_to(s, 0, err))
        return false;
    gim_stepper_aim(s, GIM_GOAL_CONTINUE);
    *stop = interruption(s);
    return *stop != GIM_STOP_NONE || run_forwards(s, stop, err);
}

bool gim_stepper_run(gim_stepper *stepper, gim_stop *stop, gim_error *err) {
    bool needs_faults = stepper->is_test || stepper->stops_at_nan;
    if (needs_faults && !stepper->has_found_faults && !find_faults(stepper, err))
        return false;
    if (stepper->must_recount && !go_to(stepper, stepper->at.step, err))
        return false;
    switch (stepper->goal) {
    case GIM_GOAL_ENTRY: return run_to_entry(stepper, stop, err);
    case GIM_GOAL_RUN: return run_from_start(stepper, stop, err);
    case GIM_GOAL_VISIT: return run_to_visit(stepper, stop, err);
    case GIM_GOAL_STEP_BACK:
    case GIM_GOAL_REVERSE_CONTINUE: return run_backwards(stepper, stop, err);
    default: return run_forwards(stepper, stop, err);
    }
}
