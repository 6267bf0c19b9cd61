#include "cli/commands.h"
#include "cli/watchdog.h"
#include "export/overwrite.h"
#include "formats/format.h"
#include "playback/options.h"
#include "studio/studio.h"

static void print_as_json(void *unused, const json_t *event) {
    gim_print_document(event);
    if (gim_equal(gim_json_string(event, "event"), "diagnostic"))
        gim_print_diagnostic(event);
}

static void print_as_text(void *unused, const json_t *event) {
    const char *kind = gim_json_string(event, "event"),
               *message = gim_json_string(event, "message");
    if (gim_equal(kind, "diagnostic"))
        gim_print_diagnostic(event);
    else if (gim_equal(kind, "reload") && json_is_true(json_object_get(event, "ok")))
        gim_print_line(stdout, "%s: loaded in %.0f ms", gim_json_string(event, "file"),
                       json_real_value(json_object_get(event, "milliseconds")));
    else if (gim_equal(kind, "rate"))
        gim_print_line(stdout, "%.1f frames a second",
                       json_real_value(json_object_get(event, "fps")));
    else if (gim_one_of(kind, "note warning"))
        gim_print_line(stderr, "gimbal: %s: %s", kind, message);
    else if (*message)
        gim_print_line(stdout, "%s%s", gim_one_of(kind, "screenshot recording") ? "saved " : "",
                       message);
}

/* A shader with errors opens the window and waits, but a mistyped path should not. */
static bool check_paths(const gim_studio_desc *desc, gim_error *err) {
    const char *path = desc->shader.path;
    if (!desc->shader.source && !g_file_test(path, G_FILE_TEST_EXISTS))
        return gim_fail(err, GIM_CODE_CANNOT_READ,
                        "'%s' does not exist; `gimbal new` starts a shader", path);
    if (!desc->events_path)
        return true;
    gim_shader_desc shader = desc->shader;
    shader.stand_ins = true;
    g_autoptr(gim_project) project = gim_project_new(&shader, NULL);
    gim_error shown_by_window;
    gim_project_load(project, &shader, &shown_by_window);
    g_autoptr(gim_inputs) inputs = gim_inputs_new();
    gim_inputs_add_project(inputs, project);
    gim_inputs_add_events(inputs, desc->options);
    if (gim_overwrite_rehearse(desc->events_path, GIM_FILE_EVENTS, inputs, err))
        return true;
    gim_error_prefix(err, "--record-events");
    return false;
}

int gim_command_run(const gim_arguments *arguments, gim_error *err) {
    gim_studio_desc desc = {
        .shader = gim_cli_shader_or_template(arguments, gim_operand(arguments, 0)),
        .options = gim_playback_arguments(arguments),
        .paused = gim_argument(arguments, "paused"),
        .hide_overlay = gim_argument(arguments, "no-overlay"),
        .mute = gim_argument(arguments, "mute"),
        .allow_cut_loops = gim_argument(arguments, "allow-cut-loops"),
        .reports_rate = gim_argument(arguments, "stats"),
        .events_path = gim_argument(arguments, "record-events"),
        .report = gim_argument(arguments, "json") ? print_as_json : print_as_text,
    };
    g_autoptr(gim_playback) rehearsal = gim_playback_new();
    if (!gim_options_apply(rehearsal, desc.options, err) ||
        !gim_cli_frames(arguments, rehearsal, &desc.frames, err) || !check_paths(&desc, err))
        return -1;
    g_autoptr(gim_studio) studio = gim_studio_open(&desc, err);
    if (!studio && err->status == GIM_ERR_GL) {
        g_autofree char *reason = g_strdup(err->message);
        gim_error_set(err, GIM_CODE_NO_CONTEXT,
                      "%s. `gimbal render FILE -o picture.png` draws headless, with no display",
                      reason);
    }
    if (!studio)
        return -1;
    gim_watchdog_quit_with(gim_studio_quit, studio);
    bool ran = gim_studio_run(studio, err);
    gim_watchdog_quit_with(NULL, NULL);
    return ran ? 0 : -1;
}
