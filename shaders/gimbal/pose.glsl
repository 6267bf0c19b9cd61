/// Poses: a rotation and a translation, without scale. Their columns are the right, up and back
/// axes and the position. To read those from a view matrix, invert it first.

#include <gimbal/quat.glsl>
#include <gimbal/transform.glsl>

/// The pose at `position`, turned by the quaternion `orientation`.
mat4 gim_pose(vec3 position, vec4 orientation) {
    return gim_affine(gim_quat_to_mat3(orientation), position);
}

/// The pose of the next link in a chain: at `offset` in its parent's space, and turned by the
/// quaternion `bend` about that point.
mat4 gim_joint(mat4 parent, vec3 offset, vec4 bend) {
    return parent * gim_pose(offset, bend);
}

/// Turns a camera's pose into its view matrix, and back. Use `gim_affine_inverse` for a matrix
/// that scales.
mat4 gim_pose_inverse(mat4 pose) {
    mat3 rotation = transpose(mat3(pose));
    return gim_affine(rotation, -(rotation * pose[3].xyz));
}

/// The local origin, in world space.
vec3 gim_pose_position(mat4 pose) {
    return pose[3].xyz;
}

/// Local +X, in world space.
vec3 gim_pose_right(mat4 pose) {
    return pose[0].xyz;
}

/// Local +Y, in world space.
vec3 gim_pose_up(mat4 pose) {
    return pose[1].xyz;
}

/// Local −Z, in world space: where a camera looks.
vec3 gim_pose_forward(mat4 pose) {
    return -pose[2].xyz;
}

/// A transition: the position moves in a straight line and the orientation by slerp. Unlike
/// blending eyes and targets, it is well defined when the eye passes through the target.
mat4 gim_pose_blend(mat4 from, mat4 to, float t) {
    vec4 a = gim_quat_from_mat3(mat3(from)), b = gim_quat_from_mat3(mat3(to));
    return gim_pose(mix(from[3].xyz, to[3].xyz, t), gim_quat_slerp(a, b, t));
}
