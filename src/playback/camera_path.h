/* Editing the camera's path. */
#pragma once

#include "gimbal/camera_path.h"
#include "playback/camera.h"

/* Off the path, the camera is where its other settings put it. With no keyframes it stays there. */
void gim_camera_follow_path(gim_camera *camera, bool follows);
/* Removes any that are at `keyframe_time`. If no path is left, the camera stays where it is at
 * `time`. */
void gim_camera_remove_keyframe(gim_camera *camera, double time, double keyframe_time);

/* Makes the present setting and path the camera's home. */
void gim_camera_set_home(gim_camera *camera);
/* Undoes the changes to the path since then. */
void gim_camera_restore_path(gim_camera *camera);

gim_camera_pose gim_camera_pose_at(const gim_camera *camera, double time);
