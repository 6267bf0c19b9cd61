// A ray-marched still life on the host camera: drag to orbit, scroll to zoom, and edit away.
#include <gimbal/all.glsl>

#pragma gimbal camera --orbit 28,10,7 --target 0,0.95,0 --fov 34

uniform float speed = 1.0;                   // range 0 4
uniform float sun_height = 0.6;              // range 0.1 1.5
uniform vec3 paint = vec3(0.85, 0.24, 0.12); // color

const vec4 FLOOR = vec4(0, 1, 0, 0);

// Where each shape stands. render() sets them once, so the marching loops need no trigonometry.
mat4 box_pose, torus_pose, pill_pose;

vec4 shapes(vec3 p) {
    const vec3 size = vec3(0.6);
    vec3 in_pill = gim_sdf_scale_point(gim_sdf_place(p, pill_pose), size);
    float pill = gim_sdf_capsule(in_pill, vec3(0, -0.5, 0), vec3(0, 0.5, 0), 0.45);
    return vec4(gim_sdf_sphere(p - vec3(0, 1, 0), 1.0),
                gim_sdf_box(gim_sdf_place(p, box_pose), vec3(0.5)) - 0.08,
                gim_sdf_torus(gim_sdf_place(p, torus_pose), 0.66, 0.24),
                gim_sdf_scale_distance(pill, size));
}

float scene(vec3 p) {
    vec4 d = shapes(p);
    return min(min(d.x, d.y), min(d.z, d.w));
}

vec3 paint_at(vec3 p) {
    mat4x3 paints = mat4x3(paint * paint, 0.01, 0.22, 0.32, 0.9, 0.42, 0.03, 0.85, 0.82, 0.76);
    return paints * step(shapes(p), vec4(scene(p)));
}

vec3 sky(vec3 direction) {
    return mix(vec3(0.08, 0.24, 0.62), vec3(1.0, 0.74, 0.55), exp(-14.0 * max(direction.y, 0.0)));
}

// The floor's colour, averaged over a patch `blur` wide.
vec3 tiles(vec2 p, vec2 blur) {
    vec2 wave = clamp((4.0 * abs(fract(0.5 * p) - 0.5) - 1.0) / (blur + 1e-4), -1.0, 1.0);
    return vec3(0.33, 0.31, 0.31) + 0.14 * wave.x * wave.y;
}

// What a glossy surface mirrors: the floor or the sky.
vec3 surroundings(gim_ray ray) {
    gim_hit ground = gim_ray_plane(ray, FLOOR);
    vec3 below = tiles(gim_ray_at(ray, ground.t).xz, vec2(0.1 + 0.1 * ground.t * ground.t));
    return mix(sky(ray.direction), below, ground.hit ? exp(-0.05 * ground.t) : 0.0);
}

// The narrower the miss on the way to the sun, the deeper the penumbra.
float sunlight(vec3 p, vec3 sun) {
    float light = 1.0, t = 0.05;
    for (int i = 0; i < 28 && t < 7.0 && light > 0.0; i++) {
        float d = scene(p + t * sun);
        light = min(light, 10.0 * d / t);
        t += max(d, 0.06);
    }
    return smoothstep(0.0, 1.0, light);
}

vec3 shade(vec3 p, vec3 normal, vec3 view, vec3 albedo, float gloss) {
    vec3 sun = gim_euler_yxz(vec3(-sun_height, -0.75, 0))[2], mirror = reflect(view, normal);
    float lit = max(dot(normal, sun), 0.0) * sunlight(p + 0.01 * normal, sun);
    float open = 0.35 + 0.65 * clamp(scene(p + 0.45 * normal) / 0.45, 0.0, 1.0);
    vec3 ambient = mix(vec3(0.3, 0.23, 0.18), vec3(0.3, 0.39, 0.56), 0.5 + 0.5 * normal.y);
    float fresnel = 0.06 + 0.6 * pow(1.0 - abs(dot(view, normal)) * 0.99, 4.0);
    vec3 shine = fresnel * open * surroundings(gim_ray(p, mirror));
    shine += 4.0 * lit * pow(max(dot(mirror, sun), 0.0), 150.0);
    return albedo * (vec3(1.7, 1.42, 1.1) * lit + ambient * open) + gloss * shine;
}

vec3 render(gim_ray ray) {
    float time = speed * iTime;
    box_pose = gim_affine(gim_rotate_y(0.8 * time), vec3(2.1, 0.58, -0.6));
    torus_pose = gim_affine(gim_rotate_axis(vec3(1, 1, 0), 1.3 + 0.6 * time), vec3(-2.3, 1, 0.5));
    pill_pose = gim_affine(gim_rotate_z(1.2 * time - 0.9) * gim_rotate_x(0.7 * time),
                           vec3(0.2, 0.58, 2.0));

    // The floor is a plane, so it is intersected outright; only the shapes are marched.
    gim_hit ground = gim_ray_plane(ray, FLOOR);
    gim_march march = gim_march_begin(ray, ground.hit ? ground.t : 100.0, 1e-3, 80);
    while (gim_march_step(march, scene(march.position))) {}

    vec3 p = gim_ray_at(ray, ground.t), normal = FLOOR.xyz, albedo = tiles(p.xz, fwidth(p.xz));
    if (march.hit) {
        p = march.position;
        normal = GIM_NORMAL(scene, p, 1e-3);
        albedo = paint_at(p);
    }

    vec3 color = sky(ray.direction);
    if (march.hit || ground.hit) {
        gim_report_depth(march.hit ? march.t : ground.t); // for the wheel, a double click and Z
        vec3 surface = shade(p, normal, ray.direction, albedo, march.hit ? 1.0 : 0.0);
        color = mix(color, surface, exp(-0.0012 * dot(p, p)));
    }
    return pow(1.0 - exp(-1.5 * color), vec3(1.0 / 2.2));
}

// A shader that includes this file for its scene defines OWN_CAMERA.
#ifndef OWN_CAMERA
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(render(gim_camera_ray(fragCoord)), 1);
}
#endif
