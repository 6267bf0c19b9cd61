/* What each event does to the playback. */
#include "playback/camera_path.h"
#include "playback/playback.h"
#include "playback/preset.h"

/* The sign of iMouse.zw has a meaning, so a place left of or below the picture becomes this. */
static const double MIN_MAGNIFIED_MOUSE = 1e-3;

static double to_picture(const gim_playback *playback, int axis, double place) {
    return gim_picture_place(&playback->camera.now.magnification, axis, place,
                             axis ? playback->height : playback->width);
}

static double to_mouse(const gim_playback *playback, int axis, double pixel) {
    if (!gim_is_magnified(&playback->camera.now.magnification))
        return pixel;
    return fmax(to_picture(playback, axis, pixel), MIN_MAGNIFIED_MOUSE);
}

static void place_pointer(gim_playback *playback, double x, double y) {
    playback->pointer[0] = to_picture(playback, 0, x);
    playback->pointer[1] = to_picture(playback, 1, y);
    if (playback->buttons) {
        playback->mouse[0] = to_mouse(playback, 0, CLAMP(floor(x), 0, playback->width - 1));
        playback->mouse[1] = to_mouse(playback, 1, CLAMP(floor(y), 0, playback->height));
    }
}

static void move_pointer(gim_playback *playback, double x, double y) {
    float dx = (float)((to_picture(playback, 0, x) - playback->pointer[0]) / playback->height);
    float dy = (float)((to_picture(playback, 1, y) - playback->pointer[1]) / playback->height);
    bool pans = playback->buttons != 1U << GIM_BUTTON_LEFT;
    if (playback->buttons && (dx != 0 || dy != 0))
        gim_camera_drag(&playback->camera, playback->time, dx, dy, pans);
    place_pointer(playback, x, y);
}

/* iMouse.zw is where the click was. z is negative once no button is down. */
static void press_button(gim_playback *playback, const gim_event *event) {
    playback->buttons |= 1U << event->pointer.button;
    playback->was_clicked = true;
    place_pointer(playback, event->pointer.x, event->pointer.y);
    playback->mouse[2] = playback->mouse[0];
    playback->mouse[3] = playback->mouse[1];
}

static void release_button(gim_playback *playback, gim_button button) {
    playback->buttons &= ~(1U << button);
    /* Subtracting from zero never gives a negative zero. */
    if (!playback->buttons)
        playback->mouse[2] = 0 - fabs(playback->mouse[2]);
}

static void set_key(gim_keyboard *keys, int key, bool is_down) {
    if ((keys->held[key] != 0) == is_down)
        return;
    uint8_t level = is_down ? UINT8_MAX : 0;
    keys->held[key] = level;
    keys->pressed[key] = level;
    keys->toggled[key] ^= level;
    keys->released[key] = UINT8_MAX - level;
}

static void set_parameter(GHashTable *parameters, const gim_event *event) {
    GArray *values =
        g_array_append_vals(GIM_ARRAY(double), event->parameter.values, event->parameter.count);
    g_hash_table_insert(parameters, g_strdup(event->parameter.name), values);
}

static void apply_to_camera(gim_camera *camera, double time, const gim_event *event) {
    gim_view *view = &camera->now.view;
    switch (event->kind) {
    case GIM_EVENT_WHEEL: gim_camera_wheel(camera, time, (float)event->amount); break;
    case GIM_EVENT_ZOOM:
        gim_camera_zoom(camera, time, event->vector, (float)event->vector[3]);
        break;
    case GIM_EVENT_PIVOT: gim_camera_pivot(camera, time, event->point); break;
    case GIM_EVENT_MAGNIFY: camera->now.magnification = event->magnification; break;
    case GIM_EVENT_VR: gim_camera_show_vr(camera, event->shows_vr); break;
    case GIM_EVENT_GO: gim_camera_go(camera, time, event->view); break;
    case GIM_EVENT_SPIN: gim_camera_spin(camera, time, (float)event->amount); break;
    case GIM_EVENT_TARGET: gim_vec3_from_doubles(event->point, view->target); break;
    case GIM_EVENT_ORBIT: gim_camera_set_orbit(camera, &event->orbit); break;
    case GIM_EVENT_EYE: gim_camera_set_eye(camera, event->point); break;
    case GIM_EVENT_VIEW: gim_camera_jump(camera, event->view); break;
    case GIM_EVENT_ROLL:
        view->roll = (float)event->amount;
        camera->now.stated_roll = view->roll;
        break;
    case GIM_EVENT_FOV: view->fov = (float)event->amount; break;
    case GIM_EVENT_CLIP:
        view->near_plane = (float)event->clip.near_plane;
        view->far_plane = (float)event->clip.far_plane;
        break;
    case GIM_EVENT_PROJECTION: view->orthographic = event->is_orthographic; break;
    case GIM_EVENT_CAMERA: camera->flies = event->flies; break;
    case GIM_EVENT_TURNTABLE: camera->now.turntable = (float)event->amount; break;
    case GIM_EVENT_KEYFRAME: gim_camera_add_keyframe(camera, &event->keyframe); break;
    case GIM_EVENT_REMOVE_KEYFRAME: gim_camera_remove_keyframe(camera, time, event->amount); break;
    case GIM_EVENT_CAMERA_PATH: gim_camera_follow_path(camera, event->follows_path); break;
    default: g_assert_not_reached();
    }
}

