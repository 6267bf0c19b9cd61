#include "studio/keys.h"

#include "base/base.h"

/* clang-format off */
#define DO(name) {.kind = GIM_ACTION_##name}
#define GO(side) {.kind = GIM_ACTION_GO, .view = GIM_VIEW_##side}
#define TOGGLE(name) {.kind = GIM_ACTION_TOGGLE_LAYER, .layer = GIM_LAYER_##name}
#define SCALE_SPEED(factor) {.kind = GIM_ACTION_SCALE_SPEED, .amount = (factor)}

static const gim_key_binding BINDINGS[] = {
    {.key = GLFW_KEY_SPACE, .action = DO(TOGGLE_PAUSE), .label = "Space", .help = "Pause or play"},
    {.key = GLFW_KEY_PERIOD, .action = DO(STEP),
     .label = "{.}  {,}", .help = "Step one frame on or back", .repeats = true},
    {.key = GLFW_KEY_COMMA, .action = DO(STEP_BACK), .repeats = true},
    {.key = GLFW_KEY_R, .action = DO(REWIND), .label = "R", .help = "Rewind"},
    {.key = GLFW_KEY_LEFT_BRACKET, .action = SCALE_SPEED(0.5),
     .label = "{[}  {]}", .help = "Half or double the speed"},
    {.key = GLFW_KEY_RIGHT_BRACKET, .action = SCALE_SPEED(2)},
    {.key = GLFW_KEY_1, .action = GO(FRONT),
     .label = "1 to 6", .help = "Front, back, right, left, top, bottom"},
    {.key = GLFW_KEY_2, .action = GO(BACK)},
    {.key = GLFW_KEY_3, .action = GO(RIGHT)},
    {.key = GLFW_KEY_4, .action = GO(LEFT)},
    {.key = GLFW_KEY_5, .action = GO(TOP)},
    {.key = GLFW_KEY_6, .action = GO(BOTTOM)},
    {.key = GLFW_KEY_0, .action = GO(HOME), .label = "0", .help = "Back to the starting view"},
    {.key = GLFW_KEY_HOME, .action = GO(HOME)},
    {.key = GLFW_KEY_Z, .action = DO(FRAME_SCENE), .label = "Z", .help = "Frame the scene"},
    {.key = GLFW_KEY_O, .action = DO(TOGGLE_PROJECTION),
     .label = "O", .help = "Orthographic or perspective"},
    {.key = GLFW_KEY_T, .action = DO(TOGGLE_TURNTABLE), .label = "T", .help = "Turntable"},
    {.key = GLFW_KEY_G, .action = DO(TOGGLE_FLYING),
     .label = "G", .help = "Fly with {W} {A} {S} {D}, {Q} {E} and Shift"},
    {.key = GLFW_KEY_J, .action = DO(ADD_KEYFRAME),
     .label = "J", .help = "Add a keyframe to the camera's path"},
    {.key = GLFW_KEY_C, .action = DO(COPY_VIEW),
     .label = "C", .help = "Print and copy the view as options"},
    {.key = GLFW_KEY_L, .action = DO(LEARN), .label = "L", .help = "Learn a MIDI or OSC knob"},
    {.key = GLFW_KEY_S, .action = DO(WRITE_BACK), .needs_control = true,
     .label = "Ctrl+S", .help = "Write parameters and camera into the source"},
    {.key = GLFW_KEY_P, .action = DO(SAVE_PRESET), .needs_control = true,
     .label = "Ctrl+P", .help = "Save a preset; add Shift if the shader reads keys"},
    {.key = GLFW_KEY_I, .action = TOGGLE(PIXEL),
     .label = "I", .help = "Inspect pixels; a click pins and traces one"},
    {.key = GLFW_KEY_N, .action = TOGGLE(NAN_MARKS), .label = "N", .help = "Mark NaN and infinity"},
    {.key = GLFW_KEY_M, .action = TOGGLE(COST_MAP), .label = "M", .help = "Map of loop turns"},
    {.key = GLFW_KEY_Y, .action = TOGGLE(EXPRESSION),
     .label = "Y", .help = "The expression being shown, or the picture"},
    {.key = GLFW_KEY_B, .action = DO(SHOW_NEXT_PASS), .label = "B", .help = "Show the next buffer"},
    {.key = GLFW_KEY_U, .action = TOGGLE(THUMBNAILS),
     .label = "U", .help = "Thumbnails of the buffers"},
    {.key = GLFW_KEY_X, .action = TOGGLE(AXES), .label = "X", .help = "Axes"},
    {.key = GLFW_KEY_P, .action = DO(SCREENSHOT), .label = "P", .help = "Screenshot"},
    {.key = GLFW_KEY_V, .action = DO(TOGGLE_RECORDING),
     .label = "V", .help = "Start or stop a recording"},
    {.key = GLFW_KEY_F, .action = DO(TOGGLE_FULL_SCREEN), .label = "F", .help = "Full screen"},
    {.key = GLFW_KEY_F11, .action = DO(TOGGLE_FULL_SCREEN)},
    {.key = GLFW_KEY_ESCAPE, .action = DO(BACK_OUT)},
    {.key = GLFW_KEY_K, .action = TOGGLE(CONTROLS), .label = "K", .help = "Controls"},
    {.key = GLFW_KEY_TAB, .action = TOGGLE(OVERLAY),
     .label = "Tab", .help = "Hide or show the overlay"},
    {.key = GLFW_KEY_H, .action = TOGGLE(HELP), .label = "H", .help = "This help"},
    {.key = GLFW_KEY_F1, .action = TOGGLE(HELP)},
    {.key = GLFW_KEY_Q, .action = DO(QUIT),
     .label = "Ctrl+Q", .help = "Quit", .needs_control = true},
};
/* clang-format on */

