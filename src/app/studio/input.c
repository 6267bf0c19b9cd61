#include "studio/input.h"

#include "imgui_bridge.h"
#include "studio/keys.h"

/* The window units that the pointer may move during a click. */
static const double CLICK_TOLERANCE = 3;
static const double DOUBLE_CLICK_SECONDS = 0.5;

/* Every callback starts with this. */
static gim_window_input *begin_event(GLFWwindow *handle) {
    gim_window_input *input = glfwGetWindowUserPointer(handle);
    input->has_activity = true;
    return input;
}

static void act(const gim_window_input *input, const gim_action *action) {
    input->listener.act(input->listener.self, action);
}

static void send_event(const gim_window_input *input, gim_event event) {
    act(input, &(gim_action){.kind = GIM_ACTION_SEND, .event = event});
}

static void send_pointer(const gim_window_input *input, gim_event_kind kind, gim_button button) {
    gim_playback_info frame = gim_shader_playback(input->player->shader);
    gim_point at = gim_window_to_picture(input->window, input->cursor, frame.width, frame.height);
    send_event(input,
               (gim_event){.kind = kind, .pointer = {.x = at.x, .y = at.y, .button = button}});
}

static bool is_over_overlay(const gim_window_input *input) {
    return input->viewer->shows[GIM_LAYER_OVERLAY] &&
           gim_ui_covers((float)input->cursor.x, (float)input->cursor.y);
}

static void press_button(gim_window_input *input, int glfw_button, gim_button button) {
    input->buttons[glfw_button] = (gim_held_button){.is_down = true, .sent_as = button};
    send_pointer(input, GIM_EVENT_PRESS, button);
}

static bool is_same_place(gim_point a, gim_point b) {
    return hypot(a.x - b.x, a.y - b.y) <= CLICK_TOLERANCE;
}

static bool has_button_down(const gim_window_input *input) {
    for (int i = 0; i < GIM_COUNT(input->buttons); i++)
        if (input->buttons[i].is_down)
            return true;
    return false;
}

/* Call it when the left button is released. Both clicks have reached the shader too. */
static void notice_double_click(gim_window_input *input) {
    bool is_click = is_same_place(input->cursor, input->pressed_at);
    bool is_second = input->has_clicked && is_same_place(input->cursor, input->clicked_at) &&
                     gim_now() - input->click_time < DOUBLE_CLICK_SECONDS;
    input->has_clicked = is_click && !is_second;
    input->clicked_at = input->cursor;
    input->click_time = gim_now();
    if (is_click && is_second)
        act(input, &(gim_action){.kind = GIM_ACTION_PIVOT});
}

static void notice_drag(gim_window_input *input, double x, double y) {
    gim_point start = input->pressed_at;
    if (!input->has_undecided_press || is_same_place((gim_point){.x = x, .y = y}, start))
        return;
    input->has_undecided_press = false;
    input->cursor = start;
    press_button(input, GLFW_MOUSE_BUTTON_LEFT, GIM_BUTTON_LEFT);
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    gim_window_input *input = begin_event(handle);
    notice_drag(input, x, y);
    input->cursor = (gim_point){.x = x, .y = y};
    input->is_over_picture = !is_over_overlay(input) && !gim_ui_is_active();
    if (input->is_over_picture || has_button_down(input))
        send_pointer(input, GIM_EVENT_MOVE, GIM_BUTTON_LEFT);
}

static void on_enter(GLFWwindow *handle, int has_entered) {
    gim_window_input *input = begin_event(handle);
    if (!has_entered)
        input->is_over_picture = false;
}

static bool find_button(int glfw_button, gim_button *button) {
    switch (glfw_button) {
    case GLFW_MOUSE_BUTTON_LEFT: *button = GIM_BUTTON_LEFT; return true;
    case GLFW_MOUSE_BUTTON_RIGHT: *button = GIM_BUTTON_RIGHT; return true;
    case GLFW_MOUSE_BUTTON_MIDDLE: *button = GIM_BUTTON_MIDDLE; return true;
    default: return false;
    }
}

