/* GLFW's events to the playback's. What the overlay or a host key takes never reaches the shader.
 */
#include "imgui_bridge.h"
#include "studio/state.h"

static bool follows_hover(const gim_studio *s) {
    for (int i = 0; s->scene && i < s->scene->count; i++) {
        const gim_program *program = s->scene->stages[i].build.program;
        if (gim_program_uses(program, gim_program_uniform(program, "u_mouse")))
            return true;
    }
    return false;
}

/* Whether a new frame would step a simulation that the user has paused. */
static bool holds_state(const gim_studio *s) {
    return s->clock.paused && s->frames_drawn && gim_scene_has_state(s->scene);
}

void gim_studio_send(gim_studio *s, gim_event event) {
    gim_playback *p = s->playback;
    bool is_hover = event.kind == GIM_EVENT_MOVE && !p->buttons;
    bool is_key = event.kind == GIM_EVENT_KEY_DOWN || event.kind == GIM_EVENT_KEY_UP;
    g_autofree char *value = s->recorded_events ? gim_event_value(&event) : NULL;
    if (value)
        g_string_append_printf(s->recorded_events, "%d %s %s\n", p->frame + 1,
                               gim_event_name(event.kind), value);
    if (!gim_playback_camera_is_moving(p))
        s->camera_started = gim_now();
    gim_playback_send(p, &event);
    bool matters = is_hover ? follows_hover(s) : !is_key || s->reads_keyboard;
    if ((is_key || gim_option_find(gim_event_name(event.kind))) && holds_state(s))
        s->needs_image |= matters && !gim_clock_is_scripted(s);
    else
        s->needs_frame |= matters;
    if (event.kind == GIM_EVENT_WHEEL || (event.kind == GIM_EVENT_MOVE && !is_hover))
        s->last_handled = gim_now();
}

static gim_studio *studio_of(GLFWwindow *window) {
    gim_studio *s = glfwGetWindowUserPointer(window);
    s->presents_owed = GIM_SETTLING_PRESENTS;
    return s;
}

static gim_event pointer_event(const gim_studio *s, gim_event_kind kind) {
    int size[2];
    glfwGetWindowSize(s->window, &size[0], &size[1]);
    const gim_playback *p = s->playback;
    return (gim_event){.kind = kind,
                       .pointer = {.x = s->cursor[0] * p->width / MAX(size[0], 1),
                                   .y = p->height - s->cursor[1] * p->height / MAX(size[1], 1)}};
}

static bool is_over_overlay(const gim_studio *s) {
    return s->shows_overlay && gim_ui_covers((float)s->cursor[0], (float)s->cursor[1]);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    gim_studio *s = studio_of(window);
    s->cursor[0] = x;
    s->cursor[1] = y;
    s->is_hovered = !is_over_overlay(s) && !gim_ui_is_active();
    if (s->playback->buttons || s->is_hovered)
        gim_studio_send(s, pointer_event(s, GIM_EVENT_MOVE));
}

static void on_enter(GLFWwindow *window, int entered) {
    studio_of(window)->is_hovered &= entered;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    gim_studio *s = studio_of(window);
    if (button > GLFW_MOUSE_BUTTON_MIDDLE)
        return;
    if (action == GLFW_RELEASE && s->held_as[button]) {
        gim_studio_send(s,
                        (gim_event){GIM_EVENT_RELEASE, .pointer.button = s->held_as[button] - 1});
        s->held_as[button] = 0;
    } else if (action == GLFW_PRESS && !is_over_overlay(s)) {
        gim_event press = pointer_event(s, GIM_EVENT_PRESS);
        press.pointer.button = modifiers & GLFW_MOD_SHIFT ? GIM_BUTTON_MIDDLE : button;
        s->held_as[button] = press.pointer.button + 1;
        gim_studio_send(s, press);
    }
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    gim_studio *s = studio_of(window);
    if (!is_over_overlay(s))
        gim_studio_send(s, (gim_event){GIM_EVENT_WHEEL, .amount = y});
}

