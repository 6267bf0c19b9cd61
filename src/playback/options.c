#include "playback/options.h"

#include "base/file.h"
#include "base/value.h"

static const double FARTHEST = 1e9;

static bool set_size(gim_playback *p, const char *value, gim_error *err) {
    g_auto(GStrv) sides = g_strsplit_set(value, "xX", -1);
    int width, height;
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected WIDTHxHEIGHT, got '%s'", value);
    if (!gim_integer_read(sides[0], 1, GIM_MAX_FRAME_SIDE, &width, err) ||
        !gim_integer_read(sides[1], 1, GIM_MAX_FRAME_SIDE, &height, err))
        return false;
    p->width = width;
    p->height = height;
    return true;
}

static bool set_fps(gim_playback *p, const char *value, gim_error *err) {
    return gim_number_read(value, 0.001, 100000, &p->fps, err);
}

static bool set_frame(gim_playback *p, const char *value, gim_error *err) {
    if (!gim_integer_read(value, 0, GIM_MAX_FRAME, &p->start_frame, err))
        return false;
    p->start_time = NAN;
    return true;
}

static bool set_time(gim_playback *p, const char *value, gim_error *err) {
    return gim_number_read(value, 0, 1e7, &p->start_time, err);
}

static bool set_mouse(gim_playback *p, const char *value, gim_error *err) {
    if (!gim_numbers_read(value, p->mouse, 4, 4, err))
        return false;
    memcpy(p->pointer, p->mouse, sizeof p->pointer);
    return true;
}

static bool set_date(gim_playback *p, const char *value, gim_error *err) {
    return gim_numbers_read(value, p->date, 4, 4, err) && (p->date_is_fixed = true);
}

static bool set_parameter(gim_playback *p, const char *value, gim_error *err) {
    const char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected NAME=V[,V...], got '%s'", value);
    GArray *numbers = gim_numbers_parse(equals + 1, err);
    if (numbers)
        g_hash_table_insert(p->parameters, g_strndup(value, equals - value), numbers);
    return numbers;
}

static bool set_events(gim_playback *p, const char *path, gim_error *err) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    g_autoptr(gim_script) script = text ? gim_script_parse(path, text, err) : NULL;
    if (!script)
        return false;
    g_autoptr(gim_playback) rehearsal = gim_playback_new();
    GIM_EACH (gim_event, event, script->events) {
        if (event->kind != GIM_EVENT_OPTION)
            continue;
        const gim_option *option = gim_option_find(event->option);
        if (!option || option->scope == GIM_OPTION_RUN)
            gim_error_set(err, GIM_CODE_ARGUMENT, "'%s' is not an event", event->option);
        if (!option || option->scope == GIM_OPTION_RUN ||
            !option->apply(rehearsal, event->value, err))
            return gim_script_blame(script, event, err);
    }
    gim_script_free(p->script);
    p->script = g_steal_pointer(&script);
    p->next_event = 0;
    return true;
}

/* Bounded, so that no product of them overflows. */
static int read_floats(const char *value, float *floats, int least, int most, gim_error *err) {
    double numbers[7];
    int count = gim_numbers_read(value, numbers, least, most, err);
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > FARTHEST)
            return gim_fail(err, GIM_CODE_ARGUMENT, "%g is over the limit of %g", numbers[i],
                            FARTHEST);
    for (int i = 0; i < count; i++)
        floats[i] = (float)numbers[i];
    return count;
}

static bool check_orbit(const float orbit[3], gim_error *err) {
    return (fabsf(orbit[1]) <= 90 && orbit[2] >= 0) ||
           gim_fail(err, GIM_CODE_ARGUMENT,
                    "the elevation must be from -90 to 90, and the distance not negative");
}

static bool set_orbit(gim_playback *p, const char *value, gim_error *err) {
    float orbit[3];
    if (!read_floats(value, orbit, 3, 3, err) || !check_orbit(orbit, err))
        return false;
    p->camera.now.view.yaw = orbit[0];
    p->camera.now.view.elevation = orbit[1];
    p->camera.now.view.distance = orbit[2];
    p->camera.now.follows_path = false;
    return true;
}

