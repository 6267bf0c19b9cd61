/// Euler angles, named as in cglm. The letters give the product from left to right, so the last
/// acts first. `angles` is always (about X, about Y, about Z), whatever the order.

#include <gimbal/rotate.glsl>

/// Rx·Ry·Rz.
mat3 gim_euler_xyz(vec3 angles) {
    return gim_rotate_x(angles.x) * gim_rotate_y(angles.y) * gim_rotate_z(angles.z);
}

/// Rx·Rz·Ry.
mat3 gim_euler_xzy(vec3 angles) {
    return gim_rotate_x(angles.x) * gim_rotate_z(angles.z) * gim_rotate_y(angles.y);
}

/// Ry·Rx·Rz: yaw, pitch and roll, the order of a camera.
mat3 gim_euler_yxz(vec3 angles) {
    return gim_rotate_y(angles.y) * gim_rotate_x(angles.x) * gim_rotate_z(angles.z);
}

/// Ry·Rz·Rx.
mat3 gim_euler_yzx(vec3 angles) {
    return gim_rotate_y(angles.y) * gim_rotate_z(angles.z) * gim_rotate_x(angles.x);
}

/// Rz·Rx·Ry.
mat3 gim_euler_zxy(vec3 angles) {
    return gim_rotate_z(angles.z) * gim_rotate_x(angles.x) * gim_rotate_y(angles.y);
}

/// Rz·Ry·Rx: the order of GLM's quaternion-from-angles constructor.
mat3 gim_euler_zyx(vec3 angles) {
    return gim_rotate_z(angles.z) * gim_rotate_y(angles.y) * gim_rotate_x(angles.x);
}

/// The angles for which `gim_euler_xyz` gives the rotation `m`. The middle factor's angle is in
/// −π/2..π/2 and the others in −π..π. In gimbal lock, where only the sum or difference of the
/// outer angles matters, the last factor's angle is 0.
vec3 gim_euler_angles_xyz(mat3 m) {
    float cos_y = length(vec2(m[0].x, m[1].x));
    vec2 about_z = cos_y > 1e-6 ? vec2(m[0].x, -m[1].x) / cos_y : vec2(1, 0);
    // Undoing Z first lets the X angle absorb its error, which is large near the lock.
    vec3 y_axis = about_z.y * m[0] + about_z.x * m[1];
    return vec3(gim_atan2(y_axis.z, y_axis.y), gim_atan2(m[2].x, cos_y),
                gim_atan2(about_z.y, about_z.x));
}

// The other orders rename the axes. A renaming that swaps two is a mirror, and negates the angles.

/// The same for `gim_euler_xzy`.
vec3 gim_euler_angles_xzy(mat3 m) {
    return -gim_euler_angles_xyz(mat3(m[0].xzy, m[2].xzy, m[1].xzy)).xzy;
}

/// The same for `gim_euler_yxz`.
vec3 gim_euler_angles_yxz(mat3 m) {
    return -gim_euler_angles_xyz(mat3(m[1].yxz, m[0].yxz, m[2].yxz)).yxz;
}

/// The same for `gim_euler_yzx`.
vec3 gim_euler_angles_yzx(mat3 m) {
    return gim_euler_angles_xyz(mat3(m[1].yzx, m[2].yzx, m[0].yzx)).zxy;
}

/// The same for `gim_euler_zxy`.
vec3 gim_euler_angles_zxy(mat3 m) {
    return gim_euler_angles_xyz(mat3(m[2].zxy, m[0].zxy, m[1].zxy)).yzx;
}

/// The same for `gim_euler_zyx`.
vec3 gim_euler_angles_zyx(mat3 m) {
    return -gim_euler_angles_xyz(mat3(m[2].zyx, m[1].zyx, m[0].zyx)).zyx;
}
