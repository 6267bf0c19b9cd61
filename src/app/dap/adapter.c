/* `gimbal dap`: the loop that gives each request to its handler, and runs the trace in between. */
#include "dap/adapter.h"

#include "dap/sources.h"
#include "framing.h"

/* After a stop, an editor asks for the stack and the variables. Once it has been silent for this
 * long it has them, and slow work that can wait begins. */
enum { QUIET_MS = 700 };

typedef struct {
    const char *name;
    gim_dap_request *handle;
    bool needs_stop;
} command;

static const command COMMANDS[] = {
    {.name = "initialize", .handle = gim_dap_initialize},
    {.name = "launch", .handle = gim_dap_launch},
    {.name = "configurationDone", .handle = gim_dap_configuration_done},
    {.name = "restart", .handle = gim_dap_restart},
    {.name = "terminate", .handle = gim_dap_terminate},
    {.name = "disconnect", .handle = gim_dap_disconnect},
    {.name = "setBreakpoints", .handle = gim_dap_set_breakpoints},
    {.name = "setExceptionBreakpoints", .handle = gim_dap_set_exception_breakpoints},
    {.name = "threads", .handle = gim_dap_threads},
    {.name = "source", .handle = gim_dap_source},
    {.name = "pause", .handle = gim_dap_pause},
    {.name = "continue", .handle = gim_dap_continue, .needs_stop = true},
    {.name = "next", .handle = gim_dap_next, .needs_stop = true},
    {.name = "stepIn", .handle = gim_dap_step_in, .needs_stop = true},
    {.name = "stepOut", .handle = gim_dap_step_out, .needs_stop = true},
    {.name = "stepBack", .handle = gim_dap_step_back, .needs_stop = true},
    {.name = "reverseContinue", .handle = gim_dap_reverse_continue, .needs_stop = true},
    {.name = "exceptionInfo", .handle = gim_dap_exception_info, .needs_stop = true},
    {.name = "stackTrace", .handle = gim_dap_stack_trace, .needs_stop = true},
    {.name = "scopes", .handle = gim_dap_scopes, .needs_stop = true},
    {.name = "variables", .handle = gim_dap_variables, .needs_stop = true},
    {.name = "evaluate", .handle = gim_dap_evaluate, .needs_stop = true},
};

/* The watchdog's thread may send too. */
static void send_message(const char *type, json_t *message) {
    static int sent;
    json_object_set_new(message, "seq", json_integer(g_atomic_int_add(&sent, 1) + 1));
    json_object_set_new(message, "type", json_string(type));
    gim_framing_send(message);
}

void gim_dap_event(const char *name, json_t *body) {
    send_message("event", json_pack("{ss so}", "event", name, "body", body));
}

void gim_dap_output(const char *category, const char *text) {
    gim_dap_event("output",
                  json_pack("{ss so}", "category", category, "output", gim_json_text(text)));
}

int gim_dap_integer(const json_t *object, const char *key, int otherwise) {
    const json_t *member = json_object_get(object, key);
    double number = json_number_value(member);
    bool fits = json_is_number(member) && number == floor(number) && fabs(number) < G_MAXINT;
    return fits ? (int)number : otherwise;
}

/* The end is left out. VS Code would select up to it, and a stray key would replace the statement.
 */
json_t *gim_dap_add_place(gim_dap *dap, json_t *object, int statement) {
    const gim_range *range = &dap->stepper.statements[statement].range;
    int line_shift = dap->first_line - 1;
    int column_shift = dap->first_column - 1;
    json_object_set_new(object, "source", gim_source_json(dap->numbered_sources, range->path));
    json_object_set_new(object, "line", json_integer(range->line + line_shift));
    json_object_set_new(object, "column", json_integer(range->column + column_shift));
    return object;
}

static json_t *handle(gim_dap *dap, const char *name, const json_t *arguments, gim_error *err) {
    for (int i = 0; i < GIM_COUNT(COMMANDS); i++) {
        if (!gim_equal(COMMANDS[i].name, name))
            continue;
        if (COMMANDS[i].needs_stop && dap->state != GIM_DAP_STOPPED)
            return gim_fail_null(err, GIM_CODE_ARGUMENT, "%s: nothing is stopped", name);
        return COMMANDS[i].handle(dap, arguments, err);
    }
    return gim_fail_null(err, GIM_CODE_ARGUMENT, "there is no request '%s'", name);
}

/* Only a launch needs an alert. An editor shows any other failure in its place, as for a watch, or
 * has caused it itself by asking about a stop that has passed. */
static json_t *failure_json(const char *name, const gim_error *error) {
    return json_pack("{s{si so sb}}", "error", "id", error->code, "format",
                     gim_json_text(error->message), "showUser", gim_equal(name, "launch"));
}

static void answer(gim_dap *dap, const json_t *request) {
    const char *name = gim_json_string(request, "command");
    gim_error error = {0};
    bool was_initialized = dap->is_initialized;
    json_t *body = handle(dap, name, json_object_get(request, "arguments"), &error);
    json_t *response = json_pack("{si ss sb}", "request_seq", gim_dap_integer(request, "seq", 0),
                                 "command", name, "success", body != NULL);
    if (!body)
        json_object_set_new(response, "message", gim_json_text(error.message));
    json_object_set_new(response, "body", body ? body : failure_json(name, &error));
    send_message("response", response);
    if (dap->is_initialized && !was_initialized)
        gim_dap_event("initialized", json_object());
}

/* What is not a request cannot be answered, so the console is told. */
static void complain(const char *problem) {
    g_autofree char *text = g_strdup_printf("gimbal: %s\n", problem);
    gim_dap_output("stderr", text);
}

static void take_message(gim_dap *dap) {
    g_autoptr(json_t) message = NULL;
    gim_error problem;
    if (!gim_framing_receive(&message, &problem))
        dap->must_exit = true;
    else if (!message)
        complain(problem.message);
    else if (gim_equal(gim_json_string(message, "type"), "request"))
        answer(dap, message);
    else
        complain("a message is not a request");
}

static void verify_when_quiet(gim_dap *dap) {
    gim_error error;
    if (dap->state != GIM_DAP_STOPPED || !dap->must_verify || gim_framing_wait(QUIET_MS))
        return;
    if (!gim_dap_verify(dap, &error))
        complain(error.message);
}

bool gim_command_dap(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (!gim_framing_start(err))
        return false;
    gim_dap dap = {.first_line = 1,
                   .first_column = 1,
                   .numbered_sources = g_ptr_array_new_with_free_func(g_free)};
    gim_stepper_init(&dap.stepper);
    while (!dap.must_exit) {
        if (dap.state == GIM_DAP_RUNNING)
            gim_dap_run(&dap);
        verify_when_quiet(&dap);
        if (dap.state != GIM_DAP_RUNNING || gim_framing_has_input())
            take_message(&dap);
    }
    gim_dap_close(&dap);
    gim_stepper_clear(&dap.stepper);
    g_ptr_array_unref(dap.numbered_sources);
    json_decref(dap.launch);
    return true;
}
