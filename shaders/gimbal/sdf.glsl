/// Signed distance fields: negative inside. Shapes are centred on the origin.

#include <gimbal/vector.glsl>

/// The point at which to sample a shape so that it appears at `pose`. It applies the inverse of
/// the pose; applying the pose itself would move and turn the shape the opposite way.
vec3 gim_sdf_place(vec3 p, mat4 pose) {
    return (p - pose[3].xyz) * mat3(pose);
}

/// The point at which to sample a shape so that it appears scaled. Pass the distance found there
/// to `gim_sdf_scale_distance`.
vec3 gim_sdf_scale_point(vec3 p, vec3 scale) {
    return p * vec3(gim_reciprocal(scale.x), gim_reciprocal(scale.y), gim_reciprocal(scale.z));
}

/// A scaled shape's distance in world units: exact for equal scales, otherwise a safe bound.
float gim_sdf_scale_distance(float d, vec3 scale) {
    vec3 size = abs(scale);
    return d * min(size.x, min(size.y, size.z));
}

/// A sphere.
float gim_sdf_sphere(vec3 p, float radius) {
    return length(p) - radius;
}

/// A box that spans `±half_size`. Subtract a radius from the distance to round it.
float gim_sdf_box(vec3 p, vec3 half_size) {
    vec3 beyond = abs(p) - half_size;
    float deepest = max(beyond.x, max(beyond.y, beyond.z));
    return deepest > 0.0 ? length(max(beyond, 0.0)) : deepest;
}

/// A ring about the Y axis: a tube of radius `minor` around a circle of radius `major`.
float gim_sdf_torus(vec3 p, float major, float minor) {
    return length(vec2(length(p.xz) - major, p.y)) - minor;
}

/// The half-space behind the plane `dot(plane, vec4(p, 1)) == 0`. The normal `plane.xyz` may have
/// any length.
float gim_sdf_plane(vec3 p, vec4 plane) {
    return dot(plane, vec4(p, 1)) * gim_reciprocal(length(plane.xyz));
}

/// Everything within `radius` of the segment from `a` to `b`; a sphere if they coincide.
float gim_sdf_capsule(vec3 p, vec3 a, vec3 b, float radius) {
    float along = dot(p - a, b - a) * gim_reciprocal(dot(b - a, b - a));
    return distance(p, mix(a, b, clamp(along, 0.0, 1.0))) - radius;
}

/// An ellipsoid with the given semi-axes. It is zero on the surface and never overestimates.
float gim_sdf_ellipsoid(vec3 p, vec3 radii) {
    // The floor leaves a flat ellipsoid thin, where a zero scale would fill all space.
    radii = max(abs(radii), 1e-6);
    return gim_sdf_scale_distance(gim_sdf_sphere(p / radii, 1.0), radii);
}

/// Both shapes.
float gim_sdf_union(float a, float b) {
    return min(a, b);
}

/// Both shapes, with a fillet where their distances differ by less than `width`.
float gim_sdf_smooth_union(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - 0.25 * overlap * overlap * gim_reciprocal(width);
}