void gim_playback_apply(gim_playback *playback, const gim_event *event) {
    switch (event->kind) {
    case GIM_EVENT_MOVE: move_pointer(playback, event->pointer.x, event->pointer.y); break;
    case GIM_EVENT_PRESS: press_button(playback, event); break;
    case GIM_EVENT_RELEASE: release_button(playback, event->pointer.button); break;
    case GIM_EVENT_KEY_DOWN: set_key(&playback->keys, event->key, true); break;
    case GIM_EVENT_KEY_UP: set_key(&playback->keys, event->key, false); break;
    case GIM_EVENT_SET: set_parameter(playback->parameters, event); break;
    case GIM_EVENT_RESET_PARAMETER:
        g_hash_table_remove(playback->parameters, event->parameter.name);
        break;
    case GIM_EVENT_SIZE:
        playback->width = event->size.width;
        playback->height = event->size.height;
        break;
    case GIM_EVENT_FPS: playback->fps = event->amount; break;
    case GIM_EVENT_FRAME:
        playback->start_frame = event->frame;
        playback->start_time = NAN;
        break;
    case GIM_EVENT_TIME: playback->start_time = event->amount; break;
    case GIM_EVENT_LOOP: gim_playback_set_loop(playback, event->amount); break;
    case GIM_EVENT_PRESET:
    case GIM_EVENT_EVENTS: break;
    case GIM_EVENT_MOUSE:
        memcpy(playback->mouse, event->vector, sizeof playback->mouse);
        memcpy(playback->pointer, event->vector, sizeof playback->pointer);
        break;
    case GIM_EVENT_DATE:
        memcpy(playback->date, event->vector, sizeof playback->date);
        playback->date_is_fixed = true;
        break;
    case GIM_EVENT_FIT:
        gim_camera_fit(&playback->camera, playback->time, event->vector, (float)event->vector[3],
                       (float)playback->width / (float)playback->height);
        break;
    case GIM_EVENT_MODEL: playback->model = event->model; break;
    default: apply_to_camera(&playback->camera, playback->time, event);
    }
}

/* Applies the options of one scope, in the order of their table. Says whether there were any. */
static bool apply_scope(gim_playback *playback, const gim_settings *settings,
                        gim_event_scope scope) {
    bool found = false;
    for (size_t i = 0; gim_option_at(i); i++) {
        gim_event_kind kind = gim_option_at(i)->kind;
        GIM_EACH (gim_event, event, settings->events)
            if (event->kind == kind && gim_event_spec_of(kind)->scope == scope) {
                gim_playback_apply(playback, event);
                found = true;
            }
    }
    return found;
}

/* Comes before the settings are applied, so that --vr among them has the last word. */
static void prepare_vr(gim_camera *camera, const gim_settings *settings) {
    GIM_EACH (gim_event, event, settings->events) {
        const gim_event_spec *spec = gim_event_spec_of(event->kind);
        if (spec->starts_vr)
            gim_camera_show_vr(camera, true);
        if (spec->places_camera || event->kind == GIM_EVENT_TARGET)
            gim_camera_leave_headset(camera);
    }
}

static void configure_camera(gim_playback *playback, const gim_settings *settings) {
    prepare_vr(&playback->camera, settings);
    GIM_EACH (gim_event, event, settings->events)
        if (gim_event_spec_of(event->kind)->places_camera)
            gim_camera_stop_animation(&playback->camera);
    if (apply_scope(playback, settings, GIM_SCOPE_CAMERA))
        gim_camera_set_home(&playback->camera);
}

void gim_playback_configure(gim_playback *playback, const gim_settings *settings) {
    GIM_EACH_POINTER (gim_script, preset, settings->presets) {
        g_autoptr(gim_settings) look = gim_preset_settings(preset);
        gim_playback_configure(playback, look);
    }
    gim_presets_append(playback->presets, settings->presets);
    apply_scope(playback, settings, GIM_SCOPE_RUN);
    apply_scope(playback, settings, GIM_SCOPE_INPUT);
    configure_camera(playback, settings);
    GIM_EACH (gim_event, event, settings->events)
        if (event->kind == GIM_EVENT_SET)
            set_parameter(playback->start_parameters, event);
    if (settings->script) {
        gim_script_unref(playback->script);
        playback->script = gim_script_ref(settings->script);
        playback->next_line = 0;
    }
}

void gim_playback_reset_camera(gim_playback *playback, const gim_settings *stated,
                               const gim_settings *settings) {
    gim_camera_clear(&playback->camera);
    gim_camera_init(&playback->camera);
    playback->camera.loop = playback->loop;
    playback->model = (gim_transform){.scale = 1};
    if (stated->is_for_vr)
        gim_camera_start_as_headset(&playback->camera);
    prepare_vr(&playback->camera, stated);
    GIM_EACH (gim_event, event, stated->events)
        gim_playback_apply(playback, event);
    gim_camera_set_home(&playback->camera);
    if (!settings)
        return;
    GIM_EACH_POINTER (gim_script, preset, settings->presets) {
        g_autoptr(gim_settings) look = gim_preset_settings(preset);
        configure_camera(playback, look);
    }
    configure_camera(playback, settings);
}
