#include "base/cleanup.h"
#include "base/os.h"
#include "cli/commands.h"
#include "cli/driver_settings.h"
#include "cli/run_report.h"
#include "cli/watchdog.h"
#include "studio/studio.h"

static bool read_frame_limit(const gim_arguments *arguments, int *frames, gim_error *err) {
    gim_shader *empty = gim_shader_open(NULL, &(gim_shader_desc){.path = NULL},
                                        &(gim_shader_options){.settings = arguments->settings});
    double fps = gim_shader_playback(empty).fps;
    gim_shader_destroy(&empty);
    return gim_cli_frames(arguments, fps, frames, err);
}

/* The file is written on closing, which is too late to learn that it may not be. */
static bool check_events_path(const gim_studio_desc *desc, gim_error *err) {
    gim_shader_desc files = desc->shader;
    files.stand_ins = true;
    gim_shader_options options = {.provider = gim_unsaved_provider(desc->unsaved),
                                  .settings = desc->settings};
    gim_shader *shader = gim_shader_open(NULL, &files, &options);
    bool is_allowed = gim_shader_check_output(shader, desc->events_path, GIM_FILE_EVENTS, err);
    gim_shader_destroy(&shader);
    if (!is_allowed)
        gim_error_prefix(err, "--record-events");
    return is_allowed;
}

/* A shader with errors opens the window and waits, but a mistyped path should not. */
static bool check_paths(const gim_studio_desc *desc, gim_error *err) {
    const char *path = desc->shader.path;
    bool has_text = desc->shader.source || gim_unsaved_has(desc->unsaved, path);
    if (!has_text && !g_file_test(path, G_FILE_TEST_EXISTS))
        return gim_fail(err, GIM_CODE_CANNOT_READ,
                        "'%s' does not exist; `gimbal new` starts a shader", path);
    return !desc->events_path || check_events_path(desc, err);
}

static void suggest_headless(gim_error *err) {
    g_autofree char *reason = g_strdup(err->message);
    gim_error_set(err, GIM_CODE_NO_CONTEXT,
                  "%s. `gimbal render FILE -o picture.png` draws headless, with no display",
                  reason);
}

/* Exit handlers would pull the compiler and the driver from under the thread that is using them.
 * `error` is NULL after a success. */
G_GNUC_NORETURN static void exit_during_compile(const gim_error *error, bool as_json) {
    if (error)
        gim_print_failure(error, as_json);
    fflush(stdout);
    gim_cleanup_before_exit();
    gim_os_exit_now(error ? (int)gim_exit_status_of(error->code) : GIM_EXIT_SUCCESS);
}

static bool choose_expression(const gim_arguments *arguments, gim_expression_choice *choice,
                              gim_error *err) {
    gim_expression expression;
    if (!gim_cli_expression(arguments, &expression, err))
        return false;
    gim_expression_choice_set(choice, &expression);
    return true;
}

bool gim_command_run(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    static gim_expression_choice expression;
    if (arguments->show && !choose_expression(arguments, &expression, err))
        return false;
    gim_studio_desc desc = {
        .shader = gim_cli_shader_or_template(arguments, gim_operand(arguments, 0)),
        .expression = &expression,
        .settings = arguments->settings,
        .context = {.opened = gim_driver_opened},
        .supersample = arguments->supersample.is_given ? arguments->supersample.value : 0,
        .starts_paused = arguments->paused,
        .hides_overlay = arguments->no_overlay,
        .is_muted = arguments->mute,
        .allow_cut_loops = arguments->allow_cut_loops,
        .max_iterations = arguments->max_iterations.value,
        .events_path = arguments->record_events,
        .remote = {.osc = arguments->osc,
                   .midi = arguments->midi,
                   .bindings = (const char *const *)arguments->bind->pdata},
        .reporter = gim_run_reporter(arguments),
    };
    if (!read_frame_limit(arguments, &desc.frames, err))
        return false;
    if (arguments->unsaved) {
        desc.unsaved = gim_unsaved_start(&expression, err);
        if (!desc.unsaved)
            return false;
    }
    if (!check_paths(&desc, err))
        return false;

    gim_studio *studio = gim_studio_open(&desc, err);
    if (!studio) {
        if (err->status == GIM_ERR_GL)
            suggest_headless(err);
        return false;
    }
    gim_watchdog_quit_with(gim_studio_quit, studio);
    gim_unsaved_quit_with(desc.unsaved, gim_studio_quit, studio);
    bool has_run = gim_studio_run(studio, err) && gim_unsaved_check(desc.unsaved, err);
    gim_unsaved_quit_with(desc.unsaved, NULL, NULL);
    gim_watchdog_quit_with(NULL, NULL);
    if (!gim_studio_close(&studio))
        exit_during_compile(has_run ? NULL : err, arguments->json);
    return has_run;
}
