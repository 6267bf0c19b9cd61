/* The window's life and its main loop. */
#include "base/file.h"
#include "export/overwrite.h"
#include "imgui_bridge.h"
#include "playback/options.h"
#include "studio/state.h"
#include "studio/trial.h"

enum { MOST_COARSENESS = 15 };
static const double DRAG_FRAME_SECONDS = 1.0 / 40, HANDLING_LINGERS = 0.2;

static gim_gpu *open_context(int width, int height, GLFWwindow *share, gim_error *err) {
    GLFWwindow *window = gim_glfw_window(width, height, share, err);
    return window ? gim_gpu_new(gim_glfw_surface(window), err) : NULL;
}

static void start_reloader(gim_studio *s) {
    gim_reloader_desc desc = {
        .shader = s->desc.shader,
        .scene = {.optimize = !s->desc.shader.no_optimize,
                  /* A driver that cuts loops short is its own guard. */
                  .guard = !s->screen->quirks.cuts_loops,
                  .microphone = s->desc.mute ? NULL : gim_speaker_microphone(s->speaker)},
        .gpus = {s->gpus[0], s->gpus[1]},
        .allow_cut_loops = s->desc.allow_cut_loops,
        .playback = s->playback,
        .wake = glfwPostEmptyEvent,
    };
    desc.shader.stand_ins = true;
    s->reloader = gim_reloader_new(&desc);
}

/* The options that the window started with, apart from those of the clock, which a replay sets. */
static char *describe_start(const gim_studio *s) {
    const gim_playback *p = s->playback;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "--size %dx%d --fps %g", p->width, p->height, p->fps);
    for (const char *const *pair = s->desc.options; pair && *pair; pair += 2) {
        g_autofree char *value = g_shell_quote(pair[1]);
        if (!gim_one_of(pair[0], "size fps frame time events"))
            g_string_append_printf(text, " --%s %s", pair[0], g_strdelimit(value, "\r\n", ' '));
    }
    return g_string_free(text, false);
}

gim_studio *gim_studio_open(const gim_studio_desc *desc, gim_error *err) {
    g_autoptr(gim_studio) s = g_new0(gim_studio, 1);
    s->desc = *desc;
    s->path = g_strdup(desc->shader.path);
    s->playback = gim_playback_new();
    s->speaker = gim_speaker_new();
    s->messages = g_ptr_array_new_with_free_func(g_free);
    s->recorded_events = desc->events_path ? g_string_new(NULL) : NULL;
    s->shows_overlay = !desc->hide_overlay;
    s->inspector.pass = -1;
    gim_playback *p = s->playback;
    if (!gim_options_apply(p, desc->options, err) ||
        !gim_image_check_size("the window", p->width, p->height, err) ||
        !(s->screen = open_context(p->width, p->height, NULL, err)))
        return NULL;
    s->window = s->screen->surface.self;
    p->time = gim_playback_first_time(p);
    s->clock = (gim_clock){
        .paused = desc->paused, .speed = 1, .time = p->time, .interrupted = true, .rate = 60};
    for (int i = 0; i < 2; i++)
        if (!(s->gpus[i] = open_context(1, 1, s->window, err)))
            return NULL;

    gim_gpu_bind(s->screen);
    gim_input_follow_size(s);
    s->start_options = describe_start(s);
    start_reloader(s);
    glfwSwapInterval(1);
    gim_input_attach(s);
    gim_ui_start(s->window);
    gim_overlay_follow_scale(s);
    glfwShowWindow(s->window);
    return g_steal_pointer(&s);
}

void gim_studio_free(gim_studio *s) {
    if (!s)
        return;
    if (s->reloader) {
        if (s->recording.encoder)
            gim_capture_toggle_recording(s);
        gim_studio_leave_scene(s);
        gim_gpu_bind(s->screen);
        gim_ui_stop();
        gim_reloader_free(s->reloader);
    }
    gim_gpu_free(s->gpus[0]);
    gim_gpu_free(s->gpus[1]);
    gim_gpu_free(s->screen);
    gim_speaker_free(s->speaker);
    gim_playback_free(s->playback);
    if (s->recorded_events)
        g_string_free(s->recorded_events, true);
    g_ptr_array_unref(s->messages);
    g_free(s->start_options);
    gim_settings_free(s->camera_statement);
    g_free(s->path);
    g_free(s);
}

void gim_studio_quit(void *studio) {
    ((gim_studio *)studio)->quitting = true;
    glfwPostEmptyEvent();
}

/* Only the Image pass is drawn coarsely, with its uniforms and fragCoord still in full-size pixels,
 * so nothing that keeps state can tell. */
static int choose_coarseness(const gim_studio *s) {
    bool is_handled = gim_now() - s->last_handled < HANDLING_LINGERS || gim_ui_is_active() ||
                      (s->playback->buttons && s->coarseness) ||
                      gim_playback_camera_is_moving(s->playback);
    if (!is_handled || gim_clock_is_stepped(s) || gim_stage_has_history(gim_scene_image(s->scene)))
        return 0;
    double allowed = MAX(DRAG_FRAME_SECONDS - s->other_seconds, DRAG_FRAME_SECONDS / 4);
    int wanted = (int)MIN(sqrt(s->full_image_seconds / allowed), MOST_COARSENESS);
    /* Within one drag it only gets coarser, so that the picture does not flicker between two. */
    return MAX(wanted, s->coarseness);
}

static bool wants_frame(const gim_studio *s) {
    if (!s->scene || glfwGetWindowAttrib(s->window, GLFW_ICONIFIED))
        return false;
    if (s->clock.paused && gim_clock_is_scripted(s))
        return s->steps || s->playback->frame < 0 ||
               !gim_stage_result(gim_scene_image(s->scene))->id;
    bool runs =
        gim_clock_is_stepped(s) || s->desc.frames || gim_scene_is_animated(s->scene, s->playback);
    return s->needs_frame || s->steps || gim_playback_camera_is_moving(s->playback) ||
           (runs && !s->clock.paused);
}

