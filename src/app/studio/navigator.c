#include "studio/navigator.h"

#include "studio/keys.h"

static const double MAGNIFICATION_PER_STEP = 1.25;
/* Far finer than a pixel at any magnification, and still short to print. */
static const double CENTER_STEPS = 1e9;
/* The wheel keeps its anchor while the pointer stays within this many pixels of it, and in a moving
 * scene for this long after its last step. */
enum { ANCHOR_TOLERANCE = 2 };
static const double ANCHOR_SECONDS = 0.5;

static gim_navigation_info navigation_of(const gim_navigator *navigator) {
    return gim_shader_navigation(navigator->player->shader);
}

static void send_event(const gim_navigator *navigator, gim_event event) {
    gim_error problem;
    if (!gim_player_send(navigator->player, &event, &problem))
        gim_messages_warn(navigator->messages, &problem);
    gim_pacing_note_movement(navigator->pacing, gim_now());
}

/* The wheel would otherwise say it at every step. */
static void explain_once(gim_navigator *navigator, const char *text) {
    if (!navigator->has_explained)
        gim_messages_tell(navigator->messages, GIM_REPORT_NOTE, text);
    navigator->has_explained = true;
}

static gim_point pointer_in_frame(const gim_navigator *navigator) {
    gim_playback_info frame = gim_shader_playback(navigator->player->shader);
    const gim_window_input *input = navigator->input;
    return gim_window_to_picture(input->window, input->cursor, frame.width, frame.height);
}

static gim_area pixel_under_pointer(const gim_navigator *navigator) {
    const gim_window_input *input = navigator->input;
    const gim_viewer shows_image = {.has_chosen_pass = false};
    return gim_viewer_pixel_at(&shows_image, input->window, navigator->player->shader,
                               input->cursor);
}

/* Magnifies by `factor` about `from`, and moves what is there to `to`. Both are in pixels. */
static void move_picture(const gim_navigator *navigator, double factor, gim_point from,
                         gim_point to) {
    gim_playback_info frame = gim_shader_playback(navigator->player->shader);
    gim_magnification before = navigation_of(navigator).magnification;
    gim_magnification after = before;
    after.factor = CLAMP(before.factor * factor, GIM_MIN_MAGNIFICATION, GIM_MAX_MAGNIFICATION);
    after.center[0] +=
        (from.x / frame.width - 0.5) / before.factor - (to.x / frame.width - 0.5) / after.factor;
    after.center[1] +=
        (from.y / frame.height - 0.5) / before.factor - (to.y / frame.height - 0.5) / after.factor;
    for (int axis = 0; axis < 2; axis++)
        after.center[axis] = round(after.center[axis] * CENTER_STEPS) / CENTER_STEPS;
    send_event(navigator, (gim_event){.kind = GIM_EVENT_MAGNIFY, .magnification = after});
}

static bool shows_buffer(const gim_navigator *navigator) {
    const gim_shader *shader = navigator->player->shader;
    return gim_viewer_pass(navigator->input->viewer, shader) != gim_shader_pass_count(shader) - 1;
}

/* Why the picture on show cannot be magnified, or NULL. */
static const char *magnification_obstacle(const gim_navigator *navigator) {
    if (!navigation_of(navigator).can_magnify)
        return "this picture cannot be magnified, because the Image pass keeps it for the next "
               "frame";
    return shows_buffer(navigator) ? "only the Image pass can be magnified" : NULL;
}

static void magnify(gim_navigator *navigator, double steps) {
    const char *obstacle = magnification_obstacle(navigator);
    gim_point at = pointer_in_frame(navigator);
    if (obstacle)
        explain_once(navigator, obstacle);
    else
        move_picture(navigator, pow(MAGNIFICATION_PER_STEP, steps), at, at);
}

/* A shader that reads the keyboard may have its own use for Shift with a drag. */
static bool is_pan_press(const gim_navigator *navigator, const gim_event *event) {
    if (event->kind != GIM_EVENT_PRESS || event->pointer.button == GIM_BUTTON_LEFT)
        return false;
    const gim_shader *shader = navigator->player->shader;
    return !gim_shader_get_traits(shader).reads_keyboard ||
           !gim_shader_key_is_down(shader, gim_key_browser_code(GLFW_KEY_LEFT_SHIFT));
}

static bool intercept_for_picture(gim_navigator *navigator, const gim_event *event) {
    if (event->kind == GIM_EVENT_WHEEL) {
        magnify(navigator, event->amount);
        return true;
    }
    if (!is_pan_press(navigator, event) || magnification_obstacle(navigator))
        return false;
    navigator->pan_buttons |= 1U << event->pointer.button;
    navigator->pan_from = (gim_point){.x = event->pointer.x, .y = event->pointer.y};
    return true;
}

