#include "playback/event_text.h"

#include "playback/camera.h"

#define CHOICE(word, number)                                                                       \
    { .name = word, .value = number }

static const gim_choice BUTTONS[] = {CHOICE("left", GIM_BUTTON_LEFT),
                                     CHOICE("right", GIM_BUTTON_RIGHT),
                                     CHOICE("middle", GIM_BUTTON_MIDDLE),
                                     {0}};
static const gim_choice PROJECTIONS[] = {
    CHOICE("perspective", false), CHOICE("orthographic", true), {0}};
static const gim_choice CAMERA_MODES[] = {CHOICE("orbit", false), CHOICE("fly", true), {0}};
static const gim_choice PATH_MODES[] = {CHOICE("leave", false), CHOICE("follow", true), {0}};
static const gim_choice OFF_OR_ON[] = {CHOICE("off", false), CHOICE("on", true), {0}};

/* The browser's codes. That of a letter or a digit is its upper-case character. */
static const gim_choice KEYS[] = {
    CHOICE("backspace", 8),
    CHOICE("tab", 9),
    CHOICE("enter", 13),
    CHOICE("shift", 16),
    CHOICE("ctrl", 17),
    CHOICE("alt", 18),
    CHOICE("escape", 27),
    CHOICE("space", 32),
    CHOICE("pageup", 33),
    CHOICE("pagedown", 34),
    CHOICE("end", 35),
    CHOICE("home", 36),
    CHOICE("left", 37),
    CHOICE("up", 38),
    CHOICE("right", 39),
    CHOICE("down", 40),
    CHOICE("insert", 45),
    CHOICE("delete", 46),
    CHOICE("f1", 112),
    CHOICE("f2", 113),
    CHOICE("f3", 114),
    CHOICE("f4", 115),
    CHOICE("f5", 116),
    CHOICE("f6", 117),
    CHOICE("f7", 118),
    CHOICE("f8", 119),
    CHOICE("f9", 120),
    CHOICE("f10", 121),
    CHOICE("f11", 122),
    CHOICE("f12", 123),
    {0},
};

static bool parse_numbers(const char *text, double *numbers, int count, gim_error *err) {
    return gim_numbers_read(text, numbers, count, count, err) > 0;
}

static bool parse_key(const char *name, int *key, gim_error *err) {
    if (g_ascii_isalnum(name[0]) && !name[1]) {
        *key = (unsigned char)g_ascii_toupper(name[0]);
        return true;
    }
    if (gim_choice_parse(KEYS, name, key, NULL) ||
        gim_integer_read(name, 0, GIM_KEY_COUNT - 1, key, NULL))
        return true;
    return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is neither a key's name nor a code below 256",
                    name);
}

static bool parse_button(const char *name, gim_event *event, gim_error *err) {
    int button = GIM_BUTTON_LEFT;
    if (name && !gim_choice_parse(BUTTONS, name, &button, err))
        return false;
    event->pointer.button = button;
    return true;
}

static bool parse_view(const char *name, gim_event *event, gim_error *err) {
    int view;
    if (!gim_choice_parse(GIM_VIEW_CHOICES, name, &view, err))
        return false;
    event->view = view;
    return true;
}

static bool parse_switch(const gim_choice *choices, const char *name, bool *is_on, gim_error *err) {
    int choice;
    if (!gim_choice_parse(choices, name, &choice, err))
        return false;
    *is_on = choice;
    return true;
}

static bool parse_size(const char *text, gim_event *event, gim_error *err) {
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected WIDTHxHEIGHT, got '%s'", text);
    return gim_integer_read(sides[0], 1, GIM_MAX_FRAME_SIDE, &event->size.width, err) &&
           gim_integer_read(sides[1], 1, GIM_MAX_FRAME_SIDE, &event->size.height, err);
}

static bool parse_parameter(const char *text, gim_event *event, gim_arena *arena, gim_error *err) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected NAME=V[,V...], got '%s'", text);
    GArray *values = gim_numbers_parse(equals + 1, err);
    if (!values)
        return false;
    event->parameter.name = gim_arena_take(arena, g_strndup(text, equals - text));
    event->parameter.values = gim_arena_take_array(arena, values, &event->parameter.count);
    return true;
}

static gim_orbit orbit_of(const double numbers[3]) {
    return (gim_orbit){.yaw = numbers[0], .elevation = numbers[1], .distance = numbers[2]};
}

static bool parse_orbit(const char *text, gim_event *event, gim_error *err) {
    double numbers[3];
    if (!parse_numbers(text, numbers, 3, err))
        return false;
    event->orbit = orbit_of(numbers);
    return true;
}

static bool parse_clip(const char *text, gim_event *event, gim_error *err) {
    double planes[2];
    if (!parse_numbers(text, planes, 2, err))
        return false;
    event->clip.near_plane = planes[0];
    event->clip.far_plane = planes[1];
    return true;
}

