/// Rotation matrices. `mat4(rotation)` widens one. They turn *objects*: to turn a distance field,
/// sample it through the inverse, as `gim_sdf_place` does.

#include <gimbal/vector.glsl>

/// Turns the plane counter-clockwise: a quarter turn takes X to Y.
mat2 gim_rotate_2d(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat2(vec2(c, s), vec2(-s, c));
}

/// About X: a quarter turn takes Y to Z.
mat3 gim_rotate_x(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat3(vec3(1, 0, 0), vec3(0, c, s), vec3(0, -s, c));
}

/// About Y: a quarter turn takes Z to X, and X to −Z.
mat3 gim_rotate_y(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat3(vec3(c, 0, -s), vec3(0, 1, 0), vec3(s, 0, c));
}

/// About Z: a quarter turn takes X to Y.
mat3 gim_rotate_z(float angle) {
    return mat3(gim_rotate_2d(angle));
}

/// About an axis of any length. The identity for a zero axis.
mat3 gim_rotate_axis(vec3 axis, float angle) {
    vec3 k = gim_normalize(axis, vec3(0));
    float c = k == vec3(0) ? 1.0 : cos(angle);
    mat3 crossing = mat3(vec3(0, k.z, -k.y), vec3(-k.z, 0, k.x), vec3(k.y, -k.x, 0));
    return mat3(c) + (1.0 - c) * outerProduct(k, k) + sin(angle) * crossing;
}
