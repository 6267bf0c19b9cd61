#include "studio/perform.h"

#include "studio/camera_edits.h"
#include "studio/seeking.h"

static const double TURNTABLE_DEGREES_A_SECOND = 20;
/* A slider takes any number that is typed into it. */
static const double MAX_SEEK_SECONDS = 1e7;

static void send_event(const gim_action_targets *targets, gim_event event) {
    if (gim_navigator_intercept(targets->navigator, &event))
        return;
    if (event.kind == GIM_EVENT_SET)
        gim_learning_note_edit(gim_remote_learning(targets->remote), targets->player->shader,
                               &event);
    gim_error problem;
    if (!gim_player_send(targets->player, &event, &problem))
        gim_messages_warn(targets->messages, &problem);

    bool is_drag = event.kind == GIM_EVENT_MOVE &&
                   gim_shader_playback(targets->player->shader).has_button_down;
    if (is_drag || event.kind == GIM_EVENT_WHEEL)
        gim_pacing_note_movement(targets->pacing, gim_now());
}

static void toggle_projection(const gim_action_targets *targets) {
    gim_camera_info camera = gim_shader_camera(targets->player->shader);
    send_event(targets, (gim_event){.kind = GIM_EVENT_PROJECTION,
                                    .is_orthographic = !camera.is_orthographic});
}

static void toggle_turntable(const gim_action_targets *targets) {
    gim_camera_info camera = gim_shader_camera(targets->player->shader);
    double rate = camera.turntable != 0 ? 0 : TURNTABLE_DEGREES_A_SECOND;
    send_event(targets, (gim_event){.kind = GIM_EVENT_SPIN, .amount = rate});
}

static void toggle_flying(const gim_action_targets *targets) {
    gim_camera_info camera = gim_shader_camera(targets->player->shader);
    send_event(targets, (gim_event){.kind = GIM_EVENT_CAMERA, .flies = !camera.flies});
}

static void copy_view(const gim_action_targets *targets) {
    char *options = gim_shader_describe(targets->player->shader);
    glfwSetClipboardString(targets->window->handle, options);
    gim_messages_tell(targets->messages, GIM_REPORT_VIEW, options);
    gim_free(options);
}

static void copy_parameters(const gim_action_targets *targets) {
    char *options = gim_shader_describe_parameters(targets->player->shader);
    glfwSetClipboardString(targets->window->handle, options);
    if (*options)
        gim_messages_tell(targets->messages, GIM_REPORT_PARAMETERS, options);
    else
        gim_messages_tell(targets->messages, GIM_REPORT_NOTE, "every parameter is at its default");
    gim_free(options);
}

static void reset_parameters(const gim_action_targets *targets) {
    const gim_shader *shader = targets->player->shader;
    gim_unsaved_tuning tuning = gim_keeper_find_unsaved(targets->keeper);
    for (size_t i = 0; gim_shader_parameter(shader, i); i++) {
        const char *name = gim_shader_parameter(shader, i)->name;
        send_event(targets,
                   (gim_event){.kind = GIM_EVENT_RESET_PARAMETER, .parameter = {.name = name}});
    }
    gim_keeper_report_if_lost(targets->keeper, &tuning);
}

static void step_back(const gim_action_targets *targets) {
    gim_error problem;
    if (!gim_player_step_back(targets->player, &problem))
        gim_messages_warn(targets->messages, &problem);
}

static void scrub(const gim_action_targets *targets, double time) {
    gim_error problem;
    if (!gim_player_scrub(targets->player, CLAMP(time, 0, MAX_SEEK_SECONDS), &problem))
        gim_messages_warn(targets->messages, &problem);
}

static void set_loop(const gim_action_targets *targets, double seconds) {
    gim_error problem;
    if (!gim_player_set_loop(targets->player, seconds, &problem))
        gim_messages_warn(targets->messages, &problem);
}

static void point_at(const gim_action_targets *targets, gim_parameter_row row) {
    gim_learning_point_at(gim_remote_learning(targets->remote), targets->player->shader, row.name,
                          row.row);
}

static void take_screenshot(const gim_action_targets *targets) {
    if (targets->player->frames_drawn > 0)
        gim_capture_ask_for_screenshot(targets->capture);
}

static void toggle_recording(const gim_action_targets *targets) {
    if (gim_capture_is_recording(targets->capture))
        gim_capture_stop_recording(targets->capture);
    else if (gim_player_has_shader(targets->player))
        gim_capture_start_recording(targets->capture, targets->player->shader);
}

static void pin(const gim_action_targets *targets, gim_point point) {
    gim_viewer *viewer = targets->viewer;
    if (!gim_player_has_shader(targets->player) || !gim_viewer_inspects_pixels(viewer))
        return;
    gim_area pixel = gim_viewer_pixel_at(viewer, targets->window, targets->player->shader, point);
    viewer->has_pin = true;
    viewer->pin_x = pixel.x;
    viewer->pin_y = pixel.y;
}

