#include "studio/adoption.h"

static void connect_devices(const gim_reload_targets *targets, bool is_new_file) {
    gim_shader_traits traits = gim_shader_get_traits(targets->player->shader);
    gim_messages *messages = targets->messages;
    if (targets->speaker) {
        gim_error problem;
        if (!gim_speaker_configure(targets->speaker, traits.has_sound, traits.reads_microphone,
                                   &problem))
            gim_messages_tell(messages, GIM_REPORT_NOTE, problem.message);
        else if (traits.reads_microphone && is_new_file)
            gim_messages_tell(messages, GIM_REPORT_NOTE,
                              "this shader is listening to the microphone; --mute prevents that");
    }
    if (traits.reads_keyboard && is_new_file)
        gim_messages_tell(messages, GIM_REPORT_NOTE,
                          "this shader reads the keyboard, so hold Ctrl for gimbal's own keys");
}

static void update_viewer(const gim_reload_targets *targets, bool is_new_file) {
    gim_viewer *viewer = targets->viewer;
    const gim_shader *shader = targets->player->shader;
    if (is_new_file) {
        viewer->has_chosen_pass = false;
        viewer->has_pin = false;
    } else if (viewer->has_chosen_pass) {
        /* The shader may have fewer passes now. */
        gim_viewer_choose_pass(viewer, shader, viewer->chosen_pass);
    }
}

/* A mistyped name ends the program, unless the user has already been at work on an error. */
static bool check_first_parameters(const gim_reload_targets *targets, gim_error *err) {
    if (gim_shader_check_parameters(targets->player->shader, err))
        return true;
    if (!gim_messages_has_error(targets->messages))
        return false;
    gim_messages_warn(targets->messages, err);
    return true;
}

/* The picture stays as it is. After a failure the plain programs carry on, so nothing is said. */
static void adopt_tuned(const gim_reload *reload, const gim_reload_targets *targets) {
    if (!gim_player_adopt(targets->player, reload->shader, GIM_INHERIT_CLONE, NULL))
        return;
    gim_inspector_note_picture(targets->inspector);
    gim_messages_report(targets->messages, &(gim_report){.kind = GIM_REPORT_OPTIMIZED});
}

static void adopt_exact(const gim_reload *reload, const gim_reload_targets *targets) {
    if (!gim_player_adopt(targets->player, reload->shader, reload->inheritance, NULL))
        return;
    gim_player_redraw(targets->player);
    gim_inspector_reset(targets->inspector);
    gim_navigator_reset(targets->navigator);
}

void gim_reload_follow(const gim_reload *reload, const gim_reload_targets *targets,
                       bool is_new_file) {
    gim_inspector_reset(targets->inspector);
    gim_navigator_reset(targets->navigator);
    update_viewer(targets, is_new_file);
    gim_inspector_follow_choice(targets->inspector, targets->player->shader, targets->viewer);
    connect_devices(targets, is_new_file);
    gim_messages_enter_shader(targets->messages, targets->player->shader);
    if (reload->watch_error.status != GIM_OK)
        gim_messages_warn(targets->messages, &reload->watch_error);
}

bool gim_reload_adopt(const gim_reload *reload, const gim_reload_targets *targets, gim_error *err) {
    if (reload->kind == GIM_RELOAD_TUNED) {
        adopt_tuned(reload, targets);
        return true;
    }
    if (reload->kind == GIM_RELOAD_EXACT) {
        adopt_exact(reload, targets);
        return true;
    }
    gim_window_set_title(targets->window, reload->path);
    bool is_first = !gim_player_has_shader(targets->player);
    bool is_other_file = reload->inheritance == GIM_INHERIT_OTHER;

    if (!reload->shader) {
        gim_messages_show_errors(targets->messages, &reload->error, reload->errors);
        return true;
    }
    gim_error problem;
    if (!gim_player_adopt(targets->player, reload->shader, reload->inheritance, &problem)) {
        gim_messages_show_error(targets->messages, &problem);
        return true;
    }
    if (is_first && !is_other_file && !check_first_parameters(targets, err))
        return false;
    gim_reload_follow(reload, targets, is_first || is_other_file);
    return true;
}