static void on_button(GLFWwindow *handle, int glfw_button, int change, int modifiers) {
    gim_window_input *input = begin_event(handle);
    gim_button button;
    if (!find_button(glfw_button, &button))
        return;
    gim_held_button *held = &input->buttons[glfw_button];
    gim_button meant = modifiers & GLFW_MOD_SHIFT ? GIM_BUTTON_MIDDLE : button;
    if (change == GLFW_RELEASE && button == GIM_BUTTON_LEFT && input->has_undecided_press) {
        input->has_undecided_press = false;
        act(input, &(gim_action){.kind = GIM_ACTION_PIN, .point = input->pressed_at});
    } else if (change == GLFW_RELEASE && held->is_down) {
        held->is_down = false;
        send_pointer(input, GIM_EVENT_RELEASE, held->sent_as);
        if (held->sent_as == GIM_BUTTON_LEFT)
            notice_double_click(input);
    } else if (change == GLFW_PRESS && !is_over_overlay(input)) {
        input->has_undecided_press =
            meant == GIM_BUTTON_LEFT && gim_viewer_inspects_pixels(input->viewer);
        input->pressed_at = input->cursor;
        if (!input->has_undecided_press)
            press_button(input, glfw_button, meant);
    }
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    gim_window_input *input = begin_event(handle);
    if (!is_over_overlay(input))
        send_event(input, (gim_event){.kind = GIM_EVENT_WHEEL, .amount = y});
}

/* The binding that applies to the key at this place, or NULL if the key is the shader's. */
static const gim_key_binding *find_binding(const gim_window_input *input, int place,
                                           int modifiers) {
    const gim_shader *shader = input->player->shader;
    bool has_control = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    bool reads_keyboard = gim_shader_get_traits(shader).reads_keyboard;
    /* With such a shader Ctrl reaches a key's plain meaning, so its other one takes Shift too. */
    bool prefers_control = has_control && (!reads_keyboard || (modifiers & GLFW_MOD_SHIFT));
    const gim_key_binding *binding =
        gim_key_binding_find(gim_layout_key(&input->layout, place), prefers_control);
    if (!binding || has_control)
        return binding;
    if (binding->needs_control || reads_keyboard)
        return NULL;
    if (gim_shader_camera(shader).flies && gim_key_is_for_flying(place))
        return NULL;
    return binding;
}

/* Flying goes by the keys' places, so that they lie under the hand in any layout. A key elsewhere
 * that types one of their letters must then not fly too. */
static int find_code(const gim_window_input *input, int place) {
    int key = gim_layout_key(&input->layout, place);
    bool bears_on_flying = gim_key_is_for_flying(place) || gim_key_is_for_flying(key);
    if (bears_on_flying && gim_shader_camera(input->player->shader).flies)
        return gim_key_browser_code(place);
    return gim_key_browser_code(key);
}

static void press_key(gim_window_input *input, int place) {
    int code = find_code(input, place);
    input->held_codes[place] = code;
    if (code)
        send_event(input, (gim_event){.kind = GIM_EVENT_KEY_DOWN, .key = code});
}

static void release_key(gim_window_input *input, int place) {
    int code = input->held_codes[place];
    input->held_codes[place] = 0;
    if (code && gim_shader_key_is_down(input->player->shader, code))
        send_event(input, (gim_event){.kind = GIM_EVENT_KEY_UP, .key = code});
}

static void on_key(GLFWwindow *handle, int place, int scancode, int change, int modifiers) {
    gim_window_input *input = begin_event(handle);
    if (place == GLFW_KEY_UNKNOWN)
        return;
    if (change == GLFW_RELEASE) {
        release_key(input, place);
        return;
    }
    if (gim_ui_is_typing())
        return;

    /* GLFW has no event for a change of layout. */
    input->layout = gim_layout_read();
    const gim_key_binding *binding = find_binding(input, place, modifiers);
    if (binding && (change == GLFW_PRESS || binding->repeats))
        act(input, &binding->action);
    else if (!binding && change == GLFW_PRESS)
        press_key(input, place);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    gim_window_input *input = begin_event(handle);
    gim_window_measure(input->window);
    input->listener.resized(input->listener.self);
}

static void on_scale(GLFWwindow *handle, float x, float y) {
    gim_window_measure(begin_event(handle)->window);
}

static void on_refresh(GLFWwindow *handle) {
    begin_event(handle);
}

static void on_iconify(GLFWwindow *handle, int is_iconified) {
    gim_window_input *input = begin_event(handle);
    input->listener.minimized(input->listener.self);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    gim_window_input *input = begin_event(handle);
    if (count > 0)
        act(input, &(gim_action){.kind = GIM_ACTION_OPEN, .path = paths[0]});
}

void gim_window_input_attach(gim_window_input *input) {
    GLFWwindow *handle = input->window->handle;
    glfwSetWindowUserPointer(handle, input);
    glfwGetCursorPos(handle, &input->cursor.x, &input->cursor.y);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetKeyCallback(handle, on_key);
    /* Between screens of different densities, either size can change without the other. */
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_scale);
    glfwSetWindowRefreshCallback(handle, on_refresh);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    glfwSetDropCallback(handle, on_drop);
}

bool gim_window_input_take_activity(gim_window_input *input) {
    bool has_activity = input->has_activity;
    input->has_activity = false;
    return has_activity;
}
