/* Makes the window's parts, joins them, and runs the main loop. No other file sees them all. */
#include "studio/studio.h"

#include <stdatomic.h>

#include "studio/adoption.h"
#include "studio/perform.h"
#include "studio/presenter.h"

static const double COMPILE_WAIT_ON_CLOSE_SECONDS = 1;

struct gim_studio {
    gim_studio_desc desc;
    atomic_bool must_quit;

    gim_window window;
    gim_context *contexts[GIM_CONTEXT_SLOTS];
    gim_window_input input;
    gim_presenter *presenter;
    gim_reloader *reloader;
    gim_speaker *speaker;     /* NULL when muted */
    gim_event_log *event_log; /* NULL unless events are recorded */
    gim_player player;
    gim_pacing pacing;
    gim_viewer viewer;
    gim_inspector inspector;
    gim_capture capture;
    gim_messages messages;
};

/* A recording starts and stops with an action, and may stop by itself at a frame. */
static void match_clock_to_capture(gim_studio *studio) {
    bool is_video = gim_capture_is_recording(&studio->capture);
    gim_clock_set_video(&studio->player.clock, is_video, gim_now());
}

static void perform(void *self, const gim_action *action) {
    gim_studio *studio = self;
    gim_action_perform(action, &(gim_action_targets){.player = &studio->player,
                                                     .pacing = &studio->pacing,
                                                     .viewer = &studio->viewer,
                                                     .capture = &studio->capture,
                                                     .messages = &studio->messages,
                                                     .window = &studio->window,
                                                     .reloader = studio->reloader});
    match_clock_to_capture(studio);
}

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

static bool open_contexts(gim_studio *studio, gim_error *err) {
    gim_playback_info playback = gim_shader_playback(studio->player.shader);
    gim_window *window = &studio->window;
    if (!gim_window_open(window, playback.width, playback.height, studio->desc.context, err))
        return false;
    follow_window_size(studio);
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++) {
        studio->contexts[slot] = gim_window_open_shared_context(window, studio->desc.context, err);
        if (!studio->contexts[slot])
            return false;
    }
    return true;
}

static bool start_presenter(gim_studio *studio, gim_error *err) {
    studio->input = (gim_window_input){.window = &studio->window,
                                       .player = &studio->player,
                                       .viewer = &studio->viewer,
                                       .listener = {.act = perform,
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
                              .allow_cut_loops = studio->desc.allow_cut_loops,
                              .wake = glfwPostEmptyEvent};
    memcpy(desc.contexts, studio->contexts, sizeof desc.contexts);
    if (!studio->desc.is_muted) {
        studio->speaker = gim_speaker_create();
        desc.microphone = gim_speaker_microphone(studio->speaker);
    }
    gim_playback *playback = gim_shader_copy_playback(studio->player.shader);
    studio->reloader = gim_reloader_create(&desc, playback, err);
    return studio->reloader != NULL;
}

static bool start_parts(gim_studio *studio, gim_error *err) {
    gim_messages_init(&studio->messages, studio->desc.reporter);
    studio->pacing = gim_pacing_make();
    studio->viewer.shows[GIM_LAYER_OVERLAY] = !studio->desc.hides_overlay;
    studio->inspector.messages = &studio->messages;
    studio->capture.messages = &studio->messages;
    if (!start_player(studio, err))
        return false;
    if (!open_contexts(studio, err))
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
    return studio;
}

bool gim_studio_close(gim_studio **handle) {
    gim_studio *studio = *handle;
    if (studio->reloader && !gim_reloader_stop(studio->reloader, COMPILE_WAIT_ON_CLOSE_SECONDS))
        return false;
    gim_inspector_reset(&studio->inspector);
    gim_presenter_destroy(&studio->presenter);
    gim_player_clear(&studio->player);
    gim_reloader_destroy(&studio->reloader);
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++)
        gim_context_destroy(&studio->contexts[slot]);
    gim_window_close(&studio->window);
    gim_speaker_destroy(&studio->speaker);
    gim_event_log_destroy(&studio->event_log);
    gim_messages_clear(&studio->messages);
    g_clear_pointer(handle, g_free);
    return true;
}

