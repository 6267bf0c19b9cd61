/* Makes the window's parts, runs the main loop, and makes the parts again after a reset. */
#include "studio/studio.h"

#include "studio/parts.h"

static const double COMPILE_WAIT_ON_CLOSE_SECONDS = 1;
static const double COMPILE_WAIT_ON_RESET_SECONDS = 120;

static void follow_window_size(void *self) {
    gim_studio *studio = self;
    const gim_window *window = &studio->window;
    gim_error problem;
    if (!gim_player_resize(&studio->player, window->pixel_width, window->pixel_height, &problem))
        gim_messages_warn(&studio->messages, &problem);
}

static void interrupt_clock(void *self) {
    gim_studio *studio = self;
    gim_clock_interrupt(&studio->player.clock);
}

static bool start_player(gim_studio *studio, gim_error *err) {
    const gim_studio_desc *desc = &studio->desc;
    if (desc->events_path)
        studio->event_log = gim_event_log_create(desc->events_path, desc->settings);
    gim_player_desc player = {.settings = desc->settings,
                              .log = studio->event_log,
                              .starts_paused = desc->starts_paused,
                              .always_runs = desc->frames > 0};
    return gim_player_init(&studio->player, &player, err);
}

static bool open_window(gim_studio *studio, gim_error *err) {
    gim_playback_info playback = gim_shader_playback(studio->player.shader);
    if (!gim_window_open(&studio->window, playback.width, playback.height, studio->desc.context,
                         err))
        return false;
    follow_window_size(studio);
    return true;
}

static bool open_contexts(gim_studio *studio, gim_error *err) {
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++) {
        studio->contexts[slot] =
            gim_window_open_shared_context(&studio->window, studio->desc.context, err);
        if (!studio->contexts[slot])
            return false;
    }
    return true;
}

static bool start_presenter(gim_studio *studio, gim_error *err) {
    studio->input = (gim_window_input){.window = &studio->window,
                                       .player = &studio->player,
                                       .viewer = &studio->viewer,
                                       .listener = {.act = gim_studio_perform,
                                                    .resized = follow_window_size,
                                                    .minimized = interrupt_clock,
                                                    .self = studio}};
    gim_window_input_attach(&studio->input);
    gim_presenter_desc shown = {.window = &studio->window,
                                .player = &studio->player,
                                .viewer = &studio->viewer,
                                .inspector = &studio->inspector,
                                .capture = &studio->capture,
                                .messages = &studio->messages,
                                .input = &studio->input};
    studio->presenter = gim_presenter_create(&shown, err);
    return studio->presenter != NULL;
}

static bool start_reloader(gim_studio *studio, gim_error *err) {
    gim_reloader_desc desc = {.shader = studio->desc.shader,
                              .unsaved = studio->desc.unsaved,
                              .expression = studio->desc.expression,
                              .allow_cut_loops = studio->desc.allow_cut_loops,
                              .max_iterations = studio->desc.max_iterations,
                              .wake = glfwPostEmptyEvent};
    memcpy(desc.contexts, studio->contexts, sizeof desc.contexts);
    if (!studio->desc.is_muted) {
        studio->speaker = gim_speaker_create();
        desc.microphone = gim_speaker_microphone(studio->speaker);
    }
    gim_playback *playback = gim_shader_copy_playback(studio->player.shader);
    studio->reloader = gim_reloader_create(&desc, playback, err);
    studio->refiner.examiner.reloader = studio->reloader;
    return studio->reloader != NULL;
}

static void set_up_refiner(gim_studio *studio) {
    int supersample = studio->desc.supersample;
    studio->viewer.shows[GIM_LAYER_REFINEMENT] = supersample != 1;
    studio->refiner.messages = &studio->messages;
    studio->refiner.examiner.window = &studio->window;
    studio->refiner.examiner.context_desc = studio->desc.context;
    studio->refiner.examiner.supersample = supersample > 1 ? supersample : GIM_DEFAULT_REFINEMENT;
}