/* The browser's code for a key, or 0. */
static int browser_code(int key) {
    static const int RUNS[][3] = {
        /* GLFW's first, the browser's first, how many */
        {GLFW_KEY_SPACE, 32, 1},
        {GLFW_KEY_0, 48, 10},
        {GLFW_KEY_A, 65, 26},
        {GLFW_KEY_KP_0, 96, 10},
        {GLFW_KEY_F1, 112, 12},
        {GLFW_KEY_BACKSPACE, 8, 1},
        {GLFW_KEY_TAB, 9, 1},
        {GLFW_KEY_ENTER, 13, 1},
        {GLFW_KEY_KP_ENTER, 13, 1},
        {GLFW_KEY_LEFT_SHIFT, 16, 3},
        {GLFW_KEY_RIGHT_SHIFT, 16, 3},
        {GLFW_KEY_PAUSE, 19, 1},
        {GLFW_KEY_CAPS_LOCK, 20, 1},
        {GLFW_KEY_ESCAPE, 27, 1},
        {GLFW_KEY_PAGE_UP, 33, 2},
        {GLFW_KEY_END, 35, 1},
        {GLFW_KEY_HOME, 36, 1},
        {GLFW_KEY_LEFT, 37, 1},
        {GLFW_KEY_UP, 38, 1},
        {GLFW_KEY_RIGHT, 39, 1},
        {GLFW_KEY_DOWN, 40, 1},
        {GLFW_KEY_INSERT, 45, 2},
        {GLFW_KEY_KP_MULTIPLY, 106, 1},
        {GLFW_KEY_KP_ADD, 107, 1},
        {GLFW_KEY_KP_SUBTRACT, 109, 1},
        {GLFW_KEY_KP_DECIMAL, 110, 2},
        {GLFW_KEY_SEMICOLON, 186, 1},
        {GLFW_KEY_EQUAL, 187, 1},
        {GLFW_KEY_COMMA, 188, 4},
        {GLFW_KEY_GRAVE_ACCENT, 192, 1},
        {GLFW_KEY_LEFT_BRACKET, 219, 3},
        {GLFW_KEY_APOSTROPHE, 222, 1},
    };
    for (int i = 0; i < GIM_COUNT(RUNS); i++)
        if (key >= RUNS[i][0] && key < RUNS[i][0] + RUNS[i][2])
            return RUNS[i][1] + key - RUNS[i][0];
    return 0;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    gim_studio *s = studio_of(window);
    bool with_control = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    int code = browser_code(key);
    if (action == GLFW_RELEASE) {
        if (code && s->playback->keys.held[code])
            gim_studio_send(s, (gim_event){GIM_EVENT_KEY_UP, .key = code});
        return;
    }
    if (gim_ui_is_typing() || (action == GLFW_REPEAT && key != GLFW_KEY_PERIOD))
        return;
    if (with_control && key == GLFW_KEY_Q)
        s->quitting = true;
    else if (!((with_control || !s->reads_keyboard) && gim_studio_act(s, key)) && code)
        gim_studio_send(s, (gim_event){GIM_EVENT_KEY_DOWN, .key = code});
}

void gim_input_follow_size(gim_studio *s) {
    int width, height;
    glfwGetFramebufferSize(s->window, &width, &height);
    if (width < 1 || height < 1 || (width == s->playback->width && height == s->playback->height))
        return;
    s->playback->width = width;
    s->playback->height = height;
    s->needs_frame = true;
}

static void on_resize(GLFWwindow *window, int width, int height) {
    gim_input_follow_size(studio_of(window));
}

static void on_refresh(GLFWwindow *window) {
    studio_of(window);
}

static void on_iconify(GLFWwindow *window, int iconified) {
    studio_of(window)->clock.interrupted = true;
}

static void on_scale(GLFWwindow *window, float x, float y) {
    gim_overlay_follow_scale(studio_of(window));
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    if (count)
        gim_reloader_open(studio_of(window)->reloader, paths[0]);
}

void gim_input_attach(gim_studio *s) {
    glfwSetWindowUserPointer(s->window, s);
    glfwGetCursorPos(s->window, &s->cursor[0], &s->cursor[1]);
    glfwSetCursorPosCallback(s->window, on_cursor);
    glfwSetCursorEnterCallback(s->window, on_enter);
    glfwSetMouseButtonCallback(s->window, on_button);
    glfwSetScrollCallback(s->window, on_scroll);
    glfwSetKeyCallback(s->window, on_key);
    glfwSetFramebufferSizeCallback(s->window, on_resize);
    glfwSetWindowRefreshCallback(s->window, on_refresh);
    glfwSetWindowIconifyCallback(s->window, on_iconify);
    glfwSetWindowContentScaleCallback(s->window, on_scale);
    glfwSetDropCallback(s->window, on_drop);
}
