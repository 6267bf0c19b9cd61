/* The host camera over time: orbiting, flying, a path, a turntable and smooth moves. */
#pragma once

#include "base/value.h"
#include "playback/magnification.h"
#include "playback/view.h"

typedef struct {
    gim_view view;     /* as options and the pointer leave it */
    float turntable;   /* degrees a second */
    bool follows_path; /* never with no keyframes */
    float stated_roll; /* the last that an option or an event gave */
    bool shows_vr;     /* a pass that defines mainVR draws that, if the camera `has_vr` */
    gim_magnification magnification;
} gim_camera_setting;

typedef struct {
    gim_camera_setting now, home;
    GArray *keyframes;      /* gim_keyframe, by time */
    GArray *home_keyframes; /* likewise; copies of the camera share it, so it is never changed */
    double
        loop; /* the playback's, over which the path and the turntable come back to their start */
    bool flies;
    gim_view departure;
    double remaining; /* seconds left of a smooth move from `departure` */
    bool keeps_eye;   /* during that move */
    bool has_vr;      /* the shader has a mainVR for it to drive */
    bool is_headset;  /* no setting has placed it since gim_camera_start_as_headset */
} gim_camera;

extern const gim_choice GIM_VIEW_CHOICES[];

void gim_camera_init(gim_camera *camera);
void gim_camera_clear(gim_camera *camera);

/* Puts the eye at the origin, looking along -Z, which is what a mainVR expects. */
void gim_camera_start_as_headset(gim_camera *camera);
/* Goes back from there to the usual defaults, for options that place the camera to start from. */
void gim_camera_leave_headset(gim_camera *camera);
/* Turning it on starts from the home view, since the camera may have been moved unseen. */
void gim_camera_show_vr(gim_camera *camera, bool shows_vr);

/* These three leave any path. */
void gim_camera_set_orbit(gim_camera *camera, const gim_orbit *orbit);
void gim_camera_set_eye(gim_camera *camera, const double eye[3]);
void gim_camera_jump(gim_camera *camera, gim_named_view view);
/* Starts following the path. */
void gim_camera_add_keyframe(gim_camera *camera, const gim_keyframe *keyframe);
/* Forgets the path and the turntable, at home too. */
void gim_camera_stop_animation(gim_camera *camera);

/* `time` is the shader's, here and below. */
gim_view gim_camera_view(const gim_camera *camera, double time);
/* In a loop it is the nearest rate that makes whole revolutions, and at least one. */
double gim_camera_turntable_rate(const gim_camera *camera);
/* Whether the path leads back to its first keyframe, for the next loop. There must be a path. */
bool gim_camera_path_is_closed(const gim_camera *camera);
/* Whether the view changes with time. */
bool gim_camera_is_animated(const gim_camera *camera);

/* `dx` and `dy` are in frame heights, upward positive. */
void gim_camera_drag(gim_camera *camera, double time, float dx, float dy, bool pan);
void gim_camera_wheel(gim_camera *camera, double time, float steps);
/* As the wheel, but towards a point, which stays where it is in the picture. */
void gim_camera_zoom(gim_camera *camera, double time, const double point[3], float steps);
/* `direction` is along the camera's axes, in units of its speed. */
void gim_camera_fly(gim_camera *camera, double time, vec3 direction, double seconds);
/* Starts a smooth move to that view. */
void gim_camera_go(gim_camera *camera, double time, gim_named_view view);
/* Starts a smooth move that makes the point the target. The eye stays; in an orthographic view,
 * which has none, the direction and the scale do. */
void gim_camera_pivot(gim_camera *camera, double time, const double point[3]);
/* Starts a smooth move to where the sphere just fits in a frame of that width over height. */
void gim_camera_fit(gim_camera *camera, double time, const double center[3], float radius,
                    float aspect);
/* Starts or stops turning from where the camera is. */
void gim_camera_spin(gim_camera *camera, double time, float degrees_per_second);
