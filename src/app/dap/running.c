/* The requests that set breakpoints and move through the trace, and the events that follow. */
#include "dap/adapter.h"
#include "dap/sources.h"

/* How the editor is told of each stop. */
static const struct {
    const char *reason, *description;
} STOPS[] = {
    [GIM_STOP_ENTRY] = {.reason = "entry"},
    [GIM_STOP_STEP] = {.reason = "step"},
    [GIM_STOP_PAUSE] = {.reason = "pause"},
    [GIM_STOP_BREAKPOINT] = {.reason = "breakpoint"},
    [GIM_STOP_NAN] = {.reason = "exception", .description = "Paused before the first NaN"},
    [GIM_STOP_ASSERTION] = {.reason = "exception", .description = "Paused on a failed assertion"},
    [GIM_STOP_END] = {.reason = "step", .description = "Paused after the last statement"},
};

static json_t *breakpoint_json(gim_dap *dap, const gim_breakpoint *breakpoint) {
    bool is_placed = dap->stepper.trace && breakpoint->site_count;
    json_t *object = json_pack("{si sb}", "id", breakpoint->id, "verified", is_placed);
    if (is_placed)
        return gim_dap_add_place(dap, object, breakpoint->sites[0].statement);
    const char *message = dap->stepper.trace ? breakpoint->problem.message : "nothing is launched";
    json_object_set_new(object, "message", gim_json_text(message));
    json_object_set_new(object, "reason", json_string(dap->stepper.trace ? "failed" : "pending"));
    return object;
}

void gim_dap_attach(gim_dap *dap) {
    gim_dap_forget_view(dap);
    dap->must_verify = !dap->target.test;
    dap->has_outcome = false;
    gim_stepper_attach(&dap->stepper, dap->target.trace, dap->target.test != NULL);
    GIM_EACH_POINTER (gim_breakpoint, breakpoint, dap->stepper.breakpoints)
        gim_dap_event("breakpoint", json_pack("{ss so}", "reason", "changed", "breakpoint",
                                              breakpoint_json(dap, breakpoint)));
}

static char *trimmed_member(const json_t *object, const char *key) {
    return g_strstrip(g_strdup(gim_json_string(object, key)));
}

static gim_breakpoint *add_breakpoint(gim_dap *dap, const char *file, const json_t *wanted) {
    int column = gim_dap_integer(wanted, "column", -1);
    dap->last_breakpoint_id++;
    gim_breakpoint *breakpoint = g_new(gim_breakpoint, 1);
    *breakpoint = (gim_breakpoint){.id = dap->last_breakpoint_id,
                                   .file = g_strdup(file),
                                   .line = gim_dap_integer(wanted, "line", 0) + 1 - dap->first_line,
                                   .column = column < 0 ? 0 : column + 1 - dap->first_column,
                                   .condition = trimmed_member(wanted, "condition"),
                                   .hit_condition = trimmed_member(wanted, "hitCondition")};
    g_ptr_array_add(dap->stepper.breakpoints, breakpoint);
    if (dap->stepper.trace)
        gim_breakpoint_place(breakpoint, dap->stepper.trace);
    return breakpoint;
}

json_t *gim_dap_set_breakpoints(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const char *path = gim_source_path(dap->numbered_sources, json_object_get(arguments, "source"));
    if (!path)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "setBreakpoints needs a known source");
    const json_t *wanted = json_object_get(arguments, "breakpoints");
    for (size_t i = 0; i < json_array_size(wanted); i++)
        if (gim_dap_integer(json_array_get(wanted, i), "line", -1) < dap->first_line)
            return gim_fail_null(err, GIM_CODE_ARGUMENT, "each breakpoint needs a line");

    g_autofree char *file = gim_source_key(path);
    GPtrArray *breakpoints = dap->stepper.breakpoints;
    for (guint i = breakpoints->len; i > 0; i--) {
        const gim_breakpoint *old = breakpoints->pdata[i - 1];
        if (gim_equal(old->file, file))
            g_ptr_array_remove_index(breakpoints, i - 1);
    }
    json_t *placed = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const gim_breakpoint *added = add_breakpoint(dap, file, json_array_get(wanted, i));
        json_array_append_new(placed, breakpoint_json(dap, added));
    }
    gim_stepper_recount(&dap->stepper);
    return json_pack("{so}", "breakpoints", placed);
}

json_t *gim_dap_set_exception_breakpoints(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const json_t *filters = json_object_get(arguments, "filters");
    json_t *results = json_array();
    dap->stepper.stops_at_nan = false;
    for (size_t i = 0; i < json_array_size(filters); i++) {
        bool is_nan = g_strcmp0(json_string_value(json_array_get(filters, i)), "nan") == 0;
        if (is_nan)
            dap->stepper.stops_at_nan = true;
        json_array_append_new(results, json_pack("{sb ss*}", "verified", is_nan, "message",
                                                 is_nan ? NULL : "the only filter is \"nan\""));
    }
    return json_pack("{so}", "breakpoints", results);
}

