/// Placing a camera. Rays need its pose; rasterising needs its view matrix.

#include <gimbal/pose.glsl>

/// The pose of a camera at `eye` that looks at `target`, upright with respect to `up`. When the
/// two points coincide it looks along −Z. When it looks along `up`, or `up` is zero, its right
/// axis is `gim_perpendicular` of the line of sight: +X when looking straight down or up.
mat4 gim_look_at_pose(vec3 eye, vec3 target, vec3 up) {
    vec3 back = gim_normalize(eye - target, vec3(0, 0, 1));
    vec3 side = cross(gim_normalize(up, vec3(0)), back);
    // A short `side` is mostly rounding error, so the axes are crossed again to square them.
    vec3 above = normalize(cross(back, dot(side, side) > 1e-12 ? side : gim_perpendicular(back)));
    return gim_affine(mat3(cross(above, back), above, back), eye);
}

/// The view matrix of `gim_look_at_pose`, as `gluLookAt` and `glm_lookat` build it.
mat4 gim_look_at(vec3 eye, vec3 target, vec3 up) {
    return gim_pose_inverse(gim_look_at_pose(eye, target, up));
}

/// The pose turned about its own back axis, whatever its heading. A positive angle tilts the
/// camera's top to its left.
mat4 gim_roll(mat4 pose, float angle) {
    return pose * mat4(gim_rotate_z(angle));
}

/// The pose of a free camera. Positive `yaw` turns left, and positive `pitch` looks up.
mat4 gim_fly_pose(vec3 position, float yaw, float pitch, float roll) {
    return gim_affine(gim_euler_yxz(vec3(pitch, yaw, roll)), position);
}

/// The pose moved along its own axes; `vec3(0, 0, -speed * dt)` flies forward.
mat4 gim_fly_move(mat4 pose, vec3 offset) {
    return pose * gim_translate(offset);
}

/// The pose of a camera that looks at `target` from `radius` away. Yaw 0 is on +Z and π/2 on +X.
/// The axes come from the angles, so the picture does not flip at the poles.
mat4 gim_orbit_pose(vec3 target, float yaw, float elevation, float radius) {
    return gim_fly_move(gim_fly_pose(target, yaw, -elevation, 0.0), vec3(0, 0, radius));
}

/// Yaw and elevation after the pointer has moved by `drag`, measured in frame heights with y up.
/// The scene follows the pointer by half a turn a height, and elevation stops at the poles.
vec2 gim_orbit_drag(vec2 angles, vec2 drag) {
    angles -= gim_pi * drag;
    return vec2(angles.x, clamp(angles.y, -0.5 * gim_pi, 0.5 * gim_pi));
}

/// The view matrix T(0, 0, −radius)·Rx(−tilt)·Ry(spin), which turns the scene in front of a
/// fixed camera.
mat4 gim_turntable_view(float radius, float spin, float tilt) {
    return gim_affine(gim_rotate_x(-tilt) * gim_rotate_y(spin), vec3(0, 0, -radius));
}
