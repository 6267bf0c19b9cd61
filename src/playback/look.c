#include "playback/look.h"

#include "gimbal/look.h"

/* The double with the fewest digits that rounds to the same float. Zero loses its sign. */
static double shorten(double number) {
    g_autoptr(GString) text = g_string_new(NULL);
    gim_scalar_append(text, GIM_FLOAT, (float)number);
    return g_ascii_strtod(text->str, NULL) + 0.0;
}

static gim_orbit shorten_orbit(double yaw, double elevation, double distance) {
    return (gim_orbit){
        .yaw = shorten(yaw), .elevation = shorten(elevation), .distance = shorten(distance)};
}

static void shorten_point(double point[3]) {
    for (int i = 0; i < 3; i++)
        point[i] = shorten(point[i]);
}

/* The playback holds only what events that were checked have led to. */
static void add(gim_settings *settings, gim_event event) {
    gim_settings_add(settings, &event, NULL);
}

static void add_amount(gim_settings *settings, gim_event_kind kind, double amount) {
    add(settings, (gim_event){.kind = kind, .amount = shorten(amount)});
}

static void add_view(gim_settings *options, const gim_camera *camera) {
    const gim_view *view = &camera->now.view;
    gim_event target = {.kind = GIM_EVENT_TARGET,
                        .point = {view->target[0], view->target[1], view->target[2]}};
    shorten_point(target.point);
    add(options, target);
    gim_orbit orbit = shorten_orbit(view->yaw, view->elevation, view->distance);
    if (!camera->now.follows_path)
        add(options, (gim_event){.kind = GIM_EVENT_ORBIT, .orbit = orbit});
    add_amount(options, GIM_EVENT_ROLL, view->roll);
    add_amount(options, GIM_EVENT_FOV, view->fov);
    add(options, (gim_event){.kind = GIM_EVENT_CLIP,
                             .clip = {.near_plane = shorten(view->near_plane),
                                      .far_plane = shorten(view->far_plane)}});
    add(options, (gim_event){.kind = GIM_EVENT_PROJECTION, .is_orthographic = view->orthographic});
}

gim_event gim_keyframe_option(const gim_keyframe *keyframe) {
    gim_keyframe key = *keyframe;
    key.time = shorten(key.time);
    key.orbit = shorten_orbit(key.orbit.yaw, key.orbit.elevation, key.orbit.distance);
    shorten_point(key.target);
    return (gim_event){.kind = GIM_EVENT_KEYFRAME, .keyframe = key};
}

static void add_path(gim_settings *options, const gim_camera *camera) {
    GIM_EACH (gim_keyframe, keyframe, camera->keyframes)
        add(options, gim_keyframe_option(keyframe));
    if (camera->keyframes->len > 0)
        add(options,
            (gim_event){.kind = GIM_EVENT_CAMERA_PATH, .follows_path = camera->now.follows_path});
}

gim_settings *gim_playback_camera_options(const gim_playback *playback) {
    const gim_camera *camera = &playback->camera;
    gim_settings *options = gim_settings_create();
    add(options,
        (gim_event){.kind = GIM_EVENT_MAGNIFY, .magnification = camera->now.magnification});
    if (camera->has_vr)
        add(options, (gim_event){.kind = GIM_EVENT_VR, .shows_vr = camera->now.shows_vr});
    add_view(options, camera);
    add(options, (gim_event){.kind = GIM_EVENT_CAMERA, .flies = camera->flies});
    add_amount(options, GIM_EVENT_TURNTABLE, camera->now.turntable);
    add_path(options, camera);
    gim_transform model = playback->model;
    shorten_point(model.position);
    shorten_point(model.rotation);
    model.scale = shorten(model.scale);
    add(options, (gim_event){.kind = GIM_EVENT_MODEL, .model = model});
    return options;
}

gim_settings *gim_stated_camera_options(const gim_settings *stated) {
    g_autoptr(gim_playback) playback = gim_playback_new();
    gim_playback_reset_camera(playback, stated, NULL);
    return gim_playback_camera_options(playback);
}

void gim_settings_add_parameter(gim_settings *settings, const char *name, const double *values,
                                size_t count) {
    g_autofree double *shortened = g_new(double, count);
    /* A whole number may be an integer's, which has more digits than a float. */
    for (size_t i = 0; i < count; i++) {
        bool is_whole = gim_scalar_holds(GIM_UINT, fabs(values[i]));
        shortened[i] = is_whole ? values[i] + 0.0 : shorten(values[i]);
    }
    add(settings, (gim_event){.kind = GIM_EVENT_SET,
                              .parameter = {.name = name, .values = shortened, .count = count}});
}

void gim_settings_append_kind(gim_settings *settings, const gim_settings *more,
                              gim_event_kind kind) {
    GIM_EACH (gim_event, event, more->events)
        if (event->kind == kind)
            add(settings, *event);
}

bool gim_settings_agree(const gim_settings *a, const gim_settings *b, gim_event_kind kind) {
    g_autoptr(gim_settings) first = gim_settings_create();
    g_autoptr(gim_settings) second = gim_settings_create();
    gim_settings_append_kind(first, a, kind);
    gim_settings_append_kind(second, b, kind);
    return gim_settings_equal(first, second);
}

/* Double quotes mean the same to every shell, Windows' among them, around most text. */
static char *quote(const char *word) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,=/:";
    if (*word && !word[strspn(word, PLAIN)])
        return g_strdup(word);
    if (strpbrk(word, "\"$`\\!"))
        return g_shell_quote(word);
    return g_strconcat("\"", word, "\"", NULL);
}

char *gim_settings_describe(const gim_settings *settings) {
    GString *text = g_string_new(NULL);
    GIM_EACH (gim_event, event, settings->events) {
        g_autofree char *value = gim_event_value(event);
        g_autofree char *word = quote(value);
        g_string_append_printf(text, "%s--%s %s", text->len ? " " : "", gim_event_name(event->kind),
                               word);
    }
    return g_string_free(text, false);
}