static void back_out(const gim_action_targets *targets) {
    gim_viewer *viewer = targets->viewer;
    gim_learning *learning = gim_remote_learning(targets->remote);
    if (gim_learning_is_waiting(learning)) {
        gim_learning_stop(learning);
    } else if (viewer->shows[GIM_LAYER_HELP]) {
        gim_viewer_toggle(viewer, GIM_LAYER_HELP);
    } else if (viewer->has_pin) {
        viewer->has_pin = false;
    } else if (viewer->has_expression) {
        gim_inspector_close_expression(targets->inspector, viewer);
        gim_player_redraw_image(targets->player);
    } else if (gim_window_is_full_screen(targets->window)) {
        gim_window_toggle_full_screen(targets->window);
    }
}

static void open_file(const gim_action_targets *targets, const char *path) {
    if (gim_has_extension(path, GIM_PRESET_EXTENSION))
        gim_keeper_recall_preset(targets->keeper, path);
    else if (gim_player_records_events(targets->player))
        gim_messages_tell(targets->messages, GIM_REPORT_WARNING,
                          "another shader cannot be opened while events are recorded");
    else
        gim_reloader_open(targets->reloader, path);
}

void gim_action_perform(const gim_action *action, const gim_action_targets *targets) {
    gim_player *player = targets->player;
    gim_clock *clock = &player->clock;
    switch (action->kind) {
    case GIM_ACTION_NONE: break;
    case GIM_ACTION_SEND: send_event(targets, action->event); break;

    case GIM_ACTION_TOGGLE_PAUSE: gim_player_toggle_pause(player); break;
    case GIM_ACTION_STEP: gim_player_step(player); break;
    case GIM_ACTION_STEP_BACK: step_back(targets); break;
    case GIM_ACTION_REWIND: gim_player_rewind(player); break;
    case GIM_ACTION_SEEK: scrub(targets, action->amount); break;
    case GIM_ACTION_SET_SPEED: gim_clock_set_speed(clock, action->amount, gim_now()); break;
    case GIM_ACTION_SCALE_SPEED:
        gim_clock_set_speed(clock, clock->speed * action->amount, gim_now());
        break;
    case GIM_ACTION_SET_LOOP: set_loop(targets, action->amount); break;

    case GIM_ACTION_GO:
        send_event(targets, (gim_event){.kind = GIM_EVENT_GO, .view = action->view});
        break;
    case GIM_ACTION_PIVOT: gim_navigator_pivot(targets->navigator); break;
    case GIM_ACTION_FRAME_SCENE: gim_navigator_frame(targets->navigator); break;
    case GIM_ACTION_TOGGLE_PROJECTION: toggle_projection(targets); break;
    case GIM_ACTION_TOGGLE_TURNTABLE: toggle_turntable(targets); break;
    case GIM_ACTION_TOGGLE_FLYING: toggle_flying(targets); break;
    case GIM_ACTION_PLACE_CAMERA:
    case GIM_ACTION_ADD_KEYFRAME:
    case GIM_ACTION_REPLACE_KEYFRAME:
    case GIM_ACTION_SHOW_KEYFRAME:
    case GIM_ACTION_PLAY_PATH: gim_edit_camera(action, targets); break;
    case GIM_ACTION_COPY_VIEW: copy_view(targets); break;
    case GIM_ACTION_COPY_PARAMETERS: copy_parameters(targets); break;
    case GIM_ACTION_RESET_PARAMETERS: reset_parameters(targets); break;
    case GIM_ACTION_WRITE_BACK: gim_keeper_write_back(targets->keeper); break;
    case GIM_ACTION_SAVE_PRESET: gim_keeper_save_preset(targets->keeper); break;

    case GIM_ACTION_POINT_AT: point_at(targets, action->parameter_row); break;
    case GIM_ACTION_LEARN: gim_remote_learn(targets->remote); break;

    case GIM_ACTION_TOGGLE_LAYER:
        gim_viewer_toggle(targets->viewer, action->layer);
        gim_player_redraw_image(player);
        break;
    case GIM_ACTION_SHOW_PASS:
        gim_viewer_choose_pass(targets->viewer, player->shader, action->pass);
        gim_player_redraw_image(player);
        break;
    case GIM_ACTION_SHOW_NEXT_PASS:
        gim_viewer_choose_next_pass(targets->viewer, player->shader);
        gim_player_redraw_image(player);
        break;
    case GIM_ACTION_PIN: pin(targets, action->point); break;
    case GIM_ACTION_UNPIN: targets->viewer->has_pin = false; break;

    case GIM_ACTION_SCREENSHOT: take_screenshot(targets); break;
    case GIM_ACTION_TOGGLE_RECORDING: toggle_recording(targets); break;
    case GIM_ACTION_TOGGLE_FULL_SCREEN: gim_window_toggle_full_screen(targets->window); break;
    case GIM_ACTION_BACK_OUT: back_out(targets); break;
    case GIM_ACTION_OPEN: open_file(targets, action->path); break;
    case GIM_ACTION_QUIT: glfwSetWindowShouldClose(targets->window->handle, true); break;
    }
}
