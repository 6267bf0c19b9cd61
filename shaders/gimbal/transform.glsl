/// Affine maps as `mat4`. Compose them with `*`; `mat4(1)` is the identity.

#include <gimbal/vector.glsl>

/// The map `linear * p + offset`.
mat4 gim_affine(mat3 linear, vec3 offset) {
    return mat4(vec4(linear[0], 0), vec4(linear[1], 0), vec4(linear[2], 0), vec4(offset, 1));
}

/// Moves points by `offset` and leaves directions alone.
mat4 gim_translate(vec3 offset) {
    return gim_affine(mat3(1), offset);
}

/// The model matrix T·R·S: scales, then rotates, then moves to `position`.
mat4 gim_trs(vec3 position, mat3 rotation, vec3 scale) {
    return gim_affine(mat3(rotation[0] * scale.x, rotation[1] * scale.y, rotation[2] * scale.z),
                      position);
}

/// Scales each axis about the origin.
mat4 gim_scale(vec3 scale) {
    return gim_trs(vec3(0), mat3(1), scale);
}

/// Adds to each coordinate a multiple of the other two: x gains `dot(x_by_yz, p.yz)`, and so on.
mat4 gim_shear(vec2 x_by_yz, vec2 y_by_xz, vec2 z_by_xy) {
    return mat4(transpose(mat3(vec3(1, x_by_yz), vec3(y_by_xz.x, 1, y_by_xz.y), vec3(z_by_xy, 1))));
}

/// Applies `linear`, usually a rotation, about `pivot` instead of the origin.
mat4 gim_pivot(vec3 pivot, mat3 linear) {
    return gim_affine(linear, pivot - linear * pivot);
}

/// Where an affine map takes a point. There is no division by w; see `gim_project` for that.
vec3 gim_transform_point(mat4 m, vec3 point) {
    return (m * vec4(point, 1)).xyz;
}

/// Where an affine map takes a direction. The result is not normalised.
vec3 gim_transform_direction(mat4 m, vec3 direction) {
    return mat3(m) * direction;
}

/// The inverse transpose of the linear part, which keeps normals perpendicular to their surface
/// under unequal scales. Normalise after applying it. For a map that flattens space onto a plane
/// it is the cofactor matrix, which gives that plane's normal.
mat3 gim_normal_matrix(mat4 model) {
    mat3 m = mat3(model);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float scale = gim_reciprocal(dot(m[0], cofactors[0]));
    return cofactors * (scale == 0.0 ? 1.0 : scale);
}

/// The inverse of an affine map. For a singular map, the adjugate stands in for the inverse of
/// the linear part.
mat4 gim_affine_inverse(mat4 m) {
    mat3 linear = transpose(gim_normal_matrix(m));
    return gim_affine(linear, -(linear * m[3].xyz));
}
