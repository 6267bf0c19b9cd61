/* Changing and reading a shader's playback. */
#include "base/loop.h"
#include "gimbal/loop.h"
#include "playback/camera_path.h"
#include "session/session.h"

void gim_session_reset_playback(gim_shader *shader) {
    gim_playback_free(shader->playback);
    shader->playback = gim_playback_new();
    gim_playback_set_loop(shader->playback, shader->project->loop);
    shader->playback->has_loop_option = gim_settings_has(shader->settings, GIM_EVENT_LOOP);
    gim_playback_reset_camera(shader->playback, shader->project->camera, NULL);
    gim_playback_configure(shader->playback, shader->settings);
    gim_session_forget_frame(shader);
}

/* Until the parameters are known, any may be set. Compiling then checks them. */
static bool check_parameter(const gim_shader *shader, const gim_event *event, gim_error *err) {
    return !shader->parameters || gim_parameters_check_event(shader->parameters, event, err);
}

static bool check_settings(const gim_shader *shader, const gim_settings *settings, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return false;
    GIM_EACH (gim_event, event, settings->events)
        if (!check_parameter(shader, event, err))
            return false;
    if (!shader->parameters)
        return true;
    return gim_parameters_check_presets(shader->parameters, settings->presets, err) &&
           gim_parameters_check_script(shader->parameters, settings->script, err);
}

bool gim_shader_set_all(gim_shader *shader, const gim_settings *settings, gim_error *err) {
    if (!check_settings(shader, settings, err))
        return false;
    gim_playback_configure(shader->playback, settings);
    shader->is_current = false;
    return true;
}

/* A keyframe by itself adds to the path, where a list of them replaces it. */
static bool set_one(gim_shader *shader, const gim_settings *one, gim_error *err) {
    const gim_event *event = gim_settings_at(one, 0);
    if (event->kind == GIM_EVENT_KEYFRAME)
        return gim_shader_send(shader, event, err);
    return gim_shader_set_all(shader, one, err);
}

bool gim_shader_set(gim_shader *shader, const gim_event *option, gim_error *err) {
    g_autoptr(gim_settings) one = gim_settings_create();
    return gim_settings_add(one, option, err) && set_one(shader, one, err);
}

bool gim_shader_set_option(gim_shader *shader, const char *name, const char *value,
                           gim_error *err) {
    g_autoptr(gim_settings) one = gim_settings_create();
    return gim_settings_parse(one, name, value, err) && set_one(shader, one, err);
}

bool gim_shader_set_size(gim_shader *shader, int width, int height, gim_error *err) {
    return gim_shader_set(
        shader, &(gim_event){.kind = GIM_EVENT_SIZE, .size = {.width = width, .height = height}},
        err);
}

bool gim_shader_set_time(gim_shader *shader, double seconds, gim_error *err) {
    return gim_shader_set(shader, &(gim_event){.kind = GIM_EVENT_TIME, .amount = seconds}, err);
}

bool gim_shader_set_frame(gim_shader *shader, int frame, gim_error *err) {
    return gim_shader_set(shader, &(gim_event){.kind = GIM_EVENT_FRAME, .frame = frame}, err);
}

bool gim_shader_set_mouse(gim_shader *shader, const double xyzw[4], gim_error *err) {
    return gim_shader_set(
        shader,
        &(gim_event){.kind = GIM_EVENT_MOUSE, .vector = {xyzw[0], xyzw[1], xyzw[2], xyzw[3]}}, err);
}

bool gim_shader_set_orbit(gim_shader *shader, double yaw, double elevation, double distance,
                          const double target[3], gim_error *err) {
    g_autoptr(gim_settings) settings = gim_settings_create();
    gim_event orbit = {.kind = GIM_EVENT_ORBIT,
                       .orbit = {.yaw = yaw, .elevation = elevation, .distance = distance}};
    if (!gim_settings_add(settings, &orbit, err))
        return false;
    if (target && !gim_settings_add(settings,
                                    &(gim_event){.kind = GIM_EVENT_TARGET,
                                                 .point = {target[0], target[1], target[2]}},
                                    err))
        return false;
    return gim_shader_set_all(shader, settings, err);
}

bool gim_shader_set_parameter(gim_shader *shader, const char *name, const double *values,
                              size_t count, gim_error *err) {
    return gim_shader_set(
        shader,
        &(gim_event){.kind = GIM_EVENT_SET,
                     .parameter = {.name = name, .values = values, .count = count}},
        err);
}

bool gim_shader_send(gim_shader *shader, const gim_event *event, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err) || !gim_event_check(event, err) ||
        !check_parameter(shader, event, err))
        return false;
    if (gim_event_spec_of(event->kind)->scope == GIM_SCOPE_RUN)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is a setting, and cannot be sent as input",
                        gim_event_name(event->kind));
    gim_playback_send(shader->playback, event);
    shader->is_current = false;
    return true;
}

gim_playback_info gim_shader_playback(const gim_shader *shader) {
    const gim_playback *playback = shader->playback;
    return (gim_playback_info){.width = playback->width,
                               .height = playback->height,
                               .fps = playback->fps,
                               .first_frame = gim_playback_first_frame(playback),
                               .first_time = gim_playback_first_time(playback),
                               .frame = playback->frame,
                               .time = playback->time,
                               .pointer = {playback->pointer[0], playback->pointer[1]},
                               .has_button_down = playback->buttons,
                               .replays_events = playback->script};
}

double gim_shader_loop(const gim_shader *shader) {
    return shader->playback->loop;
}

int gim_shader_loop_frames(const gim_shader *shader) {
    const gim_playback *playback = shader->playback;
    if (playback->loop == 0)
        return 0;
    return (int)fmin(gim_loop_frames(playback->loop, playback->fps), GIM_MAX_FRAME);
}

gim_camera_info gim_shader_camera(const gim_shader *shader) {
    const gim_camera *camera = &shader->playback->camera;
    gim_camera_info info = {.turntable = camera->now.turntable,
                            .is_orthographic = camera->now.view.orthographic,
                            .flies = camera->flies,
                            .is_animated = gim_camera_is_animated(camera),
                            .is_moving = gim_playback_camera_is_moving(shader->playback)};
    gim_camera_uniforms(shader->playback, info.eye, info.view, info.projection);
    return info;
}

gim_camera_pose gim_shader_camera_pose(const gim_shader *shader) {
    return gim_camera_pose_at(&shader->playback->camera, shader->playback->time);
}

const gim_keyframe *gim_shader_keyframe(const gim_shader *shader, size_t index) {
    const GArray *keyframes = shader->playback->camera.keyframes;
    return index < keyframes->len ? &g_array_index(keyframes, gim_keyframe, index) : NULL;
}

bool gim_shader_key_is_down(const gim_shader *shader, int key) {
    return key >= 0 && key < GIM_KEY_COUNT && shader->playback->keys.held[key];
}

char *gim_shader_describe(const gim_shader *shader) {
    return gim_playback_describe(shader->playback);
}

char *gim_shader_describe_parameters(const gim_shader *shader) {
    return gim_playback_describe_parameters(shader->playback);
}

gim_playback *gim_shader_copy_playback(const gim_shader *shader) {
    return gim_playback_copy(shader->playback);
}

void gim_playback_destroy(gim_playback **playback) {
    g_clear_pointer(playback, gim_playback_free);
}