static bool start_parts(gim_studio *studio, gim_error *err) {
    gim_messages_init(&studio->messages, studio->desc.reporter);
    studio->pacing = gim_pacing_make();
    studio->viewer.shows[GIM_LAYER_OVERLAY] = !studio->desc.hides_overlay;
    studio->inspector.messages = &studio->messages;
    studio->inspector.choice = studio->desc.expression;
    studio->inspector.examiner.window = &studio->window;
    studio->inspector.examiner.context_desc = studio->desc.context;
    studio->navigator = (gim_navigator){.player = &studio->player,
                                        .pacing = &studio->pacing,
                                        .messages = &studio->messages,
                                        .input = &studio->input,
                                        .examiner = studio->inspector.examiner};
    studio->capture.messages = &studio->messages;
    set_up_refiner(studio);
    studio->keeper = (gim_keeper){.player = &studio->player,
                                  .messages = &studio->messages,
                                  .has_editor = studio->desc.unsaved != NULL};
    studio->remote = gim_remote_open(&studio->desc.remote, &studio->player, &studio->messages, err);
    if (!studio->remote || !start_player(studio, err))
        return false;
    if (!open_window(studio, err) || !open_contexts(studio, err))
        return false;
    /* This binds the window's context, which frees the others for the reloader. */
    if (!start_presenter(studio, err))
        return false;
    return start_reloader(studio, err);
}

gim_studio *gim_studio_open(const gim_studio_desc *desc, gim_error *err) {
    gim_studio *studio = g_new0(gim_studio, 1);
    studio->desc = *desc;
    if (!start_parts(studio, err)) {
        gim_studio_close(&studio);
        return NULL;
    }
    glfwShowWindow(studio->window.handle);
    gim_remote_start(studio->remote, glfwPostEmptyEvent);
    return studio;
}

static void close_contexts(gim_studio *studio) {
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++)
        gim_context_destroy(&studio->contexts[slot]);
}

bool gim_studio_close(gim_studio **handle) {
    gim_studio *studio = *handle;
    gim_remote_close(&studio->remote);
    if (studio->reloader && !gim_reloader_stop(studio->reloader, COMPILE_WAIT_ON_CLOSE_SECONDS))
        return false;
    if (!gim_inspector_stop(&studio->inspector, COMPILE_WAIT_ON_CLOSE_SECONDS))
        return false;
    if (!gim_navigator_stop(&studio->navigator, COMPILE_WAIT_ON_CLOSE_SECONDS))
        return false;
    if (!gim_examiner_stop(&studio->refiner.examiner, COMPILE_WAIT_ON_CLOSE_SECONDS))
        return false;
    gim_presenter_destroy(&studio->presenter);
    gim_player_clear(&studio->player);
    gim_shader_destroy(&studio->adjusted);
    gim_reloader_destroy(&studio->reloader);
    gim_fallback_clear(&studio->fallback);
    close_contexts(studio);
    gim_window_close(&studio->window);
    gim_speaker_destroy(&studio->speaker);
    gim_event_log_destroy(&studio->event_log);
    gim_keeper_clear(&studio->keeper);
    gim_messages_clear(&studio->messages);
    g_clear_pointer(handle, g_free);
    return true;
}

void gim_studio_quit(void *studio) {
    ((gim_studio *)studio)->must_quit = true;
    glfwPostEmptyEvent();
}

/* Returns the seconds within which to call it again. */
static double keep_sound_going(gim_studio *studio) {
    if (!studio->speaker)
        return INFINITY;
    const gim_player *player = &studio->player;
    double time = gim_clock_time(&player->clock, gim_now());
    return gim_speaker_follow(studio->speaker, player->shader, time,
                              gim_player_is_in_real_time(player));
}

