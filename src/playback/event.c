#include "playback/event.h"

#include "base/loop.h"
#include "playback/camera.h"

/* Lengths and angles are bounded, so that no product of them overflows a float. */
#define MAX_MAGNITUDE 1e9

static const gim_event_spec ACTIONS[] = {
    {.option = {.kind = GIM_EVENT_MOVE, .name = "move", .form = "X Y"}},
    {.option = {.kind = GIM_EVENT_PRESS, .name = "press", .form = "X Y [BUTTON]"}},
    {.option = {.kind = GIM_EVENT_RELEASE, .name = "release", .form = "[BUTTON]"}},
    {.option = {.kind = GIM_EVENT_WHEEL, .name = "wheel", .form = "STEPS"},
     .min = -MAX_MAGNITUDE,
     .max = MAX_MAGNITUDE},
    {.option = {.kind = GIM_EVENT_KEY_DOWN, .name = "keydown", .form = "KEY"}},
    {.option = {.kind = GIM_EVENT_KEY_UP, .name = "keyup", .form = "KEY"}},
    {.option = {.kind = GIM_EVENT_GO, .name = "go", .form = "VIEW"}},
    {.option = {.kind = GIM_EVENT_SPIN, .name = "spin", .form = "RATE"},
     .min = -MAX_MAGNITUDE,
     .max = MAX_MAGNITUDE},
    {.option = {.kind = GIM_EVENT_REMOVE_KEYFRAME, .name = "remove-keyframe", .form = "T"},
     .min = -MAX_MAGNITUDE,
     .max = MAX_MAGNITUDE},
    {.option = {.kind = GIM_EVENT_RESET_PARAMETER, .name = "reset", .form = "NAME"}},
    {.option = {.kind = GIM_EVENT_PIVOT, .name = "pivot", .form = "X,Y,Z"}},
    {.option = {.kind = GIM_EVENT_ZOOM, .name = "zoom", .form = "X,Y,Z,STEPS"}},
    {.option = {.kind = GIM_EVENT_FIT, .name = "fit", .form = "X,Y,Z,RADIUS"}},
};

/* Settings are applied in the order of these rows, so the target is known before the eye is placed.
 */
