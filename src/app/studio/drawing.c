/* One turn of the main loop: deciding what to draw, drawing it, and presenting it. Between the
 * bands of a slow draw, this keeps the window alive. */
#include "gimbal/refine.h"
#include "studio/parts.h"
#include "studio/perform.h"

/* A quicker draw is left to finish, since showing half of it would look like tearing. */
static const double SLOW_DRAW_SECONDS = 0.25;
/* After this long, the bands so far count as a save's result. */
static const double REPORT_SAVE_SECONDS = 2;
/* The window and the reloader both wait while a number edit is tried. */
static const double MAX_TRIAL_SECONDS = 1;
static const double HOLD_SECONDS = 0.002;

/* A recording starts and stops with an action, and may stop by itself at a frame. */
static void match_clock_to_capture(gim_studio *studio) {
    bool is_video = gim_capture_is_recording(&studio->capture);
    gim_clock_set_video(&studio->player.clock, is_video, gim_now());
}

void gim_studio_perform(void *self, const gim_action *action) {
    gim_studio *studio = self;
    gim_action_perform(action, &(gim_action_targets){.player = &studio->player,
                                                     .pacing = &studio->pacing,
                                                     .viewer = &studio->viewer,
                                                     .inspector = &studio->inspector,
                                                     .navigator = &studio->navigator,
                                                     .capture = &studio->capture,
                                                     .keeper = &studio->keeper,
                                                     .messages = &studio->messages,
                                                     .remote = studio->remote,
                                                     .window = &studio->window,
                                                     .reloader = studio->reloader});
    match_clock_to_capture(studio);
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
    if (!studio->adjusted)
        gim_capture_add_frame(&studio->capture, shader, studio->player.clock.played);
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

static void note_drawn(gim_studio *studio, const gim_draw_request *request) {
    if (gim_player_is_on_its_way(&studio->player))
        return;
    gim_pacing_note_draw(&studio->pacing, request->pixel_size,
                         last_image_seconds(studio->player.shader));
    gim_inspector_note_picture(&studio->inspector);
    if (request->drawing == GIM_DRAW_FRAME)
        pass_on_frame(studio);
}

/* A fault of the shader's is shown, and only a reset is a failure. */
static bool draw(gim_studio *studio, const gim_draw_request *request, gim_error *err) {
    gim_player *player = &studio->player;
    if (gim_player_draw(player, request, err))
        gim_fallback_note_frame(&studio->fallback, player->shader);
    else if (err->code == GIM_CODE_DEVICE_RESET)
        return false;
    else if (err->code == GIM_CODE_ABANDONED)
        return true;
    else if (!gim_messages_has_error(&studio->messages))
        gim_messages_show_error(&studio->messages, err);
    note_drawn(studio, request);
    return true;
}

static void inspect(gim_studio *studio) {
    gim_shader *shader = studio->player.shader;
    const gim_point *cursor = studio->input.is_over_picture ? &studio->input.cursor : NULL;
    bool is_moving = gim_player_wanted_drawing(&studio->player) == GIM_DRAW_FRAME ||
                     gim_shader_playback(shader).has_button_down;
    gim_inspector_examine_picture(&studio->inspector, shader, &studio->viewer, is_moving);
    gim_inspector_read_pixel(&studio->inspector, shader, &studio->viewer, &studio->window, cursor);
}

bool gim_studio_present(gim_studio *studio, gim_error *err) {
    gim_action action;
    if (!gim_presenter_present(studio->presenter, &action, err))
        return false;
    gim_pacing_note_present(&studio->pacing, studio->started_at, gim_ui_is_active());
    if (!gim_presenter_is_settled(studio->presenter))
        gim_pacing_refresh_overlay(&studio->pacing);
    if (action.kind != GIM_ACTION_NONE) {
        gim_studio_perform(studio, &action);
        gim_pacing_refresh_overlay(&studio->pacing);
    }
    return true;
}

void gim_studio_report_save(gim_studio *studio) {
    g_autofree char *path = g_steal_pointer(&studio->save.path);
    gim_report report = {.kind = GIM_REPORT_RELOAD,
                         .reload = {.path = path,
                                    .is_good = studio->save.is_good,
                                    .is_compiled = studio->save.is_compiled,
                                    .seconds = gim_now() - studio->save.noticed_at}};
    if (path)
        gim_messages_report(&studio->messages, &report);
}

bool gim_studio_wants_to_quit(const gim_studio *studio) {
    return studio->must_quit || glfwWindowShouldClose(studio->window.handle);
}

/* Whether the user is now moving something, and a coarser picture would keep up with that. */
static bool would_be_coarser(gim_studio *studio, gim_progress progress, double now) {
    if (studio->request.drawing == GIM_DRAW_NOTHING)
        return false;
    if (progress.pass != gim_shader_pass_count(studio->player.shader) - 1) {
        studio->image_started_at = now;
        return false;
    }
    int pixel_size = studio->request.pixel_size;
    gim_pacing_note_draw(&studio->pacing, pixel_size,
                         (now - studio->image_started_at) / progress.share);
    return plan_draw(studio, now).pixel_size > pixel_size;
}

/* The shader's monitor. It does the main loop's work between the bands of a slow draw. */
static bool keep_drawing(void *self, gim_progress progress) {
    gim_studio *studio = self;
    bool is_slow = gim_now() - studio->started_at > SLOW_DRAW_SECONDS;
    if (is_slow) {
        gim_window_wait(0);
        while (gim_reloader_is_timing(studio->reloader))
            gim_window_wait(HOLD_SECONDS);
    }
    const gim_reload *reload = gim_reloader_peek(studio->reloader);
    if (reload && (is_slow || reload->inheritance != GIM_INHERIT_CLONE))
        return false;
    if (!is_slow)
        return true;
    if (gim_studio_wants_to_quit(studio) || would_be_coarser(studio, progress, gim_now()))
        return false;
    if (gim_now() - studio->started_at > REPORT_SAVE_SECONDS)
        gim_studio_report_save(studio);
    gim_messages_update(&studio->messages, gim_now());
    gim_player_note_progress(&studio->player, &progress);
    /* A failure is reported by the present that follows the draw. */
    return gim_window_unshown_frames(&studio->window) > 0 || gim_studio_present(studio, NULL);
}

/* All that may take the GPU long goes between these two. */
static void begin_drawing(gim_studio *studio, gim_draw_request request) {
    studio->request = request;
    studio->started_at = gim_now();
    studio->image_started_at = studio->started_at;
    if (request.drawing != GIM_DRAW_NOTHING)
        gim_refiner_interrupt(&studio->refiner, studio->started_at);
    gim_shader_set_monitor(studio->player.shader,
                           (gim_monitor){.keep_drawing = keep_drawing, .self = studio});
}

static void end_drawing(gim_studio *studio) {
    gim_shader_set_monitor(studio->player.shader, (gim_monitor){.keep_drawing = NULL});
    gim_player_note_progress(&studio->player, NULL);
}

static bool keep_trying(void *self, gim_progress progress) {
    const gim_studio *studio = self;
    return gim_now() - studio->started_at < MAX_TRIAL_SECONDS;
}

bool gim_studio_try_drawing(gim_studio *studio) {
    gim_player *player = &studio->player;
    studio->started_at = gim_now();
    gim_draw_request request = plan_draw(studio, studio->started_at);
    if (request.drawing == GIM_DRAW_NOTHING)
        return true;
    gim_shader_set_monitor(player->shader,
                           (gim_monitor){.keep_drawing = keep_trying, .self = studio});
    gim_error problem;
    bool is_drawn = gim_player_draw(player, &request, &problem);
    end_drawing(studio);
    if (!is_drawn) {
        /* The next shader draws this frame, so that no frame is skipped. */
        player->owes_frame = request.drawing == GIM_DRAW_FRAME;
        return false;
    }
    gim_fallback_note_frame(&studio->fallback, player->shader);
    note_drawn(studio, &request);
    return true;
}

/* Whether the exact programs have drawn the frame that is wanted, so that it can be read. */
static bool has_whole_frame(const gim_studio *studio) {
    const gim_player *player = &studio->player;
    return player->frames_drawn > 0 && !player->owes_frame && !gim_player_is_seeking(player) &&
           !studio->adjusted;
}

void gim_studio_take_screenshots(gim_studio *studio) {
    if (!studio->capture.screenshots_owed || !has_whole_frame(studio))
        return;
    begin_drawing(studio, (gim_draw_request){.drawing = GIM_DRAW_NOTHING});
    gim_capture_take_screenshots(&studio->capture, studio->player.shader);
    end_drawing(studio);
}

/* The tools for debugging must show the very values that the shader gave. */
static bool wants_refinement(const gim_viewer *viewer) {
    const bool *shows = viewer->shows;
    bool is_debugging = shows[GIM_LAYER_PIXEL] || shows[GIM_LAYER_NAN_MARKS] ||
                        shows[GIM_LAYER_COST_MAP] || gim_viewer_wants_expression(viewer);
    return shows[GIM_LAYER_REFINEMENT] && !is_debugging && !viewer->has_chosen_pass;
}

static bool is_at_rest(const gim_studio *studio) {
    const gim_player *player = &studio->player;
    if (!has_whole_frame(studio) || gim_player_wanted_drawing(player) != GIM_DRAW_NOTHING)
        return false;
    return !gim_shader_playback(player->shader).has_button_down &&
           !gim_window_is_minimized(&studio->window);
}

double gim_studio_refine(gim_studio *studio) {
    gim_shader *shader = studio->player.shader;
    bool is_wanted = wants_refinement(&studio->viewer);
    bool may_go_on = is_wanted && is_at_rest(studio);
    if (!may_go_on)
        gim_refiner_interrupt(&studio->refiner, gim_now());
    if (gim_refiner_collect(&studio->refiner, shader)) {
        gim_messages_report(&studio->messages, &(gim_report){.kind = GIM_REPORT_REFINED});
        gim_pacing_refresh_overlay(&studio->pacing);
        return 0;
    }
    if (!is_wanted && gim_shader_drop_refined(shader)) {
        gim_pacing_refresh_overlay(&studio->pacing);
        return 0;
    }
    /* A hidden window does not show its frames. An event comes when it does. */
    if (!may_go_on || gim_window_unshown_frames(&studio->window) > 0)
        return INFINITY;
    return gim_refiner_go_on(&studio->refiner, shader, gim_now());
}

static bool draw_and_present(gim_studio *studio, const gim_draw_request *request, gim_error *err) {
    begin_drawing(studio, *request);
    bool is_drawn = request->drawing == GIM_DRAW_NOTHING || draw(studio, request, err);
    studio->request.drawing = GIM_DRAW_NOTHING;
    if (is_drawn && has_whole_frame(studio))
        inspect(studio);
    end_drawing(studio);
    double drawn_at = gim_now();

    if (!is_drawn)
        return false;
    /* Half a frame is not shown if a save is about to replace it. */
    if (studio->player.owes_frame && gim_reloader_peek(studio->reloader))
        return true;
    if (!gim_studio_present(studio, err))
        return false;
    if (request->drawing == GIM_DRAW_FRAME) {
        /* On a GPU, presenting is only a wait for the display's refresh. */
        bool is_software = gim_context_info(studio->window.screen)->is_software;
        double seconds = (is_software ? gim_now() : drawn_at) - studio->started_at;
        gim_pacing_note_overhead(&studio->pacing,
                                 seconds - last_image_seconds(studio->player.shader));
    }
    return true;
}

bool gim_studio_draw(gim_studio *studio, bool is_urgent, double *wait, gim_error *err) {
    double now = gim_now();
    if (gim_window_input_take_activity(&studio->input))
        gim_pacing_refresh_overlay(&studio->pacing);
    if (gim_messages_update(&studio->messages, now))
        gim_pacing_refresh_overlay(&studio->pacing);
    if (gim_inspector_collect(&studio->inspector))
        gim_pacing_refresh_overlay(&studio->pacing);
    gim_navigator_update(&studio->navigator);
    if (gim_window_was_hidden(&studio->window))
        gim_clock_interrupt(&studio->player.clock);

    const gim_clock *clock = &studio->player.clock;
    gim_draw_request request = plan_draw(studio, now);
    gim_workload workload = {
        .has_drawing = request.drawing != GIM_DRAW_NOTHING,
        .is_urgent = is_urgent || gim_player_is_on_its_way(&studio->player),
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
