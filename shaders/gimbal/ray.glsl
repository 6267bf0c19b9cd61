/// Rays.

/// The points `origin + t * direction` for t ≥ 0. Cameras give unit directions, so that t is a
/// distance.
struct gim_ray {
    vec3 origin;
    vec3 direction;
};

/// The point at `t` along a ray.
vec3 gim_ray_at(gim_ray ray, float t) {
    return ray.origin + t * ray.direction;
}

/// Says that this pixel shows a surface at `t` along its ray from the host's camera, so that the
/// window can [orbit it and zoom to it](window.md#exploring). A pixel's first call counts. It
/// returns `t`, and costs the picture nothing.
float gim_report_depth(float t) {
    return t;
}

/// The ray under an affine map. Its direction is not normalised, so a hit found in an object's
/// own space has the same t in world space.
gim_ray gim_ray_transform(mat4 m, gim_ray ray) {
    return gim_ray((m * vec4(ray.origin, 1)).xyz, mat3(m) * ray.direction);
}
