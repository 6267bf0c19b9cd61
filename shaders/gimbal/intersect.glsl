/// Where a ray meets a shape. Directions may have any length; a zero direction misses, and so does
/// everything behind the origin.

#include <gimbal/ray.glsl>
#include <gimbal/vector.glsl>

/// The result of an intersection. After a miss every field is zero.
struct gim_hit {
    bool hit;
    float t;          // of the first surface at or after the origin
    vec3 normal;      // there: unit, and outward even when seen from inside
    vec2 span;        // where the line enters and leaves; from inside, the entry is negative
    vec2 barycentric; // on a triangle, the weights of its second and third corners
};

/// No intersection.
const gim_hit gim_miss = gim_hit(false, 0.0, vec3(0), vec2(0), vec2(0));

/// Whether `a` is a hit that comes before `b`. Any hit comes before a miss.
bool gim_hit_before(gim_hit a, gim_hit b) {
    return a.hit && (!b.hit || a.t < b.t);
}

/// A sphere. It stays accurate for one that is small and far away.
gim_hit gim_ray_sphere(gim_ray ray, vec3 center, float radius) {
    vec3 offset = ray.origin - center;
    float scale = gim_reciprocal(dot(ray.direction, ray.direction));
    float middle = -dot(offset, ray.direction) * scale;
    vec3 closest = offset + middle * ray.direction;
    float squared = (radius * radius - dot(closest, closest)) * scale;
    vec2 span = middle + vec2(-1, 1) * sqrt(max(squared, 0.0));
    if (scale == 0.0 || squared < 0.0 || span.y < 0.0)
        return gim_miss;
    float t = span.x < 0.0 ? span.y : span.x;
    vec3 normal = gim_normalize(offset + t * ray.direction, -normalize(ray.direction));
    return gim_hit(true, t, normal, span, vec2(0));
}

/// The axis-aligned box between two opposite corners. Its faces belong to it, so a ray that runs
/// in one hits. For a turned box, take the ray into its space with `gim_ray_transform`.
gim_hit gim_ray_box(gim_ray ray, vec3 corner, vec3 opposite) {
    vec3 low = min(corner, opposite) - ray.origin, high = max(corner, opposite) - ray.origin;
    bvec3 parallel = lessThan(abs(ray.direction), vec3(1e-20));
    vec3 scale = 1.0 / mix(ray.direction, vec3(1), parallel);
    // A slab parallel to the ray holds all of it or none; dividing would give 0 times infinity.
    vec3 always = mix(vec3(1e30), vec3(-1e30), greaterThan(max(low, -high), vec3(0)));
    vec3 enter = mix(min(low * scale, high * scale), -always, parallel);
    vec3 leave = mix(max(low * scale, high * scale), always, parallel);
    vec2 span = vec2(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
    if (all(parallel) || span.x > span.y || span.y < 0.0)
        return gim_miss;
    bool inside = span.x < 0.0;
    float t = inside ? span.y : span.x;
    bvec3 face = equal(inside ? leave : enter, vec3(t));
    vec3 axis = face.x ? vec3(1, 0, 0) : face.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
    return gim_hit(true, t, axis * sign(inside ? scale : -scale), span, vec2(0));
}

/// The plane `dot(plane, vec4(p, 1)) == 0`, from either side. The normal is along `plane.xyz`,
/// which may have any length. A ray within a millionth of a radian of parallel misses.
gim_hit gim_ray_plane(gim_ray ray, vec4 plane) {
    float approach = dot(plane.xyz, ray.direction);
    if (abs(approach) <= max(1e-6 * length(plane.xyz) * length(ray.direction), 1e-30))
        return gim_miss;
    float t = -dot(plane, vec4(ray.origin, 1)) / approach;
    if (t < 0.0)
        return gim_miss;
    return gim_hit(true, t, gim_normalize(plane.xyz, vec3(0, 1, 0)), vec2(t), vec2(0));
}

/// A triangle, from either side, edges included. The normal faces the side from which the corners
/// run counter-clockwise. The test for parallel is by angle, so small triangles are hit too; one
/// with no area is missed.
gim_hit gim_ray_triangle(gim_ray ray, vec3 a, vec3 b, vec3 c) {
    vec3 offset = ray.origin - a, normal = cross(b - a, c - a);
    gim_hit found = gim_ray_plane(gim_ray(offset, ray.direction), vec4(normal, 0));
    if (!found.hit)
        return gim_miss;
    vec3 sweep = cross(offset, ray.direction);
    vec2 weights = vec2(-dot(c - a, sweep), dot(b - a, sweep)) / dot(normal, ray.direction);
    if (weights.x < 0.0 || weights.y < 0.0 || weights.x + weights.y > 1.0)
        return gim_miss;
    found.barycentric = weights;
    return found;
}