static bool parse_keyframe(const char *text, gim_event *event, gim_error *err) {
    double numbers[7] = {0};
    int count = gim_numbers_read(text, numbers, 4, 7, err);
    if (!count)
        return false;
    if (count != 4 && count != 7)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected 4 or 7 numbers, got '%s'", text);
    event->keyframe = (gim_keyframe){.time = numbers[0],
                                     .orbit = orbit_of(numbers + 1),
                                     .target = {numbers[4], numbers[5], numbers[6]},
                                     .has_target = count == 7};
    return true;
}

static bool parse_model(const char *text, gim_event *event, gim_error *err) {
    double numbers[7] = {0, 0, 0, 0, 0, 0, 1};
    if (!gim_numbers_read(text, numbers, 3, 7, err))
        return false;
    event->model = (gim_transform){.position = {numbers[0], numbers[1], numbers[2]},
                                   .rotation = {numbers[3], numbers[4], numbers[5]},
                                   .scale = numbers[6]};
    return true;
}

static bool parse_magnification(const char *text, gim_event *event, gim_error *err) {
    double numbers[3] = {1, 0.5, 0.5};
    int count = gim_numbers_read(text, numbers, 1, 3, err);
    if (!count)
        return false;
    if (count == 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected 1 or 3 numbers, got '%s'", text);
    event->magnification =
        (gim_magnification){.factor = numbers[0], .center = {numbers[1], numbers[2]}};
    return true;
}

/* Reads the value of any kind that takes one word. */
static bool parse_word(const char *text, gim_event *event, gim_arena *arena, gim_error *err) {
    switch (event->kind) {
    case GIM_EVENT_KEY_DOWN:
    case GIM_EVENT_KEY_UP: return parse_key(text, &event->key, err);
    case GIM_EVENT_GO:
    case GIM_EVENT_VIEW: return parse_view(text, event, err);
    case GIM_EVENT_RESET_PARAMETER:
        event->parameter.name = gim_arena_text(arena, text);
        return true;
    case GIM_EVENT_PRESET:
    case GIM_EVENT_EVENTS: event->path = gim_arena_text(arena, text); return true;
    case GIM_EVENT_SET: return parse_parameter(text, event, arena, err);
    case GIM_EVENT_SIZE: return parse_size(text, event, err);
    case GIM_EVENT_FRAME: return gim_integer_read(text, 0, GIM_MAX_FRAME, &event->frame, err);
    case GIM_EVENT_ZOOM:
    case GIM_EVENT_FIT:
    case GIM_EVENT_MOUSE:
    case GIM_EVENT_DATE: return parse_numbers(text, event->vector, 4, err);
    case GIM_EVENT_PIVOT:
    case GIM_EVENT_TARGET:
    case GIM_EVENT_EYE: return parse_numbers(text, event->point, 3, err);
    case GIM_EVENT_ORBIT: return parse_orbit(text, event, err);
    case GIM_EVENT_CLIP: return parse_clip(text, event, err);
    case GIM_EVENT_PROJECTION: return parse_switch(PROJECTIONS, text, &event->is_orthographic, err);
    case GIM_EVENT_CAMERA: return parse_switch(CAMERA_MODES, text, &event->flies, err);
    case GIM_EVENT_CAMERA_PATH: return parse_switch(PATH_MODES, text, &event->follows_path, err);
    case GIM_EVENT_KEYFRAME: return parse_keyframe(text, event, err);
    case GIM_EVENT_MODEL: return parse_model(text, event, err);
    case GIM_EVENT_MAGNIFY: return parse_magnification(text, event, err);
    case GIM_EVENT_VR: return parse_switch(OFF_OR_ON, text, &event->shows_vr, err);
    default: return parse_numbers(text, &event->amount, 1, err);
    }
}

bool gim_option_parse(gim_event_kind kind, const char *value, gim_event *event, gim_arena *arena,
                      gim_error *err) {
    *event = (gim_event){.kind = kind};
    return parse_word(value, event, arena, err) && gim_event_check(event, err);
}

static bool takes_word_count(gim_event_kind kind, int count) {
    switch (kind) {
    case GIM_EVENT_MOVE: return count == 2;
    case GIM_EVENT_PRESS: return count == 2 || count == 3;
    case GIM_EVENT_RELEASE: return count <= 1;
    default: return count == 1;
    }
}

bool gim_action_parse(gim_event_kind kind, char *const *words, int count, gim_event *event,
                      gim_arena *arena, gim_error *err) {
    if (!takes_word_count(kind, count)) {
        const gim_option *action = &gim_event_spec_of(kind)->option;
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected: FRAME %s %s", action->name,
                        action->form);
    }
    *event = (gim_event){.kind = kind};
    if (kind == GIM_EVENT_RELEASE)
        return parse_button(count ? words[0] : NULL, event, err);
    if (kind != GIM_EVENT_MOVE && kind != GIM_EVENT_PRESS)
        return gim_option_parse(kind, words[0], event, arena, err);
    if (!parse_numbers(words[0], &event->pointer.x, 1, err) ||
        !parse_numbers(words[1], &event->pointer.y, 1, err))
        return false;
    return parse_button(count == 3 ? words[2] : NULL, event, err) && gim_event_check(event, err);
}

