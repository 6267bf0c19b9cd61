/* The requests that begin and end a debugging session, and that choose what it traces. */
#include <uv.h>

#include "cli/watchdog.h"
#include "dap/adapter.h"
#include "error_list.h"

/* A launch's args are those of `trace`, without the ones that shape its output. */
static const gim_command LAUNCH = {.name = "trace",
                                   .flag = GIM_COMMAND_LAUNCH,
                                   .operands = "FILE",
                                   .min_operands = 1,
                                   .max_operands = 1};

static bool is_set(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

json_t *gim_dap_initialize(gim_dap *dap, const json_t *arguments, gim_error *err) {
    static const char *const SUPPORTED[] = {"supportsConfigurationDoneRequest",
                                            "supportsConditionalBreakpoints",
                                            "supportsHitConditionalBreakpoints",
                                            "supportsEvaluateForHovers",
                                            "supportsExceptionInfoRequest",
                                            "supportsRestartRequest",
                                            "supportsStepBack",
                                            "supportsTerminateRequest",
                                            "supportsClipboardContext"};
    if (dap->is_initialized)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "the adapter has already been initialised");
    if (gim_equal(gim_json_string(arguments, "pathFormat"), "uri"))
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "pathFormat: only \"path\" is supported");
    dap->is_initialized = true;
    dap->first_line = json_is_false(json_object_get(arguments, "linesStartAt1")) ? 0 : 1;
    dap->first_column = json_is_false(json_object_get(arguments, "columnsStartAt1")) ? 0 : 1;
    json_t *capabilities = json_pack(
        "{s[{ss ss ss sb}]}", "exceptionBreakpointFilters", "filter", "nan", "label", "First NaN",
        "description", "Stop before the first statement that writes a NaN", "default", false);
    for (int i = 0; i < GIM_COUNT(SUPPORTED); i++)
        json_object_set_new(capabilities, SUPPORTED[i], json_true());
    return capabilities;
}

static bool enter_folder(const json_t *launch, gim_error *err) {
    const char *folder = gim_json_string(launch, "cwd");
    int result = *folder ? uv_chdir(folder) : 0;
    if (result < 0)
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cwd: cannot enter '%s': %s", folder,
                        uv_strerror(result));
    return true;
}

static bool parse_launch(const json_t *launch, gim_arguments *arguments, gim_error *err) {
    const char *program = gim_json_string(launch, "program");
    if (!*program)
        return gim_fail(err, GIM_CODE_ARGUMENT, "launch needs a \"program\": a shader or a test");
    const json_t *args = json_object_get(launch, "args");
    if (args && !json_is_null(args) && !json_is_array(args))
        return gim_fail(err, GIM_CODE_ARGUMENT, "\"args\" must be an array of strings");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(args); i++) {
        const char *word = json_string_value(json_array_get(args, i));
        if (!word)
            return gim_fail(err, GIM_CODE_ARGUMENT, "\"args\" must be an array of strings");
        g_strv_builder_add(builder, word);
    }
    g_strv_builder_add_many(builder, "--", program, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (!enter_folder(launch, err))
        return false;
    return gim_arguments_parse(arguments, &LAUNCH, (const char *const *)words, err);
}

/* All that a launch says about which frame to trace, which leaves out the pixel. */
static json_t *frame_key(const json_t *launch) {
    json_t *key =
        json_pack("[ss]", gim_json_string(launch, "program"), gim_json_string(launch, "cwd"));
    const json_t *args = json_object_get(launch, "args");
    for (size_t i = 0; i < json_array_size(args); i++) {
        json_t *word = json_array_get(args, i);
        if (gim_equal(json_string_value(word), "--pixel"))
            i++;
        else if (!g_str_has_prefix(json_string_value(word), "--pixel="))
            json_array_append(key, word);
    }
    return key;
}

/* Whether the launch asks for the frame that is open, from files that have not changed. */
static bool has_frame_of(const gim_dap *dap, const json_t *launch) {
    const gim_shader *shader = dap->target.session.shader;
    if (!shader || gim_shader_playback(shader).replays_events)
        return false;
    g_autoptr(json_t) wanted = frame_key(launch);
    g_autoptr(json_t) open = frame_key(dap->launch);
    if (!json_equal(wanted, open))
        return false;
    gim_shader_desc desc = gim_cli_shader(&dap->arguments, gim_operand(&dap->arguments, 0));
    gim_shader *reread = gim_shader_open(NULL, &desc, NULL);
    bool is_same =
        gim_equal(gim_shader_files(reread)->fingerprint, gim_shader_files(shader)->fingerprint);
    gim_shader_destroy(&reread);
    return is_same;
}

void gim_dap_close(gim_dap *dap) {
    gim_dap_forget_view(dap);
    gim_stepper_attach(&dap->stepper, NULL, false);
    gim_trace_target_clear(&dap->target);
    gim_arguments_clear(&dap->arguments);
    dap->state = GIM_DAP_IDLE;
}

/* Shows all the errors in the console, and puts as many as fit in the failure's message. */
static void report_errors(const gim_diagnostics *collected, gim_error *err) {
    g_autoptr(gim_diagnostics) errors = gim_errors_of_failure(err, collected);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; gim_diagnostics_at(errors, i); i++)
        gim_append_diagnostic(text, gim_diagnostics_at(errors, i));
    gim_dap_output("stderr", text->str);
    gim_error_set(err, err->code, "%s", g_strchomp(text->str));
}