static const gim_event_spec OPTIONS[] = {
    {.option = {.kind = GIM_EVENT_SIZE, .name = "size", .form = "WxH", .help = "Pixels (1280x720)"},
     .scope = GIM_SCOPE_RUN},
    {.option =
         {.kind = GIM_EVENT_FPS, .name = "fps", .form = "F", .help = "Shader frames a second (60)"},
     .scope = GIM_SCOPE_RUN,
     .min = 0.001,
     .max = 100000},
    {.option =
         {.kind = GIM_EVENT_FRAME, .name = "frame", .form = "N", .help = "The first frame (0)"},
     .scope = GIM_SCOPE_RUN},
    {.option = {.kind = GIM_EVENT_TIME,
                .name = "time",
                .form = "T",
                .help = "The first frame, in seconds"},
     .scope = GIM_SCOPE_RUN,
     .min = 0,
     .max = 1e7},
    {.option = {.kind = GIM_EVENT_LOOP,
                .name = "loop",
                .form = "SECONDS",
                .help = "Time wraps, and a film is one loop long (0 for none)"},
     .scope = GIM_SCOPE_RUN,
     .min = GIM_MIN_LOOP_SECONDS,
     .max = 1e7},
    {.option = {.kind = GIM_EVENT_EVENTS,
                .name = "events",
                .form = "FILE",
                .help = "Replay pointer, key and parameter events"},
     .scope = GIM_SCOPE_RUN},
    {.option = {.kind = GIM_EVENT_PRESET,
                .name = "preset",
                .form = "FILE",
                .help = "Parameters and camera, as the window saved them"},
     .scope = GIM_SCOPE_RUN},
    {.option =
         {.kind = GIM_EVENT_MOUSE, .name = "mouse", .form = "X,Y,Z,W", .help = "iMouse (zeros)"},
     .scope = GIM_SCOPE_INPUT},
    {.option = {.kind = GIM_EVENT_DATE,
                .name = "date",
                .form = "Y,M,D,S",
                .help = "iDate at frame 0 (2000,0,1,0 headless)"},
     .scope = GIM_SCOPE_INPUT},
    {.option =
         {.kind = GIM_EVENT_SET, .name = "set", .form = "NAME=V[,V...]", .help = "A parameter"},
     .scope = GIM_SCOPE_INPUT},
    {.option = {.kind = GIM_EVENT_MAGNIFY,
                .name = "magnify",
                .form = "FACTOR[,X,Y]",
                .help = "Part of the picture, about X,Y (1,0.5,0.5)"},
     .scope = GIM_SCOPE_CAMERA},
    {.option = {.kind = GIM_EVENT_VR,
                .name = "vr",
                .form = "on|off",
                .help = "Draw mainVR (on with a camera option)"},
     .scope = GIM_SCOPE_CAMERA},
    {.option = {.kind = GIM_EVENT_TARGET,
                .name = "target",
                .form = "X,Y,Z",
                .help = "What the camera looks at (0,0,0)"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true},
    {.option = {.kind = GIM_EVENT_ORBIT,
                .name = "orbit",
                .form = "YAW,ELEV,DIST",
                .help = "The camera, in degrees (30,20,6)"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .places_camera = true},
    {.option = {.kind = GIM_EVENT_EYE,
                .name = "eye",
                .form = "X,Y,Z",
                .help = "The camera, by its position"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .places_camera = true},
    {.option = {.kind = GIM_EVENT_VIEW,
                .name = "view",
                .form = "SIDE",
                .help = "front, back, right, left, top or bottom"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .places_camera = true},
    {.option = {.kind = GIM_EVENT_ROLL,
                .name = "roll",
                .form = "DEGREES",
                .help = "About the camera's own axis (0)"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .min = -MAX_MAGNITUDE,
     .max = MAX_MAGNITUDE},
    {.option = {.kind = GIM_EVENT_FOV,
                .name = "fov",
                .form = "DEGREES",
                .help = "Vertical field of view (45)"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .min = 0.01,
     .max = 179},
    {.option = {.kind = GIM_EVENT_CLIP,
                .name = "clip",
                .form = "NEAR,FAR",
                .help = "Depth range of iProjection (0.1,1000)"},
     .scope = GIM_SCOPE_CAMERA},
    {.option = {.kind = GIM_EVENT_PROJECTION,
                .name = "projection",
                .form = "KIND",
                .help = "perspective or orthographic"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true},
    {.option = {.kind = GIM_EVENT_CAMERA,
                .name = "camera",
                .form = "MODE",
                .help = "orbit, or fly with W, A, S, D, Q and E"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true},
    {.option = {.kind = GIM_EVENT_TURNTABLE,
                .name = "turntable",
                .form = "RATE",
                .help = "Degrees a second about the target (0)"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .min = -MAX_MAGNITUDE,
     .max = MAX_MAGNITUDE},
    {.option = {.kind = GIM_EVENT_KEYFRAME,
                .name = "keyframe",
                .form = "T,YAW,ELEV,DIST[,X,Y,Z]",
                .help = "A point on the camera's path"},
     .scope = GIM_SCOPE_CAMERA,
     .starts_vr = true,
     .places_camera = true},
    {.option = {.kind = GIM_EVENT_CAMERA_PATH,
                .name = "camera-path",
                .form = "MODE",
                .help = "follow the keyframes, or leave them unused"},
     .scope = GIM_SCOPE_CAMERA},
    {.option = {.kind = GIM_EVENT_MODEL,
                .name = "model",
                .form = "X,Y,Z[,RX,RY,RZ,S]",
                .help = "iModel: position, degrees, scale"},
     .scope = GIM_SCOPE_CAMERA},
};

const gim_event_spec *gim_event_spec_of(gim_event_kind kind) {
    for (int i = 0; i < GIM_COUNT(ACTIONS); i++)
        if (ACTIONS[i].option.kind == kind)
            return &ACTIONS[i];
    for (int i = 0; i < GIM_COUNT(OPTIONS); i++)
        if (OPTIONS[i].option.kind == kind)
            return &OPTIONS[i];
    return NULL;
}

const gim_event_spec *gim_option_find(const char *name) {
    for (int i = 0; i < GIM_COUNT(OPTIONS); i++)
        if (gim_equal(OPTIONS[i].option.name, name))
            return &OPTIONS[i];
    return NULL;
}

const gim_event_spec *gim_action_find(const char *name) {
    for (int i = 0; i < GIM_COUNT(ACTIONS); i++)
        if (g_ascii_strcasecmp(ACTIONS[i].option.name, name) == 0)
            return &ACTIONS[i];
    return NULL;
}

const gim_option *gim_option_at(size_t index) {
    return index < G_N_ELEMENTS(OPTIONS) ? &OPTIONS[index].option : NULL;
}

const char *gim_event_name(gim_event_kind kind) {
    const gim_event_spec *spec = gim_event_spec_of(kind);
    return spec ? spec->option.name : NULL;
}

static bool check_range(double number, double min, double max, gim_error *err) {
    if (number >= min && number <= max)
        return true;
    return gim_fail(err, GIM_CODE_ARGUMENT, "%.10g is outside the limits of %.10g to %.10g", number,
                    min, max);
}

static bool check_finite(const double *numbers, size_t count, gim_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!gim_scalar_holds(GIM_FLOAT, numbers[i]))
            return gim_fail(err, GIM_CODE_ARGUMENT, "'%g' is not a finite number", numbers[i]);
    return true;
}

static bool check_bounded(const double *numbers, size_t count, gim_error *err) {
    if (!check_finite(numbers, count, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (fabs(numbers[i]) > MAX_MAGNITUDE)
            return gim_fail(err, GIM_CODE_ARGUMENT, "%g is over the limit of %g", numbers[i],
                            MAX_MAGNITUDE);
    return true;
}

static bool check_orbit(const gim_orbit *orbit, gim_error *err) {
    if (!check_bounded((double[]){orbit->yaw, orbit->elevation, orbit->distance}, 3, err))
        return false;
    if (fabsf((float)orbit->elevation) > 90 || orbit->distance < 0)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "the elevation must be from -90 to 90, and the distance not negative");
    return true;
}

static bool check_keyframe(const gim_keyframe *keyframe, gim_error *err) {
    return check_bounded(&keyframe->time, 1, err) && check_orbit(&keyframe->orbit, err) &&
           check_bounded(keyframe->target, keyframe->has_target ? 3 : 0, err);
}

static bool check_clip(double near_plane, double far_plane, gim_error *err) {
    if (!check_bounded((double[]){near_plane, far_plane}, 2, err))
        return false;
    if ((float)near_plane < 1e-6F || (float)far_plane <= (float)near_plane)
        return gim_fail(err, GIM_CODE_ARGUMENT, "NEAR must be above 0, and FAR above NEAR");
    return true;
}

static bool check_sphere(const double sphere[4], gim_error *err) {
    if (!check_bounded(sphere, 4, err))
        return false;
    return sphere[3] > 0 || gim_fail(err, GIM_CODE_ARGUMENT, "the radius must be above 0");
}

static bool check_magnification(const gim_magnification *magnification, gim_error *err) {
    return check_range(magnification->factor, GIM_MIN_MAGNIFICATION, GIM_MAX_MAGNIFICATION, err) &&
           check_bounded(magnification->center, 2, err);
}

static bool check_position(const gim_event *event, gim_error *err) {
    return check_range(event->pointer.x, -MAX_MAGNITUDE, MAX_MAGNITUDE, err) &&
           check_range(event->pointer.y, -MAX_MAGNITUDE, MAX_MAGNITUDE, err);
}

static bool check_button(gim_button button, gim_error *err) {
    if (button == GIM_BUTTON_LEFT || button == GIM_BUTTON_RIGHT || button == GIM_BUTTON_MIDDLE)
        return true;
    return gim_fail(err, GIM_CODE_ARGUMENT, "%d is not a button", button);
}

static bool check_view(gim_named_view view, gim_error *err) {
    return gim_choice_name(GIM_VIEW_CHOICES, (int)view) ||
           gim_fail(err, GIM_CODE_ARGUMENT, "%d is not a view", view);
}

static bool check_name(const char *name, gim_error *err) {
    return name || gim_fail(err, GIM_CODE_ARGUMENT, "the event has no name or path");
}

bool gim_event_check(const gim_event *event, gim_error *err) {
    const gim_event_spec *spec = gim_event_spec_of(event->kind);
    switch (event->kind) {
    case GIM_EVENT_MOVE: return check_position(event, err);
    case GIM_EVENT_PRESS:
        return check_position(event, err) && check_button(event->pointer.button, err);
    case GIM_EVENT_RELEASE: return check_button(event->pointer.button, err);
    case GIM_EVENT_KEY_DOWN:
    case GIM_EVENT_KEY_UP: return check_range(event->key, 0, GIM_KEY_COUNT - 1, err);
    case GIM_EVENT_GO:
    case GIM_EVENT_VIEW: return check_view(event->view, err);
    case GIM_EVENT_WHEEL:
    case GIM_EVENT_SPIN:
    case GIM_EVENT_REMOVE_KEYFRAME:
    case GIM_EVENT_FPS:
    case GIM_EVENT_TIME:
    case GIM_EVENT_ROLL:
    case GIM_EVENT_FOV:
    case GIM_EVENT_TURNTABLE: return check_range(event->amount, spec->min, spec->max, err);
    case GIM_EVENT_LOOP:
        return event->amount == 0 || check_range(event->amount, spec->min, spec->max, err);
    case GIM_EVENT_RESET_PARAMETER: return check_name(event->parameter.name, err);
    case GIM_EVENT_SET:
        return check_name(event->parameter.name, err) &&
               check_finite(event->parameter.values, event->parameter.count, err);
    case GIM_EVENT_SIZE:
        return check_range(event->size.width, 1, GIM_MAX_FRAME_SIDE, err) &&
               check_range(event->size.height, 1, GIM_MAX_FRAME_SIDE, err);
    case GIM_EVENT_FRAME: return check_range(event->frame, 0, GIM_MAX_FRAME, err);
    case GIM_EVENT_PRESET:
    case GIM_EVENT_EVENTS: return check_name(event->path, err);
    case GIM_EVENT_MOUSE:
    case GIM_EVENT_DATE: return check_finite(event->vector, 4, err);
    case GIM_EVENT_ZOOM: return check_bounded(event->vector, 4, err);
    case GIM_EVENT_FIT: return check_sphere(event->vector, err);
    case GIM_EVENT_MAGNIFY: return check_magnification(&event->magnification, err);
    case GIM_EVENT_PIVOT:
    case GIM_EVENT_TARGET:
    case GIM_EVENT_EYE: return check_bounded(event->point, 3, err);
    case GIM_EVENT_ORBIT: return check_orbit(&event->orbit, err);
    case GIM_EVENT_CLIP: return check_clip(event->clip.near_plane, event->clip.far_plane, err);
    case GIM_EVENT_VR:
    case GIM_EVENT_CAMERA_PATH:
    case GIM_EVENT_PROJECTION:
    case GIM_EVENT_CAMERA: return true;
    case GIM_EVENT_KEYFRAME: return check_keyframe(&event->keyframe, err);
    case GIM_EVENT_MODEL:
        return check_finite(event->model.position, 3, err) &&
               check_finite(event->model.rotation, 3, err) &&
               check_finite(&event->model.scale, 1, err);
    }
    return gim_fail(err, GIM_CODE_ARGUMENT, "%d is not a kind of event", event->kind);
}

gim_event gim_event_copy(const gim_event *event, gim_arena *arena) {
    gim_event copy = *event;
    if (event->kind == GIM_EVENT_EVENTS || event->kind == GIM_EVENT_PRESET)
        copy.path = gim_arena_text(arena, event->path);
    if (event->kind == GIM_EVENT_SET || event->kind == GIM_EVENT_RESET_PARAMETER)
        copy.parameter.name = gim_arena_text(arena, event->parameter.name);
    if (event->kind == GIM_EVENT_SET)
        copy.parameter.values =
            gim_arena_copy(arena, event->parameter.values, event->parameter.count * sizeof(double));
    return copy;
}