/* A left drag is no such event, since mainImage may be following iMouse. */
static bool asks_for_camera(const gim_navigator *navigator, const gim_event *event) {
    switch (event->kind) {
    case GIM_EVENT_PRESS: return is_pan_press(navigator, event);
    case GIM_EVENT_GO: return event->view != GIM_VIEW_HOME;
    case GIM_EVENT_CAMERA: return event->flies;
    case GIM_EVENT_KEY_DOWN:
        return gim_key_is_for_flying(event->key) &&
               gim_shader_camera(navigator->player->shader).flies;
    case GIM_EVENT_WHEEL:
    case GIM_EVENT_SPIN:
    case GIM_EVENT_TARGET:
    case GIM_EVENT_ORBIT:
    case GIM_EVENT_EYE:
    case GIM_EVENT_ROLL:
    case GIM_EVENT_FOV:
    case GIM_EVENT_PROJECTION:
    case GIM_EVENT_CAMERA_PATH:
    case GIM_EVENT_KEYFRAME: return true;
    default: return false;
    }
}

static void start_vr(gim_navigator *navigator) {
    send_event(navigator, (gim_event){.kind = GIM_EVENT_VR, .shows_vr = true});
    explain_once(navigator, "mainVR now draws the camera's view; 0 goes back to the start");
}

static void zoom_to_anchor(gim_navigator *navigator, double steps) {
    const double *point = navigator->anchor.pick.point;
    navigator->anchor.used_at = gim_now();
    send_event(navigator, (gim_event){.kind = GIM_EVENT_ZOOM,
                                      .vector = {point[0], point[1], point[2], steps}});
}

static bool anchor_holds(const gim_navigator *navigator, gim_area pixel) {
    const gim_zoom_anchor *anchor = &navigator->anchor;
    if (!anchor->is_valid || abs(pixel.x - anchor->pixel.x) > ANCHOR_TOLERANCE ||
        abs(pixel.y - anchor->pixel.y) > ANCHOR_TOLERANCE)
        return false;
    return gim_now() - anchor->used_at < ANCHOR_SECONDS ||
           !gim_shader_get_traits(navigator->player->shader).is_animated;
}

static void zoom(gim_navigator *navigator, double steps) {
    gim_area pixel = pixel_under_pointer(navigator);
    /* This makes a slow frame give way, so that the depth can be read. */
    gim_pacing_note_movement(navigator->pacing, gim_now());
    if (navigator->goal.kind == GIM_GOAL_ZOOM)
        navigator->goal.steps += steps;
    else if (anchor_holds(navigator, pixel))
        zoom_to_anchor(navigator, steps);
    else
        navigator->goal = (gim_goal){.kind = GIM_GOAL_ZOOM, .pixel = pixel, .steps = steps};
}

static void follow_pointer(gim_navigator *navigator, const gim_event *move) {
    gim_point at = {.x = move->pointer.x, .y = move->pointer.y};
    if (navigator->pan_buttons && navigation_of(navigator).can_magnify)
        move_picture(navigator, 1, navigator->pan_from, at);
    navigator->pan_from = at;
    if (gim_shader_playback(navigator->player->shader).has_button_down)
        navigator->anchor.is_valid = false;

    bool is_cold = !navigator->is_warm && navigator->goal.kind == GIM_GOAL_NONE;
    if (is_cold && navigation_of(navigator).has_depth)
        navigator->goal = (gim_goal){.kind = GIM_GOAL_WARM_UP};
}

static bool end_pan(gim_navigator *navigator, gim_button button) {
    bool was_panning = navigator->pan_buttons & (1U << button);
    navigator->pan_buttons &= ~(1U << button);
    return was_panning;
}

bool gim_navigator_intercept(gim_navigator *navigator, const gim_event *event) {
    if (!navigator->player->frames_drawn || !gim_player_has_shader(navigator->player))
        return false;
    switch (event->kind) {
    case GIM_EVENT_MOVE: follow_pointer(navigator, event); return false;
    case GIM_EVENT_RELEASE: return end_pan(navigator, event->pointer.button);
    case GIM_EVENT_GO: navigator->goal = (gim_goal){.kind = GIM_GOAL_NONE}; break;
    default: break;
    }
    if (event->kind != GIM_EVENT_WHEEL)
        navigator->anchor.is_valid = false;

    gim_navigation_info navigation = navigation_of(navigator);
    if (navigation.awaits_vr) {
        if (asks_for_camera(navigator, event))
            start_vr(navigator);
        return false;
    }
    if (!navigation.uses_camera)
        return intercept_for_picture(navigator, event);
    if (event->kind != GIM_EVENT_WHEEL || !navigation.has_depth || navigator->has_failed)
        return false;
    zoom(navigator, event->amount);
    return true;
}

