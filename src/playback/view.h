/* Where the host camera is, and the matrices that follow from it. Angles are in degrees. */
#pragma once

#include <cglm/cglm.h>

#include "base/base.h"

/* The basis comes from the angles, never from eye - target, so no view is degenerate. */
typedef struct {
    float yaw, elevation, roll, distance;
    vec3 target;
    float fov; /* vertical; an orthographic view shows as much at the target's distance */
    float near_plane, far_plane;
    bool orthographic;
} gim_view;

gim_view gim_view_default(void);

static inline void gim_vec3_from_doubles(const double from[3], vec3 to) {
    for (int i = 0; i < 3; i++)
        to[i] = (float)from[i];
}

void gim_view_basis(const gim_view *view, mat4 world_from_camera);
void gim_view_eye(const gim_view *view, vec3 eye);
void gim_view_matrix(const gim_view *view, mat4 camera_from_world);
void gim_view_projection(const gim_view *view, float aspect, mat4 clip_from_camera);

/* Keeps the target. */
void gim_view_place_eye(gim_view *view, vec3 eye);
/* Turns about the target, or `about_eye`. The elevation stops at the poles. */
void gim_view_turn(gim_view *view, float yaw, float elevation, bool about_eye);
/* Moves the eye and the target along the camera's own axes. */
void gim_view_move(gim_view *view, vec3 offset);
void gim_view_zoom(gim_view *view, float factor);
/* Scales the eye and the target about a point. */
void gim_view_zoom_about(gim_view *view, float factor, vec3 point);
/* Keeps the direction, and moves to where the sphere just fits in a frame of that shape. The clip
 * range grows if it would cut the sphere. */
void gim_view_fit(gim_view *view, vec3 center, float radius, float aspect);
/* Half the height of what is seen at the target. */
float gim_view_half_height(const gim_view *view);

/* Slerps the orientation, and eases in and out. Gives the ends exactly at 0 and 1. */
gim_view gim_view_blend(const gim_view *from, const gim_view *to, float progress);
/* Shifts such a blend, so that it is the eye and not the target that moves in a straight line. */
void gim_view_blend_eye(gim_view *blend, const gim_view *from, const gim_view *to, float progress);