void gim_studio_quit(void *studio) {
    ((gim_studio *)studio)->must_quit = true;
    glfwPostEmptyEvent();
}

static double last_image_seconds(const gim_shader *shader) {
    return gim_shader_pass(shader, gim_shader_pass_count(shader) - 1).seconds;
}

static gim_draw_request plan_draw(const gim_studio *studio, double now) {
    const gim_player *player = &studio->player;
    gim_interaction interaction = {
        .may_be_coarse = gim_player_may_be_coarse(player),
        .is_steering = gim_ui_is_active() || gim_shader_camera(player->shader).is_moving,
        .has_button_down = gim_shader_playback(player->shader).has_button_down,
    };
    gim_draw_request request = {
        .drawing = gim_player_wanted_drawing(player),
        .pixel_size = gim_pacing_pixel_size(&studio->pacing, interaction, now),
        .keep_floats = studio->viewer.shows[GIM_LAYER_NAN_MARKS],
    };
    bool sharpens = request.pixel_size < studio->pacing.pixel_size;
    if (request.drawing == GIM_DRAW_NOTHING && sharpens)
        request.drawing = GIM_DRAW_IMAGE;
    if (request.drawing != GIM_DRAW_NOTHING && gim_window_is_minimized(&studio->window))
        request.drawing = GIM_DRAW_NOTHING;
    return request;
}

static void pass_on_frame(gim_studio *studio) {
    gim_shader *shader = studio->player.shader;
    gim_capture_add_frame(&studio->capture, shader);
    match_clock_to_capture(studio);
    gim_reloader_set_playback(studio->reloader, gim_shader_copy_playback(shader));

    gim_clock *clock = &studio->player.clock;
    if (!gim_clock_take_rate(clock))
        return;
    gim_report report = {.kind = GIM_REPORT_RATE,
                         .rate = {.fps = clock->rate,
                                  .time = clock->last.time,
                                  .frame = clock->last.frame,
                                  .pixel_size = studio->pacing.pixel_size}};
    gim_messages_report(&studio->messages, &report);
}

static void draw(gim_studio *studio, const gim_draw_request *request) {
    gim_player *player = &studio->player;
    gim_error error;
    bool is_drawn = gim_player_draw(player, request, &error);
    if (!is_drawn && !gim_messages_has_error(&studio->messages))
        gim_messages_show_error(&studio->messages, &error);
    if (player->is_catching_up)
        return;
    gim_pacing_note_draw(&studio->pacing, request->pixel_size, last_image_seconds(player->shader));
    gim_inspector_note_picture(&studio->inspector);
    if (request->drawing == GIM_DRAW_FRAME)
        pass_on_frame(studio);
}

static void inspect(gim_studio *studio) {
    gim_shader *shader = studio->player.shader;
    const gim_point *cursor = studio->input.is_over_picture ? &studio->input.cursor : NULL;
    gim_inspector_read_pixel(&studio->inspector, shader, &studio->viewer, &studio->window, cursor);
    if (gim_inspector_examine_picture(&studio->inspector, shader, &studio->viewer,
                                      studio->player.clock.is_paused))
        gim_pacing_refresh_overlay(&studio->pacing);
}

static bool draw_and_present(gim_studio *studio, const gim_draw_request *request, gim_error *err) {
    double started_at = gim_now();
    if (request->drawing != GIM_DRAW_NOTHING)
        draw(studio, request);
    if (studio->player.frames_drawn > 0)
        inspect(studio);
    double drawn_at = gim_now();

    gim_action action;
    if (!gim_presenter_present(studio->presenter, &action, err))
        return false;
    gim_pacing_note_present(&studio->pacing, started_at, gim_ui_is_active());
    if (request->drawing == GIM_DRAW_FRAME) {
        /* On a GPU, presenting is only a wait for the display's refresh. */
        bool is_software = gim_context_info(studio->window.screen)->is_software;
        double seconds = (is_software ? gim_now() : drawn_at) - started_at;
        gim_pacing_note_overhead(&studio->pacing,
                                 seconds - last_image_seconds(studio->player.shader));
    }
    if (action.kind != GIM_ACTION_NONE) {
        perform(studio, &action);
        gim_pacing_refresh_overlay(&studio->pacing);
    }
    return true;
}

