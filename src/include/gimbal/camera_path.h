/* libgimbal: the camera in the terms of its options, for a program that edits it. Needs no OpenGL.
 *
 * Changes are events: GIM_EVENT_KEYFRAME, GIM_EVENT_REMOVE_KEYFRAME and GIM_EVENT_CAMERA_PATH for
 * the path, and the camera's other options for the rest. */
#ifndef GIMBAL_CAMERA_PATH_H
#define GIMBAL_CAMERA_PATH_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Angles are in degrees. */
typedef struct {
    /* The keyframe that would put the camera where it is at the present time, or where a smooth
     * move is taking it. */
    gim_keyframe keyframe;
    double turntable_yaw; /* what the turntable adds to its yaw at that time */
    double roll, fov;     /* these hold all along a path */
    bool follows_path;
} gim_camera_pose;

GIM_API gim_camera_pose gim_shader_camera_pose(const gim_shader *shader);
/* In order of time; NULL past the last. Valid until the shader is next changed. */
GIM_API const gim_keyframe *gim_shader_keyframe(const gim_shader *shader, size_t index);

#ifdef __cplusplus
}
#endif

#endif
