#include "playback/camera_path.h"

void gim_camera_follow_path(gim_camera *camera, bool follows) {
    camera->now.follows_path = follows && camera->keyframes->len > 0;
    /* A drag that began between two keyframes kept the slight roll of that moment. It would tilt
     * the whole path. */
    if (camera->now.follows_path)
        camera->now.view.roll = camera->now.stated_roll;
}

/* The view with any smooth move at its end, and the turntable at this rate. */
static gim_view resting_view(const gim_camera *camera, double time, float turntable) {
    gim_camera resting = *camera;
    resting.remaining = 0;
    resting.now.turntable = turntable;
    return gim_camera_view(&resting, time);
}

void gim_camera_remove_keyframe(gim_camera *camera, double time, double keyframe_time) {
    gim_view before = resting_view(camera, time, 0);
    for (guint i = camera->keyframes->len; i > 0; i--)
        if (g_array_index(camera->keyframes, gim_keyframe, i - 1).time == (float)keyframe_time)
            g_array_remove_index(camera->keyframes, i - 1);
    if (camera->keyframes->len > 0)
        return;
    camera->now.view = before;
    camera->now.follows_path = false;
}

void gim_camera_set_home(gim_camera *camera) {
    camera->home = camera->now;
    g_array_unref(camera->home_keyframes);
    camera->home_keyframes = g_array_copy(camera->keyframes);
}

void gim_camera_restore_path(gim_camera *camera) {
    g_array_unref(camera->keyframes);
    camera->keyframes = g_array_copy(camera->home_keyframes);
}

gim_camera_pose gim_camera_pose_at(const gim_camera *camera, double time) {
    gim_view view = resting_view(camera, time, 0);
    gim_view turned = resting_view(camera, time, camera->now.turntable);
    gim_keyframe keyframe = {
        .time = (float)time,
        .orbit = {.yaw = view.yaw, .elevation = view.elevation, .distance = view.distance},
        .target = {view.target[0], view.target[1], view.target[2]},
        .has_target = true};
    return (gim_camera_pose){.keyframe = keyframe,
                             .turntable_yaw = turned.yaw - view.yaw,
                             .roll = camera->now.view.roll,
                             .fov = view.fov,
                             .follows_path = camera->now.follows_path};
}