void gim_navigator_pivot(gim_navigator *navigator) {
    if (navigation_of(navigator).has_depth)
        navigator->goal =
            (gim_goal){.kind = GIM_GOAL_PIVOT, .pixel = pixel_under_pointer(navigator)};
}

void gim_navigator_frame(gim_navigator *navigator) {
    gim_navigation_info navigation = navigation_of(navigator);
    gim_magnification whole = {.factor = 1, .center = {0.5, 0.5}};
    if (navigation.has_depth)
        navigator->goal = (gim_goal){.kind = GIM_GOAL_FIT};
    else if (navigation.uses_camera)
        gim_messages_tell(navigator->messages, GIM_REPORT_NOTE,
                          "to be framed, a shader needs meshes or a call of gim_report_depth");
    else
        send_event(navigator, (gim_event){.kind = GIM_EVENT_MAGNIFY, .magnification = whole});
}

/* The wheel then zooms towards the target, as it does where there is no depth. */
static void give_up(gim_navigator *navigator, gim_goal goal, const gim_error *problem) {
    if (problem->code == GIM_CODE_NO_VALUE) {
        gim_messages_tell(navigator->messages, GIM_REPORT_NOTE, problem->message);
        return;
    }
    if (goal.kind == GIM_GOAL_WARM_UP)
        return;
    gim_messages_warn(navigator->messages, problem);
    navigator->has_failed = true;
    if (goal.kind == GIM_GOAL_ZOOM)
        send_event(navigator, (gim_event){.kind = GIM_EVENT_WHEEL, .amount = goal.steps});
}

static void reach(gim_navigator *navigator, gim_goal goal, const gim_examination *result) {
    const double *point = result->pick.point;
    const double *sphere = result->sphere;
    navigator->anchor = (gim_zoom_anchor){
        .is_valid = goal.kind == GIM_GOAL_ZOOM, .pixel = goal.pixel, .pick = result->pick};
    if (goal.kind == GIM_GOAL_ZOOM)
        zoom_to_anchor(navigator, goal.steps);
    else if (goal.kind == GIM_GOAL_FIT)
        send_event(navigator, (gim_event){.kind = GIM_EVENT_FIT,
                                          .vector = {sphere[0], sphere[1], sphere[2], sphere[3]}});
    else if (goal.kind == GIM_GOAL_PIVOT && result->pick.is_surface)
        send_event(navigator,
                   (gim_event){.kind = GIM_EVENT_PIVOT, .point = {point[0], point[1], point[2]}});
}

/* A goal that was set after the job began is left for a job of its own. */
static void collect(gim_navigator *navigator, const gim_examination *result) {
    gim_goal goal = navigator->goal;
    bool has_failed = result->error.status != GIM_OK;
    navigator->goal.is_asked = false;
    if (result->kind == GIM_EXAMINE_NOTHING || !(goal.is_asked || has_failed))
        return;
    navigator->goal = (gim_goal){.kind = GIM_GOAL_NONE};
    navigator->is_warm = true;
    if (has_failed)
        give_up(navigator, goal, &result->error);
    else
        reach(navigator, goal, result);
}

void gim_navigator_update(gim_navigator *navigator) {
    gim_examination result;
    if (gim_examiner_take(&navigator->examiner, &result))
        collect(navigator, &result);
    gim_goal *goal = &navigator->goal;
    const gim_shader *shader = navigator->player->shader;
    bool has_frame = gim_shader_pass(shader, gim_shader_pass_count(shader) - 1).has_picture;
    if (goal->kind == GIM_GOAL_NONE || goal->is_asked || !has_frame)
        return;
    gim_examination_kind kind =
        goal->kind == GIM_GOAL_FIT ? GIM_EXAMINE_BOUNDS : GIM_EXAMINE_SURFACE;
    goal->is_asked = gim_examiner_start(&navigator->examiner, shader, kind, goal->pixel);
}

void gim_navigator_reset(gim_navigator *navigator) {
    gim_examiner_forget_shader(&navigator->examiner);
    navigator->goal = (gim_goal){.kind = GIM_GOAL_NONE};
    navigator->anchor.is_valid = false;
    navigator->is_warm = false;
    navigator->has_failed = false;
    navigator->has_explained = false;
}

bool gim_navigator_stop(gim_navigator *navigator, double seconds) {
    gim_navigator_reset(navigator);
    return gim_examiner_stop(&navigator->examiner, seconds);
}