static bool is_within(const gim_range *inner, const gim_range *outer) {
    if (!gim_equal(inner->path, outer->path))
        return false;
    bool starts_before =
        inner->line < outer->line || (inner->line == outer->line && inner->column < outer->column);
    bool starts_after = inner->line > outer->end_line ||
                        (inner->line == outer->end_line && inner->column >= outer->end_column);
    return !starts_before && !starts_after;
}

/* What is wrong with the statement that it has stopped at, or NULL. */
static const char *fault_text(const gim_dap *dap) {
    if (dap->stop == GIM_STOP_NAN)
        return "This statement writes the run's first NaN";
    if (dap->stop != GIM_STOP_ASSERTION)
        return NULL;
    const gim_range *range = &dap->stepper.statements[dap->stepper.at.statement].range;
    const gim_test_result *test = dap->target.test;
    for (size_t i = 0; i < test->failure_count; i++)
        if (is_within(&test->failures[i].diagnostic.range, range))
            return test->failures[i].diagnostic.message;
    return "This assertion fails";
}

json_t *gim_dap_exception_info(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const char *text = fault_text(dap);
    if (!text)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "it has not stopped at a NaN or an assertion");
    return json_pack("{ss so ss}", "exceptionId", dap->stop == GIM_STOP_NAN ? "NaN" : "assertion",
                     "description", gim_json_text(text), "breakMode", "always");
}

static void report_stop(gim_dap *dap) {
    dap->state = GIM_DAP_STOPPED;
    json_t *body = json_pack("{ss ss* si sb}", "reason", STOPS[dap->stop].reason, "description",
                             STOPS[dap->stop].description, "threadId", GIM_DAP_THREAD,
                             "allThreadsStopped", true);
    const char *text = fault_text(dap);
    if (text)
        json_object_set_new(body, "text", gim_json_text(text));
    if (dap->stop == GIM_STOP_BREAKPOINT) {
        json_t *ids = json_array();
        GIM_EACH (int, id, dap->stepper.hit_ids)
            json_array_append_new(ids, json_integer(*id));
        json_object_set_new(body, "hitBreakpointIds", ids);
    }
    gim_dap_event("stopped", body);
}

static void end(gim_dap *dap, gim_exit_status status) {
    dap->state = GIM_DAP_IDLE;
    gim_dap_event("exited", json_pack("{si}", "exitCode", status));
    gim_dap_event("terminated", json_object());
}

static void end_with_error(gim_dap *dap, const gim_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    gim_diagnostic diagnostic = gim_error_diagnostic(error, GIM_SEVERITY_ERROR);
    gim_append_diagnostic(text, &diagnostic);
    gim_dap_output("important", text->str);
    end(dap, gim_exit_status_of(error->code));
}

static void finish(gim_dap *dap) {
    gim_error error;
    if (!gim_dap_verify(dap, &error)) {
        end_with_error(dap, &error);
        return;
    }
    if (dap->has_outcome) {
        g_autoptr(GString) text = g_string_new(NULL);
        gim_append_trace_color(text, &dap->target, &dap->outcome);
        gim_dap_output("stdout", text->str);
    }
    bool has_failed = dap->target.test && dap->target.test->failure_count;
    end(dap, has_failed ? GIM_EXIT_FAILED : GIM_EXIT_SUCCESS);
}

void gim_dap_run(gim_dap *dap) {
    gim_error error;
    if (json_is_true(json_object_get(dap->launch, "noDebug"))) {
        finish(dap);
        return;
    }
    if (!gim_stepper_run(&dap->stepper, &dap->stop, &error))
        end_with_error(dap, &error);
    else if (dap->stop == GIM_STOP_FINISHED)
        finish(dap);
    else if (dap->stop != GIM_STOP_NONE)
        report_stop(dap);
}

void gim_dap_resume(gim_dap *dap, gim_goal goal) {
    gim_dap_forget_view(dap);
    gim_stepper_aim(&dap->stepper, goal);
    dap->state = GIM_DAP_RUNNING;
}

static json_t *resume(gim_dap *dap, gim_goal goal) {
    gim_dap_resume(dap, goal);
    return json_object();
}

json_t *gim_dap_continue(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_CONTINUE);
}

json_t *gim_dap_next(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_NEXT);
}

json_t *gim_dap_step_in(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_STEP_IN);
}

json_t *gim_dap_step_out(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_STEP_OUT);
}

json_t *gim_dap_step_back(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_STEP_BACK);
}

json_t *gim_dap_reverse_continue(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return resume(dap, GIM_GOAL_REVERSE_CONTINUE);
}

/* It may have stopped by itself while the request was on its way. */
json_t *gim_dap_pause(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return dap->state == GIM_DAP_RUNNING ? resume(dap, GIM_GOAL_PAUSE) : json_object();
}
