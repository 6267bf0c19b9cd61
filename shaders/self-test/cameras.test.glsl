#include <gimbal/camera.glsl>
#include <gimbal/frustum.glsl>
#include "tolerance.glsl"

void expect_rigid(mat4 pose) {
    expect_near(gim_pose_inverse(pose) * pose, mat4(1), 1e-4);
    expect_near(determinant(pose), 1.0, 1e-5);
}

void test_look_at_is_rigid_and_faces_its_target(vec3 eye, vec3 target, vec3 up) {
    expect_rigid(gim_look_at_pose(eye, target, up));
    expect_near(gim_transform_point(gim_look_at(eye, target, up), target),
                vec3(0, 0, -distance(eye, target)), 1e-4);
}

void test_look_at_is_rigid_along_or_nearly_along_up(vec3 up, vec3 nudge, float closeness) {
    expect_rigid(gim_look_at_pose(up + nudge * pow(10.0, -abs(closeness)), vec3(0), up));
}

#pragma gimbal test --range -1,1
void test_the_morph_ends_in_a_cube(float size) {
    size = abs(size);
    float far = gim_morph_far(0.75, 2.0, size), half_side = 0.5 * (far - 2.0);
    mat4 eye_from_clip = inverse(gim_perspective(0.75, 1.0, 2.0, far));
    for (int i = 0; i < 8; i++) {
        vec3 corner = gim_frustum_morph(gim_frustum_corner(eye_from_clip, i), 0.75, 2.0, size, 1.0);
        expect_near(abs(corner + vec3(0, 0, 2.0 + half_side)), vec3(half_side), trig(1e-4));
    }
}

void expect_ray_stays_on_its_pixel(vec2 place) {
    vec2 pixel = place * iResolution.xy;
    gim_ray ray = gim_camera_ray(pixel);
    vec4 viewport = vec4(0, 0, iResolution.xy);
    vec4 window = gim_project(gim_ray_at(ray, 5.0), iProjection * iView, viewport);
    expect_near(window.xy, pixel, 0.01);
    expect_near(length(ray.direction), 1.0, 1e-5);
    expect(window.w > 0.0 && window.z > 0.0 && window.z < 1.0);
}

#pragma gimbal test --range 0,1 --orbit 130,-40,9 --target 1,2,3 --roll 25 --fov 70
void test_a_perspective_host_ray_leaves_the_eye_through_its_pixel(vec2 place) {
    expect_ray_stays_on_its_pixel(place);
    expect_near(gim_camera_ray(place * iResolution.xy).origin, iEye, 1e-5);
}

#pragma gimbal test --range 0,1 --orbit 130,-40,9 --target 1,2,3 --projection orthographic
void test_orthographic_host_rays_are_parallel(vec2 place) {
    expect_ray_stays_on_its_pixel(place);
    vec3 sight = normalize(vec3(1, 2, 3) - iEye);
    expect_near(gim_camera_ray(place * iResolution.xy).direction, sight, 1e-5);
}

#pragma gimbal test --orbit 130,-40,9 --target 1,2,3 --roll 25
void test_the_host_orbits_as_the_library_does() {
    mat4 pose = gim_orbit_pose(vec3(1, 2, 3), radians(130.0), radians(-40.0), 9.0);
    expect_near(iView, gim_pose_inverse(gim_roll(pose, radians(25.0))), trig(1e-5));
}