static bool set_target(gim_playback *p, const char *value, gim_error *err) {
    return read_floats(value, p->camera.now.view.target, 3, 3, err);
}

static bool set_eye(gim_playback *p, const char *value, gim_error *err) {
    vec3 eye;
    if (!read_floats(value, eye, 3, 3, err))
        return false;
    gim_view_place_eye(&p->camera.now.view, eye);
    p->camera.now.follows_path = false;
    return true;
}

static bool set_view(gim_playback *p, const char *value, gim_error *err) {
    int view;
    if (!gim_choice_read(value, GIM_VIEW_NAMES, &view, err))
        return false;
    float turntable = p->camera.now.turntable;
    gim_camera_go(&p->camera, 0, view);
    p->camera.now.turntable = turntable;
    p->camera.remaining = 0;
    return true;
}

static bool set_roll(gim_playback *p, const char *value, gim_error *err) {
    return read_floats(value, &p->camera.now.view.roll, 1, 1, err);
}

static bool set_fov(gim_playback *p, const char *value, gim_error *err) {
    double fov;
    if (!gim_number_read(value, 0.01, 179, &fov, err))
        return false;
    p->camera.now.view.fov = (float)fov;
    return true;
}

static bool set_clip(gim_playback *p, const char *value, gim_error *err) {
    float planes[2];
    if (!read_floats(value, planes, 2, 2, err))
        return false;
    if (planes[0] < 1e-6F || planes[1] <= planes[0])
        return gim_fail(err, GIM_CODE_ARGUMENT, "NEAR must be above 0, and FAR above NEAR");
    p->camera.now.view.near = planes[0];
    p->camera.now.view.far = planes[1];
    return true;
}

static bool read_switch(const char *value, const char *choices, bool *second, gim_error *err) {
    int choice = *second;
    bool read = gim_choice_read(value, choices, &choice, err);
    *second = choice;
    return read;
}

static bool set_projection(gim_playback *p, const char *value, gim_error *err) {
    return read_switch(value, "perspective orthographic", &p->camera.now.view.orthographic, err);
}

static bool set_camera(gim_playback *p, const char *value, gim_error *err) {
    return read_switch(value, "orbit fly", &p->camera.flies, err);
}

static bool set_turntable(gim_playback *p, const char *value, gim_error *err) {
    return read_floats(value, &p->camera.now.turntable, 1, 1, err);
}

static bool add_keyframe(gim_playback *p, const char *value, gim_error *err) {
    float n[7] = {0};
    int count = read_floats(value, n, 4, 7, err);
    if (!count || !check_orbit(n + 1, err))
        return false;
    if (count != 4 && count != 7)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected 4 or 7 numbers, got '%s'", value);
    gim_keyframe key = {n[0], n[1], n[2], n[3], {n[4], n[5], n[6]}, count == 7};
    guint at = p->camera.keyframes->len;
    while (at && g_array_index(p->camera.keyframes, gim_keyframe, at - 1).time > key.time)
        at--;
    g_array_insert_val(p->camera.keyframes, at, key);
    p->camera.now.follows_path = true;
    return true;
}

static bool set_model(gim_playback *p, const char *value, gim_error *err) {
    double model[7] = {[6] = 1};
    if (!gim_numbers_read(value, model, 3, 7, err))
        return false;
    memcpy(p->model, model, sizeof model);
    return true;
}