/* A reset takes every context with it, and GLFW ties a window to its context. */
static bool replace_window(gim_studio *studio, gim_error *err) {
    gim_capture_stop_recording(&studio->capture);
    gim_presenter_destroy(&studio->presenter);
    gim_player_suspend(&studio->player);
    gim_shader_destroy(&studio->adjusted);
    gim_reloader_forget_contexts(studio->reloader);
    close_contexts(studio);
    if (!gim_window_reopen(&studio->window, studio->desc.context, err))
        return false;
    gim_window_set_title(&studio->window, gim_reloader_path(studio->reloader));
    return open_contexts(studio, err) && start_presenter(studio, err);
}

/* `err` holds the reset. */
static bool recover(gim_studio *studio, gim_error *err) {
    gim_error reset = *err;
    if (!gim_reloader_stop(studio->reloader, COMPILE_WAIT_ON_RESET_SECONDS))
        return false;
    if (!gim_inspector_stop(&studio->inspector, COMPILE_WAIT_ON_RESET_SECONDS))
        return false;
    if (!gim_navigator_stop(&studio->navigator, COMPILE_WAIT_ON_RESET_SECONDS))
        return false;
    if (!gim_examiner_stop(&studio->refiner.examiner, COMPILE_WAIT_ON_RESET_SECONDS))
        return false;
    gim_playback *playback = gim_shader_copy_playback(studio->player.shader);
    bool is_replaced = replace_window(studio, err);
    gim_shader *shader = NULL;
    if (is_replaced)
        shader = gim_fallback_restore(&studio->fallback, studio->contexts[0], playback, gim_now());
    gim_playback_destroy(&playback);
    if (!is_replaced)
        return false;

    if (shader)
        gim_player_resume(&studio->player, shader);
    follow_window_size(studio);
    if (shader && gim_reloader_is_latest(studio->reloader, shader))
        gim_messages_warn(&studio->messages, &reset);
    else
        gim_messages_show_error(&studio->messages, &reset);
    gim_pacing_refresh_overlay(&studio->pacing);
    return gim_reloader_restart(studio->reloader, studio->contexts, shader, err);
}

static bool is_finished(const gim_studio *studio) {
    const gim_player *player = &studio->player;
    bool has_drawn_all = studio->desc.frames > 0 && player->frames_drawn >= studio->desc.frames;
    return (has_drawn_all && !player->owes_frame) || gim_studio_wants_to_quit(studio);
}

static bool run_loop(gim_studio *studio, gim_error *err) {
    while (!is_finished(studio)) {
        const gim_reload *reload = gim_reloader_peek(studio->reloader);
        double wait = 0;
        bool has_worked = reload ? gim_studio_show_reload(studio, reload, err)
                                 : gim_studio_draw(studio, false, &wait, err);
        if (!has_worked && (err->code != GIM_CODE_DEVICE_RESET || !recover(studio, err)))
            return false;
        if (gim_reloader_take_adjustable_news(studio->reloader))
            gim_messages_report(&studio->messages, &(gim_report){.kind = GIM_REPORT_ADJUSTABLE});
        double remote_wait = gim_remote_follow(studio->remote);
        wait = MIN(wait, remote_wait);
        double refinement_wait = gim_studio_refine(studio);
        wait = MIN(wait, refinement_wait);
        double sound_wait = keep_sound_going(studio);
        gim_window_wait(MIN(wait, sound_wait));
        gim_studio_take_screenshots(studio);
    }
    return true;
}

bool gim_studio_run(gim_studio *studio, gim_error *err) {
    bool has_run = run_loop(studio, err);
    if (studio->window.handle)
        glfwHideWindow(studio->window.handle);
    gim_keeper_report_unsaved(&studio->keeper);
    gim_capture_stop_recording(&studio->capture);
    gim_remote_report_bindings(studio->remote);
    if (!has_run)
        return false;
    return !studio->event_log || gim_event_log_write(studio->event_log, studio->player.shader, err);
}