const gim_key_binding *gim_key_binding_at(int index) {
    return index < GIM_COUNT(BINDINGS) ? &BINDINGS[index] : NULL;
}

const gim_key_binding *gim_key_binding_find(int key, bool prefers_control) {
    const gim_key_binding *found = NULL;
    for (int i = 0; i < GIM_COUNT(BINDINGS); i++)
        if (BINDINGS[i].key == key && (!found || BINDINGS[i].needs_control == prefers_control))
            found = &BINDINGS[i];
    return found;
}

bool gim_key_is_for_flying(int key) {
    switch (key) {
    case GLFW_KEY_W:
    case GLFW_KEY_A:
    case GLFW_KEY_S:
    case GLFW_KEY_D:
    case GLFW_KEY_Q:
    case GLFW_KEY_E: return true;
    default: return false;
    }
}

/* Keys that GLFW and the browser both number in a row. */
static const struct {
    int first, last, first_code;
} KEY_RANGES[] = {
    {.first = GLFW_KEY_0, .last = GLFW_KEY_9, .first_code = 48},
    {.first = GLFW_KEY_A, .last = GLFW_KEY_Z, .first_code = 65},
    {.first = GLFW_KEY_KP_0, .last = GLFW_KEY_KP_9, .first_code = 96},
    {.first = GLFW_KEY_F1, .last = GLFW_KEY_F12, .first_code = 112},
};

static const uint8_t KEY_CODES[GLFW_KEY_LAST + 1] = {
    [GLFW_KEY_BACKSPACE] = 8,
    [GLFW_KEY_TAB] = 9,
    [GLFW_KEY_ENTER] = 13,
    [GLFW_KEY_KP_ENTER] = 13,
    [GLFW_KEY_LEFT_SHIFT] = 16,
    [GLFW_KEY_RIGHT_SHIFT] = 16,
    [GLFW_KEY_LEFT_CONTROL] = 17,
    [GLFW_KEY_RIGHT_CONTROL] = 17,
    [GLFW_KEY_LEFT_ALT] = 18,
    [GLFW_KEY_RIGHT_ALT] = 18,
    [GLFW_KEY_PAUSE] = 19,
    [GLFW_KEY_CAPS_LOCK] = 20,
    [GLFW_KEY_ESCAPE] = 27,
    [GLFW_KEY_SPACE] = 32,
    [GLFW_KEY_PAGE_UP] = 33,
    [GLFW_KEY_PAGE_DOWN] = 34,
    [GLFW_KEY_END] = 35,
    [GLFW_KEY_HOME] = 36,
    [GLFW_KEY_LEFT] = 37,
    [GLFW_KEY_UP] = 38,
    [GLFW_KEY_RIGHT] = 39,
    [GLFW_KEY_DOWN] = 40,
    [GLFW_KEY_INSERT] = 45,
    [GLFW_KEY_DELETE] = 46,
    [GLFW_KEY_KP_MULTIPLY] = 106,
    [GLFW_KEY_KP_ADD] = 107,
    [GLFW_KEY_KP_SUBTRACT] = 109,
    [GLFW_KEY_KP_DECIMAL] = 110,
    [GLFW_KEY_KP_DIVIDE] = 111,
    [GLFW_KEY_SEMICOLON] = 186,
    [GLFW_KEY_EQUAL] = 187,
    [GLFW_KEY_COMMA] = 188,
    [GLFW_KEY_MINUS] = 189,
    [GLFW_KEY_PERIOD] = 190,
    [GLFW_KEY_SLASH] = 191,
    [GLFW_KEY_GRAVE_ACCENT] = 192,
    [GLFW_KEY_LEFT_BRACKET] = 219,
    [GLFW_KEY_BACKSLASH] = 220,
    [GLFW_KEY_RIGHT_BRACKET] = 221,
    [GLFW_KEY_APOSTROPHE] = 222,
};

int gim_key_browser_code(int key) {
    for (int i = 0; i < GIM_COUNT(KEY_RANGES); i++)
        if (key >= KEY_RANGES[i].first && key <= KEY_RANGES[i].last)
            return KEY_RANGES[i].first_code + key - KEY_RANGES[i].first;
    return key >= 0 && key < GIM_COUNT(KEY_CODES) ? KEY_CODES[key] : 0;
}