/* Draws and presents if that is due. Stores the seconds until it may next be. */
static bool work(gim_studio *studio, bool is_urgent, double *wait, gim_error *err) {
    double now = gim_now();
    if (gim_window_input_take_activity(&studio->input))
        gim_pacing_refresh_overlay(&studio->pacing);
    if (gim_messages_update(&studio->messages, now))
        gim_pacing_refresh_overlay(&studio->pacing);
    if (gim_window_was_hidden(&studio->window))
        interrupt_clock(studio);

    const gim_clock *clock = &studio->player.clock;
    gim_draw_request request = plan_draw(studio, now);
    gim_workload workload = {
        .has_drawing = request.drawing != GIM_DRAW_NOTHING,
        .is_urgent = is_urgent || studio->player.is_catching_up,
        .is_held = !is_urgent && gim_reloader_is_timing(studio->reloader),
        .unshown_frames = gim_window_unshown_frames(&studio->window),
        .period = gim_pacing_period(clock->fps, clock->mode != GIM_CLOCK_REAL_TIME,
                                    studio->window.refresh_rate),
    };
    *wait = gim_pacing_wait(&studio->pacing, workload, now);
    if (*wait == 0)
        return draw_and_present(studio, &request, err);
    *wait = MIN(*wait, gim_messages_seconds_left(&studio->messages, now));
    return true;
}

/* A save is reported only once its result is on the screen. */
static bool show_reload(gim_studio *studio, const gim_reload *ready, gim_error *err) {
    gim_reload_targets targets = {.player = &studio->player,
                                  .viewer = &studio->viewer,
                                  .inspector = &studio->inspector,
                                  .messages = &studio->messages,
                                  .window = &studio->window,
                                  .speaker = studio->speaker};
    if (!gim_reload_adopt(ready, &targets, err))
        return false;
    gim_pacing_refresh_overlay(&studio->pacing);

    bool is_adopted = studio->player.shader == ready->shader;
    bool is_save = ready->inheritance != GIM_INHERIT_CLONE;
    double noticed_at = ready->noticed_at;
    g_autofree char *path = g_strdup(ready->path);
    /* A failed adoption may have left current the context that now goes back to the thread. */
    if (!is_adopted && !gim_context_bind(studio->window.screen, err))
        return false;
    gim_reloader_answer(studio->reloader, is_adopted);
    if (!is_save)
        return true;

    double wait;
    if (!work(studio, true, &wait, err))
        return false;
    gim_report report = {
        .kind = GIM_REPORT_RELOAD,
        .reload = {.path = path, .is_good = is_adopted, .seconds = gim_now() - noticed_at}};
    gim_messages_report(&studio->messages, &report);
    return true;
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

static bool is_finished(const gim_studio *studio) {
    if (studio->desc.frames > 0 && studio->player.frames_drawn >= studio->desc.frames)
        return true;
    return studio->must_quit || glfwWindowShouldClose(studio->window.handle);
}

static bool run_loop(gim_studio *studio, gim_error *err) {
    while (!is_finished(studio)) {
        const gim_reload *reload = gim_reloader_peek(studio->reloader);
        double wait = 0;
        bool has_worked =
            reload ? show_reload(studio, reload, err) : work(studio, false, &wait, err);
        if (!has_worked)
            return false;
        double sound_wait = keep_sound_going(studio);
        gim_window_wait(MIN(wait, sound_wait));
    }
    return true;
}

bool gim_studio_run(gim_studio *studio, gim_error *err) {
    bool has_run = run_loop(studio, err);
    glfwHideWindow(studio->window.handle);
    gim_capture_stop_recording(&studio->capture);
    if (!has_run)
        return false;
    return !studio->event_log || gim_event_log_write(studio->event_log, studio->player.shader, err);
}
