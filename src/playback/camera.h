/* The host camera over time: orbiting, flying, a path, a turntable and smooth moves. */
#pragma once

#include "playback/view.h"

typedef struct {
    double time;
    float yaw, elevation, distance;
    vec3 target;
    bool has_target;
} gim_keyframe;

typedef struct {
    gim_view view;   /* as options and the pointer leave it */
    float turntable; /* degrees a second */
    bool follows_path;
} gim_camera_setting;

typedef struct {
    gim_camera_setting now, home;
    GArray *keyframes; /* gim_keyframe, by time */
    bool flies;
    gim_view departure;
    double remaining; /* seconds left of a smooth move from `departure` */
} gim_camera;

/* "home" is last. */
#define GIM_VIEW_NAMES "front back right left top bottom home"
enum { GIM_VIEW_HOME = 6 };

/* `time` is the shader's, here and below. */
gim_view gim_camera_view(const gim_camera *camera, double time);
/* Whether the view changes with time. */
bool gim_camera_is_animated(const gim_camera *camera);

/* `dx` and `dy` are in frame heights, upward positive. */
void gim_camera_drag(gim_camera *camera, double time, float dx, float dy, bool pan);
void gim_camera_wheel(gim_camera *camera, double time, float steps);
/* `direction` is along the camera's axes, in units of its speed. */
void gim_camera_fly(gim_camera *camera, double time, vec3 direction, double seconds);
/* Starts a smooth move to one of GIM_VIEW_NAMES. */
void gim_camera_go(gim_camera *camera, double time, int view);
/* Starts or stops turning from where the camera is. */
void gim_camera_spin(gim_camera *camera, double time, float degrees_a_second);