/* Appends each number in a short form that reads back as the same double. */
static void write_numbers(GString *text, const char *separator, const double *numbers,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.15g", numbers[i]);
        if (g_ascii_strtod(digits, NULL) != numbers[i])
            g_ascii_dtostr(digits, sizeof digits, numbers[i]);
        g_string_append_printf(text, "%s%s", i ? separator : "", digits);
    }
}

static void write_keyframe(GString *text, const gim_keyframe *key) {
    double numbers[] = {key->time,      key->orbit.yaw, key->orbit.elevation, key->orbit.distance,
                        key->target[0], key->target[1], key->target[2]};
    write_numbers(text, ",", numbers, key->has_target ? 7 : 4);
}

static void write_model(GString *text, const gim_transform *model) {
    write_numbers(text, ",", model->position, 3);
    g_string_append_c(text, ',');
    write_numbers(text, ",", model->rotation, 3);
    g_string_append_c(text, ',');
    write_numbers(text, ",", &model->scale, 1);
}

static void write_magnification(GString *text, const gim_magnification *part) {
    write_numbers(text, ",", (double[]){part->factor, part->center[0], part->center[1]}, 3);
}

static void write_value(GString *text, const gim_event *event) {
    const gim_orbit *orbit = &event->orbit;
    switch (event->kind) {
    case GIM_EVENT_MOVE:
        write_numbers(text, " ", (double[]){event->pointer.x, event->pointer.y}, 2);
        break;
    case GIM_EVENT_PRESS:
        write_numbers(text, " ", (double[]){event->pointer.x, event->pointer.y}, 2);
        g_string_append_printf(text, " %s", gim_choice_name(BUTTONS, (int)event->pointer.button));
        break;
    case GIM_EVENT_RELEASE:
        g_string_append(text, gim_choice_name(BUTTONS, (int)event->pointer.button));
        break;
    /* A code has two digits at least, since one would name a digit's key. */
    case GIM_EVENT_KEY_DOWN:
    case GIM_EVENT_KEY_UP: g_string_append_printf(text, "%02d", event->key); break;
    case GIM_EVENT_GO:
    case GIM_EVENT_VIEW:
        g_string_append(text, gim_choice_name(GIM_VIEW_CHOICES, (int)event->view));
        break;
    case GIM_EVENT_RESET_PARAMETER: g_string_append(text, event->parameter.name); break;
    case GIM_EVENT_PRESET:
    case GIM_EVENT_EVENTS: g_string_append(text, event->path); break;
    case GIM_EVENT_SET:
        g_string_append_printf(text, "%s=", event->parameter.name);
        write_numbers(text, ",", event->parameter.values, event->parameter.count);
        break;
    case GIM_EVENT_SIZE:
        g_string_append_printf(text, "%dx%d", event->size.width, event->size.height);
        break;
    case GIM_EVENT_FRAME: g_string_append_printf(text, "%d", event->frame); break;
    case GIM_EVENT_ZOOM:
    case GIM_EVENT_FIT:
    case GIM_EVENT_MOUSE:
    case GIM_EVENT_DATE: write_numbers(text, ",", event->vector, 4); break;
    case GIM_EVENT_PIVOT:
    case GIM_EVENT_TARGET:
    case GIM_EVENT_EYE: write_numbers(text, ",", event->point, 3); break;
    case GIM_EVENT_ORBIT:
        write_numbers(text, ",", (double[]){orbit->yaw, orbit->elevation, orbit->distance}, 3);
        break;
    case GIM_EVENT_CLIP:
        write_numbers(text, ",", (double[]){event->clip.near_plane, event->clip.far_plane}, 2);
        break;
    case GIM_EVENT_PROJECTION:
        g_string_append(text, gim_choice_name(PROJECTIONS, event->is_orthographic));
        break;
    case GIM_EVENT_CAMERA:
        g_string_append(text, gim_choice_name(CAMERA_MODES, event->flies));
        break;
    case GIM_EVENT_CAMERA_PATH:
        g_string_append(text, gim_choice_name(PATH_MODES, event->follows_path));
        break;
    case GIM_EVENT_KEYFRAME: write_keyframe(text, &event->keyframe); break;
    case GIM_EVENT_MODEL: write_model(text, &event->model); break;
    case GIM_EVENT_MAGNIFY: write_magnification(text, &event->magnification); break;
    case GIM_EVENT_VR: g_string_append(text, gim_choice_name(OFF_OR_ON, event->shows_vr)); break;
    default: write_numbers(text, "", &event->amount, 1);
    }
}

char *gim_event_value(const gim_event *event) {
    if (!gim_event_check(event, NULL))
        return NULL;
    GString *text = g_string_new(NULL);
    write_value(text, event);
    return g_string_free(text, false);
}