/* A list is applied in this order, so the target is known before the eye is placed. */
const gim_option GIM_OPTIONS[] = {
    {"size", "WxH", "Pixels (1280x720)", GIM_OPTION_RUN, set_size},
    {"fps", "F", "Shader frames a second (60)", GIM_OPTION_RUN, set_fps},
    {"frame", "N", "The first frame (0)", GIM_OPTION_RUN, set_frame},
    {"time", "T", "The first frame, in seconds", GIM_OPTION_RUN, set_time},
    {"events", "FILE", "Replay pointer, key and parameter events", GIM_OPTION_RUN, set_events},
    {"mouse", "X,Y,Z,W", "iMouse (zeros)", GIM_OPTION_INPUT, set_mouse},
    {"date", "Y,M,D,S", "iDate at frame 0 (2000,0,1,0 headless)", GIM_OPTION_INPUT, set_date},
    {"set", "NAME=V[,V...]", "A parameter", GIM_OPTION_INPUT, set_parameter},
    {"target", "X,Y,Z", "What the camera looks at (0,0,0)", GIM_OPTION_CAMERA, set_target},
    {"orbit", "YAW,ELEV,DIST", "The camera, in degrees (30,20,6)", GIM_OPTION_CAMERA, set_orbit},
    {"eye", "X,Y,Z", "The camera, by its position", GIM_OPTION_CAMERA, set_eye},
    {"view", "SIDE", "front, back, right, left, top or bottom", GIM_OPTION_CAMERA, set_view},
    {"roll", "DEGREES", "About the camera's own axis (0)", GIM_OPTION_CAMERA, set_roll},
    {"fov", "DEGREES", "Vertical field of view (45)", GIM_OPTION_CAMERA, set_fov},
    {"clip", "NEAR,FAR", "Depth range of iProjection (0.1,1000)", GIM_OPTION_CAMERA, set_clip},
    {"projection", "KIND", "perspective or orthographic", GIM_OPTION_CAMERA, set_projection},
    {"camera", "MODE", "orbit, or fly with W, A, S, D, Q and E", GIM_OPTION_CAMERA, set_camera},
    {"turntable", "RATE", "Degrees a second about the target (0)", GIM_OPTION_CAMERA,
     set_turntable},
    {"keyframe", "T,YAW,ELEV,DIST[,X,Y,Z]", "A point on the camera's path", GIM_OPTION_CAMERA,
     add_keyframe},
    {"model", "X,Y,Z[,RX,RY,RZ,S]", "iModel: position, degrees, scale", GIM_OPTION_CAMERA,
     set_model},
    {0},
};

const gim_option *gim_option_find(const char *name) {
    for (const gim_option *option = GIM_OPTIONS; option->name; option++)
        if (gim_equal(option->name, name))
            return option;
    return NULL;
}

bool gim_option_apply(gim_playback *playback, const char *name, const char *value, gim_error *err) {
    const gim_option *option = gim_option_find(name);
    if (!option)
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no option --%s", name);
    if (option->apply(playback, value, err))
        return true;
    g_autofree char *context = g_strconcat("--", name, NULL);
    if (err && !err->line)
        gim_error_prefix(err, context);
    return false;
}

char **gim_options_pair(char **words, gim_error *err) {
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    for (; *words; words++) {
        g_auto(GStrv) sides = g_strsplit(*words, "=", 2);
        if (!g_str_has_prefix(*words, "--") || !(sides[1] || words[1]))
            return gim_fail_null(err, GIM_CODE_ARGUMENT, "expected --OPTION VALUE, got '%s'",
                                 *words);
        g_strv_builder_add_many(pairs, sides[0] + 2, sides[1] ? sides[1] : *++words, NULL);
    }
    return g_strv_builder_end(pairs);
}

bool gim_options_apply(gim_playback *playback, const char *const *pairs, gim_error *err) {
    gim_camera *camera = &playback->camera;
    bool has_camera = false;
    for (const char *const *pair = pairs; pair && *pair; pair += 2) {
        if (!gim_option_find(*pair))
            return gim_option_apply(playback, pair[0], pair[1], err);
        has_camera |= gim_option_find(*pair)->scope == GIM_OPTION_CAMERA;
        if (gim_one_of(*pair, "orbit eye view keyframe")) {
            camera->now.turntable = camera->home.turntable = 0;
            camera->now.follows_path = camera->home.follows_path = false;
            g_array_set_size(camera->keyframes, 0);
        }
    }
    for (const gim_option *option = GIM_OPTIONS; option->name; option++)
        for (const char *const *pair = pairs; pair && *pair; pair += 2)
            if (gim_equal(*pair, option->name) &&
                !gim_option_apply(playback, pair[0], pair[1], err))
                return false;
    if (has_camera)
        camera->home = camera->now;
    return true;
}