static void report_notes(const gim_trace_target *target) {
    g_autoptr(GString) text = g_string_new(NULL);
    const gim_shader *shader = target->session.shader;
    for (size_t i = 0; shader && gim_shader_diagnostic(shader, i); i++)
        gim_append_diagnostic(text, gim_shader_diagnostic(shader, i));
    if (target->test)
        gim_append_trace_verdict(text, target);
    if (text->len)
        gim_dap_output("console", text->str);
}

/* The process ends after this. */
static void on_timeout(void *self, const gim_error *error) {
    g_autofree char *text = g_strconcat(error->message, "\n", NULL);
    gim_dap_output("important", text);
    gim_dap_event("terminated", json_object());
}

/* Takes the arguments if it succeeds. A failure leaves what was launched before, so a restart after
 * a bad edit does not end the session. */
static bool replace_target(gim_dap *dap, gim_arguments *arguments, gim_error *err) {
    gim_trace_target target = {0};
    gim_watchdog_arm(arguments->timeout.value, on_timeout, NULL);
    bool is_open = gim_trace_target_open(&target, arguments, err);
    gim_watchdog_arm(0, NULL, NULL);
    if (!is_open) {
        /* This hands over the shader's errors. */
        gim_trace_target_clear(&target);
        report_errors(arguments->shader_errors, err);
        return false;
    }
    gim_dap_close(dap);
    dap->target = target;
    dap->arguments = *arguments;
    *arguments = (gim_arguments){0};
    report_notes(&dap->target);
    return true;
}

static void start(gim_dap *dap) {
    bool stops_on_entry = is_set(dap->launch, "stopOnEntry") && !is_set(dap->launch, "noDebug");
    gim_dap_resume(dap, stops_on_entry ? GIM_GOAL_ENTRY : GIM_GOAL_RUN);
}

static bool launch_anew(gim_dap *dap, const json_t *launch, gim_error *err) {
    g_auto(gim_arguments) arguments = {0};
    if (!parse_launch(launch, &arguments, err))
        return false;
    if (has_frame_of(dap, launch)) {
        if (!gim_trace_target_move(&dap->target, &arguments.pixel, err))
            return false;
    } else if (!replace_target(dap, &arguments, err)) {
        return false;
    }
    json_t *copy = json_deep_copy(launch);
    json_decref(dap->launch);
    dap->launch = copy;
    gim_dap_attach(dap);
    dap->state = GIM_DAP_LAUNCHED;
    if (dap->is_configured)
        start(dap);
    return true;
}

json_t *gim_dap_launch(gim_dap *dap, const json_t *arguments, gim_error *err) {
    return launch_anew(dap, arguments, err) ? json_object() : NULL;
}

json_t *gim_dap_restart(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const json_t *launch = json_object_get(arguments, "arguments");
    if (launch_anew(dap, launch ? launch : dap->launch, err))
        return json_object();
    if (!dap->target.trace)
        return NULL;
    /* VS Code can neither use nor close a session whose restart was refused. */
    g_autofree char *text = g_strdup_printf("Not restarted, so this is the earlier run. %.*s\n",
                                            (int)strcspn(err->message, "\n"), err->message);
    gim_dap_output("important", text);
    dap->stepper.wanted = dap->stepper.at;
    gim_dap_resume(dap, GIM_GOAL_VISIT);
    return json_object();
}

json_t *gim_dap_configuration_done(gim_dap *dap, const json_t *arguments, gim_error *err) {
    dap->is_configured = true;
    if (dap->state == GIM_DAP_LAUNCHED)
        start(dap);
    return json_object();
}

json_t *gim_dap_terminate(gim_dap *dap, const json_t *arguments, gim_error *err) {
    gim_dap_close(dap);
    gim_dap_event("terminated", json_object());
    return json_object();
}

json_t *gim_dap_disconnect(gim_dap *dap, const json_t *arguments, gim_error *err) {
    dap->must_exit = true;
    return json_object();
}

bool gim_dap_change_pixel(gim_dap *dap, const char *text, gim_error *err) {
    gim_pixel_argument pixel;
    if (!gim_pixel_read(text, &pixel, err))
        return false;
    if (!gim_trace_target_move(&dap->target, &pixel, err))
        return false;
    dap->stepper.wanted = dap->stepper.at;
    gim_dap_attach(dap);
    gim_dap_resume(dap, GIM_GOAL_VISIT);
    return true;
}

bool gim_dap_verify(gim_dap *dap, gim_error *err) {
    if (!dap->must_verify)
        return true;
    dap->must_verify = false;
    dap->has_outcome = gim_trace_verify(dap->target.trace, &dap->outcome, err);
    if (dap->has_outcome && dap->outcome.differs) {
        g_autoptr(GString) text = g_string_new(NULL);
        gim_append_trace_color(text, &dap->target, &dap->outcome);
        gim_append_trace_difference(text, &dap->outcome);
        gim_dap_output("important", text->str);
    }
    return dap->has_outcome;
}
