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

/// The ray under an affine map. Its direction is not normalised, so a hit found in an object's
/// own space has the same t in world space.
gim_ray gim_ray_transform(mat4 m, gim_ray ray) {
    return gim_ray((m * vec4(ray.origin, 1)).xyz, mat3(m) * ray.direction);
}