static void draw(gim_studio *s, bool is_new_frame) {
    gim_scene *scene = s->scene;
    gim_careful_draw careful = {s->playback, s->counters};
    gim_error error;
    if (is_new_frame)
        gim_clock_tick(s);
    s->coarseness = choose_coarseness(s);
    s->needs_frame &= !is_new_frame;
    s->needs_image = false;
    scene->desc.float_image = s->inspector.marks_nan;
    gim_frame_desc desc = {.only_image = !is_new_frame,
                           .coarseness = s->coarseness,
                           .self = &careful,
                           .draw = s->desc.allow_cut_loops ? NULL : gim_trial_draw_carefully};
    bool drawn = gim_scene_draw(scene, s->playback, &desc, &error);
    if (!drawn && !s->clock.paused)
        gim_clock_set(s, s->paused_by_error = true, s->clock.speed);
    if ((!drawn || !gim_gpu_check(scene->gpu, s->desc.allow_cut_loops, &error)) && !s->error.status)
        gim_studio_show_error(s, &error);

    double seconds = gim_scene_image(scene)->seconds;
    if (seconds > 0)
        s->full_image_seconds = seconds * (s->coarseness + 1) * (s->coarseness + 1);
    if (is_new_frame) {
        gim_capture_frame(s);
        gim_reloader_describe(s->reloader, s->playback);
        s->frames_drawn++;
    }
}

static double frame_period(const gim_studio *s) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    bool is_chosen = gim_clock_is_stepped(s) || s->playback->fps != 60;
    /* A little short, so that a display's own pacing is what limits the rate. */
    return is_chosen ? 1 / s->playback->fps : 0.95 / MAX(mode ? mode->refreshRate : 0, 60);
}

/* Does what is due, and returns the seconds until more is, or infinity. */
static double work(gim_studio *s, double period, bool is_urgent) {
    double start = gim_now(), until_due = is_urgent ? 0 : s->last_presented + period - start;
    bool sharpens = s->scene && s->coarseness && !choose_coarseness(s);
    bool is_new_frame = wants_frame(s),
         draws = is_new_frame || sharpens || (s->scene && s->needs_image);
    if (s->messages->len && start >= s->messages_until) {
        g_ptr_array_set_size(s->messages, 0);
        s->presents_owed = MAX(s->presents_owed, 1);
    }
    if (!draws && !s->presents_owed)
        return s->coarseness      ? HANDLING_LINGERS / 4
               : s->messages->len ? s->messages_until - start
                                  : INFINITY;
    if (until_due > 0 || gim_reloader_is_timing(s->reloader))
        return MAX(until_due, 0.002);

    s->last_presented = start;
    if (s->scene && gim_gpu_bind(s->scene->gpu)) {
        if (draws)
            draw(s, is_new_frame);
        gim_inspector_update(s, draws);
        glFinish();
    }
    s->presents_owed = MAX(s->presents_owed - 1, gim_ui_is_active());
    double drawn = gim_now();
    gim_present(s);
    /* Waiting for a display's refresh is not work. */
    if (is_new_frame)
        s->other_seconds = (s->screen->quirks.is_software ? gim_now() : drawn) - start -
                           gim_scene_image(s->scene)->seconds;
    return 0;
}

static bool keep_sound_going(gim_studio *s) {
    bool plays = !s->clock.paused && s->clock.speed == 1 && !gim_clock_is_stepped(s);
    return s->scene && s->has_speaker && gim_gpu_bind(s->scene->gpu) &&
           gim_speaker_follow(s->speaker, s->scene, s->playback, gim_clock_time(s), plays) && plays;
}

static bool write_events(const gim_studio *s, gim_error *err) {
    g_autofree char *text = g_strdup_printf("# Replay with %s --frames %d\n%s", s->start_options,
                                            s->playback->frame + 1, s->recorded_events->str);
    /* Files may have changed, and another shader been opened, since the window did. */
    g_autoptr(gim_inputs) inputs = gim_inputs_new();
    if (s->scene)
        gim_inputs_add_project(inputs, s->scene->project);
    return gim_overwrite_check(s->desc.events_path, GIM_FILE_EVENTS, inputs, err) &&
           gim_file_write(s->desc.events_path, text, strlen(text), true, err);
}

bool gim_studio_run(gim_studio *s, gim_error *err) {
    double period = frame_period(s);
    bool was_stepped = gim_clock_is_stepped(s);
    s->presents_owed = 1;
    while (!s->quitting && !glfwWindowShouldClose(s->window) &&
           (!s->desc.frames || s->frames_drawn < s->desc.frames)) {
        json_t *reload = NULL;
        if (!gim_studio_take_edition(s, &reload, err))
            return false;
        if (was_stepped != gim_clock_is_stepped(s)) {
            was_stepped = !was_stepped;
            period = frame_period(s);
        }
        double wait = work(s, period, reload);
        /* Reported only now, when the new pixels are on the screen. */
        if (reload) {
            json_object_set_new(reload, "milliseconds",
                                json_real(1000 * (gim_now() - s->save_noticed)));
            gim_studio_report(s, "reload", reload);
        }
        wait = keep_sound_going(s) ? MIN(wait, 0.5) : wait;
        if (wait <= 0)
            glfwPollEvents();
        else if (isinf(wait))
            glfwWaitEvents();
        else
            glfwWaitEventsTimeout(wait);
    }
    return !s->recorded_events || write_events(s, err);
}
