/// Quaternions. A function that takes a rotation normalises it, and reads zero as the identity.

#include <gimbal/euler.glsl>

/// No rotation.
const vec4 gim_quat_identity = vec4(0, 0, 0, 1);

/// `q` at unit length, or the identity when it is zero.
vec4 gim_quat_normalize(vec4 q) {
    float squared = dot(q, q);
    return squared > 1e-30 ? q * inversesqrt(squared) : gim_quat_identity;
}

/// The rotation about an axis of any length. The identity for a zero axis.
vec4 gim_quat_axis_angle(vec3 axis, float angle) {
    vec3 k = gim_normalize(axis, vec3(0));
    return k == vec3(0) ? gim_quat_identity : vec4(sin(0.5 * angle) * k, cos(0.5 * angle));
}

/// The smallest rotation that takes the direction `from` to the direction `to`. Opposite
/// directions turn about `gim_perpendicular(from)`. The identity if either is zero.
vec4 gim_quat_between(vec3 from, vec3 to) {
    vec3 a = gim_normalize(from, vec3(0)), b = gim_normalize(to, vec3(0));
    // Unlike a × b, this stays perpendicular to `a` when the two are nearly opposite.
    vec3 axis = cross(a, a + b);
    return gim_quat_axis_angle(dot(axis, axis) > 1e-12 ? axis : gim_perpendicular(a),
                               gim_angle_between(a, b));
}

/// The Hamilton product, not normalised: the rotation `b`, then `a`.
vec4 gim_quat_mul(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

/// The opposite rotation, at the same length.
vec4 gim_quat_conjugate(vec4 q) {
    return vec4(-q.xyz, q.w);
}

/// `v` turned by `q`.
vec3 gim_quat_rotate(vec4 q, vec3 v) {
    q = gim_quat_normalize(q);
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

/// The rotation as a matrix.
mat3 gim_quat_to_mat3(vec4 q) {
    return mat3(gim_quat_rotate(q, vec3(1, 0, 0)), gim_quat_rotate(q, vec3(0, 1, 0)),
                gim_quat_rotate(q, vec3(0, 0, 1)));
}

/// The unit quaternion of a rotation matrix, with its largest component positive.
vec4 gim_quat_from_mat3(mat3 m) {
    vec3 diagonal = vec3(m[0].x, m[1].y, m[2].z);
    vec3 below = vec3(m[1].z, m[2].x, m[0].y), above = vec3(m[2].y, m[0].z, m[1].x);
    vec3 sum = below + above, difference = below - above;
    float trace = diagonal.x + diagonal.y + diagonal.z;
    // Each candidate is q times four times one of its components; the largest is the most exact.
    vec4 squares = 1.0 + vec4(2.0 * diagonal - trace, trace);
    float largest = max(max(squares.x, squares.y), max(squares.z, squares.w));
    return gim_quat_normalize(squares.w == largest   ? vec4(difference, largest)
                              : squares.x == largest ? vec4(largest, sum.zy, difference.x)
                              : squares.y == largest ? vec4(sum.z, largest, sum.x, difference.y)
                                                     : vec4(sum.yx, largest, difference.z));
}

/// Blends along the shorter arc by normalising a straight line. Cheaper than `gim_quat_slerp`,
/// but faster in the middle than at the ends.
vec4 gim_quat_nlerp(vec4 a, vec4 b, float t) {
    a = gim_quat_normalize(a);
    b = gim_quat_normalize(b);
    return gim_quat_normalize(mix(a, dot(a, b) < 0.0 ? -b : b, t));
}

/// Blends along the shorter arc at constant speed: `a` at 0, and `b` or `-b` at 1.
vec4 gim_quat_slerp(vec4 a, vec4 b, float t) {
    a = gim_quat_normalize(a);
    b = gim_quat_normalize(b);
    b = dot(a, b) < 0.0 ? -b : b;
    float arc = 2.0 * atan(length(a - b), length(a + b));
    vec2 weights = vec2(1.0 - t, t);
    // On a short arc the chord is more exact than a GPU's sine.
    weights = arc > 0.02 ? sin(arc * weights) : weights;
    return gim_quat_normalize(weights.x * a + weights.y * b);
}

/// The quaternion of `gim_euler_xyz(angles)`.
vec4 gim_quat_euler_xyz(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_xyz(angles));
}

/// The quaternion of `gim_euler_xzy(angles)`.
vec4 gim_quat_euler_xzy(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_xzy(angles));
}

/// The quaternion of `gim_euler_yxz(angles)`.
vec4 gim_quat_euler_yxz(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_yxz(angles));
}

/// The quaternion of `gim_euler_yzx(angles)`.
vec4 gim_quat_euler_yzx(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_yzx(angles));
}

/// The quaternion of `gim_euler_zxy(angles)`.
vec4 gim_quat_euler_zxy(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_zxy(angles));
}

/// The quaternion of `gim_euler_zyx(angles)`.
vec4 gim_quat_euler_zyx(vec3 angles) {
    return gim_quat_from_mat3(gim_euler_zyx(angles));
}
