// Picking: the sphere, box or triangle under the pointer lights up.
#include "common/room.glsl"

#pragma gimbal camera --orbit 10,32,9 --target 0,0.1,0 --fov 36

const int OBJECTS = 9;

gim_hit hit_object(gim_ray ray, int id) {
    vec3 center = gim_rotate_y(float(id) * 2.0 * gim_pi / float(OBJECTS)) * vec3(0, 0.6, 2.5);
    if (id % 3 == 0)
        return gim_ray_sphere(ray, center, 0.6);

    // The others are met in their own space, which leaves t as it is.
    mat4 pose = gim_affine(gim_rotate_y(0.3 * iTime + 0.15 * float(id)), center);
    gim_ray local = gim_ray_transform(gim_pose_inverse(pose), ray);
    gim_hit found = gim_ray_box(local, vec3(-0.42, -0.6, -0.42), vec3(0.42, 0.3, 0.42));
    vec3 left = vec3(-0.7, -0.6, 0.3), right = vec3(0.7, -0.6, 0.3), top = vec3(0, 0.8, -0.3);
    if (id % 3 == 2)
        found = gim_ray_triangle(local, left, right, top);
    found.normal = gim_transform_direction(pose, found.normal);
    return found;
}

// The first object along the ray, or -1.
int pick(gim_ray ray, out gim_hit nearest) {
    int picked = -1;
    nearest = gim_miss;
    for (int id = 0; id < OBJECTS; id++) {
        gim_hit found = hit_object(ray, id);
        if (gim_hit_before(found, nearest)) {
            nearest = found;
            picked = id;
        }
    }
    return picked;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // Picking is drawing with one ray. u_mouse follows the pointer even with no button down.
    gim_hit seen, other;
    int chosen = pick(gim_camera_ray(u_mouse), other);
    gim_ray ray = gim_camera_ray(fragCoord);
    int id = pick(ray, seen);

    vec3 normal = faceforward(seen.normal, ray.direction, seen.normal);
    gim_hit ground = gim_ray_plane(ray, FLOOR);
    float depth = seen.hit ? seen.t : ground.t;
    if (seen.hit || ground.hit)
        gim_report_depth(depth);
    vec3 p = gim_ray_at(ray, depth);
    float lit = float(pick(gim_ray(p + 1e-3 * normal, LAMP), other) < 0);

    vec3 color = room(ray, lit);
    if (seen.hit && id == chosen)
        color = surface(GOLD, normal, ray.direction, lit) + 0.35 * GOLD;
    else if (seen.hit)
        color = surface(mix(BLUE, TEAL, 0.5 * float(id % 3)), normal, ray.direction, lit);

    float ring = abs(distance(fragCoord, u_mouse) - 0.025 * iResolution.y);
    fragColor = encode(mix(color, vec3(1), smoothstep(0.0, 1.0, 1.5 - ring)));
}
