#include "playback/camera.h"

static const double MOVE_SECONDS = 0.4;
static const float DEGREES_A_HEIGHT = 180, ZOOM_A_STEP = 0.9F;

static gim_view keyframe_view(const gim_camera *camera, guint index) {
    const gim_keyframe *key = &g_array_index(camera->keyframes, gim_keyframe, index);
    gim_view view = camera->now.view;
    view.yaw = key->yaw;
    view.elevation = key->elevation;
    view.distance = key->distance;
    if (key->has_target)
        glm_vec3_copy((float *)key->target, view.target);
    return view;
}

static gim_view path_view(const gim_camera *camera, double time) {
    const gim_keyframe *keys = (gim_keyframe *)(void *)camera->keyframes->data;
    guint next = 0;
    while (next < camera->keyframes->len && keys[next].time <= time)
        next++;
    if (next == 0 || next == camera->keyframes->len)
        return keyframe_view(camera, next ? next - 1 : 0);
    gim_view from = keyframe_view(camera, next - 1), to = keyframe_view(camera, next);
    double start = keys[next - 1].time;
    return gim_view_blend(&from, &to, (float)((time - start) / (keys[next].time - start)));
}

static float turned(const gim_camera *camera, double time) {
    return (float)remainder(camera->now.turntable * time, 360);
}

gim_view gim_camera_view(const gim_camera *camera, double time) {
    gim_view view = camera->now.follows_path ? path_view(camera, time) : camera->now.view;
    view.yaw += turned(camera, time);
    return gim_view_blend(&camera->departure, &view, (float)(1 - camera->remaining / MOVE_SECONDS));
}

bool gim_camera_is_animated(const gim_camera *camera) {
    return camera->now.follows_path || camera->now.turntable != 0;
}

/* The user's hand takes over from wherever a path or a move has brought the camera. */
static gim_view *take_over(gim_camera *camera, double time) {
    if (camera->now.follows_path || camera->remaining > 0) {
        camera->now.view = gim_camera_view(camera, time);
        camera->now.view.yaw -= turned(camera, time);
        camera->now.follows_path = false;
        camera->remaining = 0;
    }
    return &camera->now.view;
}

static void move(gim_camera *camera, double time, vec3 offset) {
    gim_view *view = take_over(camera, time), seen = gim_camera_view(camera, time);
    gim_view_move(&seen, offset);
    glm_vec3_copy(seen.target, view->target);
}

void gim_camera_drag(gim_camera *camera, double time, float dx, float dy, bool pan) {
    gim_view *view = take_over(camera, time);
    float height = 2 * gim_view_half_height(view);
    if (pan)
        move(camera, time, (vec3){-dx * height, -dy * height, 0});
    else
        gim_view_turn(view, -dx * DEGREES_A_HEIGHT, -dy * DEGREES_A_HEIGHT, camera->flies);
}

void gim_camera_wheel(gim_camera *camera, double time, float steps) {
    gim_view_zoom(take_over(camera, time), powf(ZOOM_A_STEP, steps));
}

void gim_camera_fly(gim_camera *camera, double time, vec3 direction, double seconds) {
    vec3 offset;
    glm_vec3_scale(direction, (float)(seconds * take_over(camera, time)->distance / 2), offset);
    move(camera, time, offset);
}

void gim_camera_go(gim_camera *camera, double time, int view) {
    static const float ANGLES[][2] = {{0, 0}, {180, 0}, {90, 0}, {-90, 0}, {0, 90}, {0, -90}};
    gim_view here = camera->departure = gim_camera_view(camera, time);
    camera->remaining = MOVE_SECONDS;
    if (view == GIM_VIEW_HOME) {
        camera->now = camera->home;
        return;
    }
    here.yaw = ANGLES[view][0];
    here.elevation = ANGLES[view][1];
    here.roll = 0;
    camera->now = (gim_camera_setting){.view = here};
}

void gim_camera_spin(gim_camera *camera, double time, float degrees_a_second) {
    camera->now.view.yaw += turned(camera, time);
    camera->now.turntable = degrees_a_second;
    camera->now.view.yaw -= turned(camera, time);
}
