/* What the host's keys do. The overlay's buttons and its help come from the same table. */
#include "playback/options.h"
#include "studio/state.h"

static const double TURNTABLE_RATE = 20;

static void toggle_pause(gim_studio *s, int unused) {
    s->paused_by_error = false;
    gim_clock_set(s, !s->clock.paused, s->clock.speed);
}

static void step(gim_studio *s, int unused) {
    gim_clock_set(s, true, s->clock.speed);
    s->steps = true;
}

static void rewind_time(gim_studio *s, int unused) {
    gim_clock_rewind(s);
}

static void change_speed(gim_studio *s, int doublings) {
    gim_clock_set(s, s->clock.paused, ldexp(s->clock.speed, doublings));
}

static void go_to_view(gim_studio *s, int view) {
    gim_studio_send(s, (gim_event){.kind = GIM_EVENT_GO, .view = view});
}

static void toggle_projection(gim_studio *s, int unused) {
    gim_studio_send(s, (gim_event){.kind = GIM_EVENT_PROJECTION,
                                   .is_orthographic = !s->playback->camera.now.view.orthographic});
}

static void toggle_flying(gim_studio *s, int unused) {
    gim_studio_send(s, (gim_event){.kind = GIM_EVENT_CAMERA, .flies = !s->playback->camera.flies});
}

static void toggle_turntable(gim_studio *s, int unused) {
    gim_studio_send(s, (gim_event){GIM_EVENT_SPIN, .amount = s->playback->camera.now.turntable != 0
                                                                 ? 0
                                                                 : TURNTABLE_RATE});
}

static void print_view(gim_studio *s, int unused) {
    g_autofree char *options = gim_playback_describe(s->playback);
    glfwSetClipboardString(s->window, options);
    gim_studio_tell(s, "view", "%s", options);
}

/* `offset` is that of a bool in the studio. */
static void toggle(gim_studio *s, int offset) {
    bool *flag = (bool *)((char *)s + offset);
    *flag = !*flag;
    s->shows_overlay |=
        *flag && flag != &s->inspector.marks_nan && flag != &s->inspector.shows_cost;
    s->needs_image = s->frames_drawn > 0;
}

static void next_pass(gim_studio *s, int unused) {
    gim_inspector *inspector = &s->inspector;
    inspector->pass = s->scene && inspector->pass + 2 < s->scene->count ? inspector->pass + 1 : -1;
    s->needs_image = s->frames_drawn > 0;
}

static void screenshot(gim_studio *s, int unused) {
    gim_capture_screenshot(s);
}

static void record(gim_studio *s, int unused) {
    gim_capture_toggle_recording(s);
}

static void toggle_full_screen(gim_studio *s, int unused) {
    int *place = s->windowed;
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    if (glfwGetWindowMonitor(s->window)) {
        glfwSetWindowMonitor(s->window, NULL, place[0], place[1], place[2], place[3],
                             GLFW_DONT_CARE);
    } else if (monitor) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitor);
        glfwGetWindowPos(s->window, &place[0], &place[1]);
        glfwGetWindowSize(s->window, &place[2], &place[3]);
        /* The editor may be on another screen, so losing focus must not minimise the picture. */
        glfwSetWindowAttrib(s->window, GLFW_AUTO_ICONIFY, false);
        glfwSetWindowMonitor(s->window, monitor, 0, 0, mode->width, mode->height,
                             mode->refreshRate);
    }
}

static void back_out(gim_studio *s, int unused) {
    if (!s->shows_help && glfwGetWindowMonitor(s->window))
        toggle_full_screen(s, 0);
    s->shows_help = false;
}

#define FLAG(member) toggle, (int)offsetof(gim_studio, member)

const gim_action GIM_ACTIONS[] = {
    {GLFW_KEY_SPACE, "Space", "Pause or play", toggle_pause},
    {GLFW_KEY_PERIOD, ".", "Step one frame", step},
    {GLFW_KEY_R, "R", "Rewind", rewind_time},
    {GLFW_KEY_LEFT_BRACKET, "[  ]", "Half or double the speed", change_speed, -1},
    {GLFW_KEY_RIGHT_BRACKET, NULL, NULL, change_speed, 1},
    {GLFW_KEY_1, "1 to 6", "Front, back, right, left, top, bottom", go_to_view, 0},
    {GLFW_KEY_2, NULL, NULL, go_to_view, 1},
    {GLFW_KEY_3, NULL, NULL, go_to_view, 2},
    {GLFW_KEY_4, NULL, NULL, go_to_view, 3},
    {GLFW_KEY_5, NULL, NULL, go_to_view, 4},
    {GLFW_KEY_6, NULL, NULL, go_to_view, 5},
    {GLFW_KEY_0, "0", "Back to the starting view", go_to_view, GIM_VIEW_HOME},
    {GLFW_KEY_HOME, NULL, NULL, go_to_view, GIM_VIEW_HOME},
    {GLFW_KEY_O, "O", "Orthographic or perspective", toggle_projection},
    {GLFW_KEY_T, "T", "Turntable", toggle_turntable},
    {GLFW_KEY_G, "G", "Fly with W A S D, Q E and Shift", toggle_flying},
    {GLFW_KEY_C, "C", "Print and copy the view as options", print_view},
    {GLFW_KEY_I, "I", "Inspect the pixel under the pointer", FLAG(inspector.shows_pixel)},
    {GLFW_KEY_N, "N", "Mark NaN and infinity", FLAG(inspector.marks_nan)},
    {GLFW_KEY_M, "M", "Map of loop turns", FLAG(inspector.shows_cost)},
    {GLFW_KEY_B, "B", "Show the next buffer", next_pass},
    {GLFW_KEY_U, "U", "Thumbnails of the buffers", FLAG(inspector.shows_thumbnails)},
    {GLFW_KEY_X, "X", "Axes", FLAG(inspector.shows_gizmo)},
    {GLFW_KEY_P, "P", "Screenshot", screenshot},
    {GLFW_KEY_V, "V", "Start or stop a recording", record},
    {GLFW_KEY_F, "F", "Full screen", toggle_full_screen},
    {GLFW_KEY_F11, NULL, NULL, toggle_full_screen},
    {GLFW_KEY_ESCAPE, NULL, NULL, back_out},
    {GLFW_KEY_K, "K", "Controls", FLAG(shows_controls)},
    {GLFW_KEY_TAB, "Tab", "Hide or show the overlay", FLAG(shows_overlay)},
    {GLFW_KEY_H, "H", "This help", FLAG(shows_help)},
    {GLFW_KEY_F1, NULL, NULL, FLAG(shows_help)},
    {0},
};

bool gim_studio_act(gim_studio *s, int key) {
    for (const gim_action *action = GIM_ACTIONS; action->key; action++)
        if (action->key == key) {
            action->act(s, action->argument);
            return true;
        }
    return false;
}
