// The dark room that the diagrams stand in, and its lighting.
#include <gimbal/all.glsl>
#include "palette.glsl"

const vec4 FLOOR = vec4(0, 1, 0, 0);

// A gridded floor under a pool of light. `lit` is 0 in shadow.
vec3 room(gim_ray ray, float lit) {
    gim_hit ground = gim_ray_plane(ray, FLOOR);
    vec2 p = gim_ray_at(ray, ground.t).xz;
    vec2 to_line = abs(fract(p + 0.5) - 0.5) / (fwidth(p) + 1e-5);
    float line = max(1.0 - min(to_line.x, to_line.y), 0.0);
    float pool = ground.hit ? exp(-0.03 * dot(p, p)) * mix(0.35, 1.0, lit) : 0.0;
    return vec3(0.008, 0.01, 0.022) + pool * vec3(0.055, 0.07, 0.12) * (1.0 + line);
}

vec3 surface(vec3 albedo, vec3 normal, vec3 view, float lit) {
    float diffuse = lit * max(dot(normal, LAMP), 0.0);
    float gleam = lit * pow(max(dot(reflect(view, normal), LAMP), 0.0), 40.0);
    float rim = pow(1.0 - min(abs(dot(normal, view)), 1.0), 3.0);
    return albedo * (0.85 * diffuse + 0.15 + 0.08 * normal.y) + 0.4 * gleam + 0.15 * rim * BLUE;
}

vec4 encode(vec3 color) {
    return vec4(pow(color, vec3(1.0 / 2.2)), 1);
}
