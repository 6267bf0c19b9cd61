// The library against values worked out in advance.
#include <gimbal/all.glsl>
#include "tolerance.glsl"

// Macros, because only the literals inside an assertion are kept from being folded.
#define X vec3(1, 0, 0)
#define Y vec3(0, 1, 0)
#define Z vec3(0, 0, 1)
#define O vec3(0)
#define QUARTER radians(90.0)
#define LENS gim_perspective(QUARTER, 2.0, 1.0, 3.0)
#define VIEWPORT vec4(0, 0, 800, 400)
#define TURNTABLE gim_turntable_view(5.0, 0.5, 0.3)
#define PLACED gim_trs(vec3(1, 2, 3), gim_rotate_y(QUARTER), vec3(2))

vec3 where(mat4 m, vec3 p) { return gim_transform_point(m, p); }
mat2x3 both(gim_ray ray) { return mat2x3(ray.origin, ray.direction); }
mat3 fields(gim_hit h) { return mat3(h.hit, h.t, h.normal, h.span, h.barycentric); }
gim_ray down_z(vec3 origin) { return gim_ray(origin, -Z); }

vec3 in_cube(gim_ray ray) {
    gim_hit found = gim_ray_box(ray, vec3(-1), vec3(1));
    return vec3(found.hit, found.span);
}

float ball(vec3 p) { return gim_sdf_sphere(p, 1.0); }

vec2 march_to_ball(gim_ray ray) {
    gim_march march = gim_march_begin(ray, 10.0, 1e-6, 50);
    while (gim_march_step(march, ball(march.position))) {}
    return vec2(march.hit, march.t);
}

void test_vectors() {
    expect_near(gim_normalize(vec3(1, 2, 3), O), vec3(0.267261, 0.534522, 0.801784), 1e-5);
    expect_near(cos(gim_angle_between(vec3(1, 2, 3), vec3(4, 5, 6))), 0.974632, trig(1e-5));
    expect_near(gim_flip_vector(vec3(1, 2, 3)), vec3(1, 2, -3), 1e-5);
    expect_near(gim_normalize(O, Y), Y, 1e-5);
}

void test_rotations() {
    expect_near(gim_rotate_2d(QUARTER) * X.xy, vec2(0, 1), trig(1e-5));
    expect_near(gim_rotate_x(QUARTER) * Y, Z, trig(1e-5));
    expect_near(gim_rotate_z(QUARTER) * X, Y, trig(1e-5));
    expect_near(gim_rotate_axis(vec3(1), radians(120.0)) * X, Y, trig(1e-5));
    expect_near(gim_rotate_axis(vec3(1, 2, 3), 1.0) * X, vec3(0.573138, 0.740349, -0.351279),
                trig(1e-5));
    expect_near(gim_euler_angles_xyz(gim_euler_xyz(vec3(0.3, QUARTER, 0.2))),
                vec3(0.5, 1.570796, 0), trig(1e-5));
    expect_near(gim_rotate_axis(O, 1.0), mat3(1), trig(1e-5));
}

void test_quaternions() {
    expect_near(gim_quat_axis_angle(Y, QUARTER), vec4(0, 0.707107, 0, 0.707107), trig(1e-5));
    expect_near(gim_quat_rotate(gim_quat_axis_angle(Y, QUARTER), X), -Z, trig(1e-5));
    expect_near(gim_quat_slerp(vec4(O, 1), gim_quat_axis_angle(Y, QUARTER), 0.25),
                vec4(0, 0.195090, 0, 0.980785), trig(1e-5));
    expect_near(gim_quat_nlerp(vec4(O, 1), gim_quat_axis_angle(Y, QUARTER), 0.25),
                vec4(0, 0.187366, 0, 0.982290), trig(1e-5));
}

void test_degenerate_quaternions() {
    expect_near(gim_quat_axis_angle(O, 1.0), vec4(O, 1), trig(1e-5));
    expect_near(gim_quat_rotate(vec4(0), vec3(1, 2, 3)), vec3(1, 2, 3), 1e-5);
    expect_near(gim_quat_between(Z, -Z), vec4(1, 0, 0, 0), trig(1e-5));
    expect_near(1000.0 * gim_quat_between(X, vec3(1, 0.004, 0)).z, 1.999988, trig(1e-4));
    expect_near(gim_quat_slerp(vec4(O, 1), -gim_quat_axis_angle(Y, 0.001), 0.5),
                vec4(0, 0.00025, 0, 1), trig(1e-5));
}

void test_transforms() {
    expect_near(gim_transform_direction(gim_translate(vec3(1, 2, 3)), vec3(1)), vec3(1), 1e-5);
    expect_near(where(PLACED, X), vec3(1, 2, 1), trig(1e-5));
    expect_near(where(gim_affine_inverse(PLACED), vec3(1, 2, 1)), X, trig(1e-5));
    expect_near(gim_rotate_y(QUARTER) * where(gim_translate(vec3(1, 2, 3)) * gim_scale(vec3(2)), X),
                vec3(3, 2, -3), trig(1e-5));
    expect_near(where(gim_shear(vec2(2, 0), vec2(0, 3), vec2(0)), vec3(1)), vec3(3, 4, 1), 1e-5);
    expect_near(where(gim_pivot(X, gim_rotate_z(QUARTER)), 2.0 * X), X + Y, trig(1e-5));
    expect_near(normalize(gim_normal_matrix(gim_scale(vec3(2, 1, 1))) * (X + Y)),
                vec3(0.447214, 0.894427, 0), 1e-5);
    expect_near(gim_normal_matrix(gim_scale(X + Z)) * vec3(1), Y, 1e-5);
}

void test_views() {
    expect_near(mat3(gim_look_at_pose(vec3(3, 4, 5), O, Y)),
                mat3(0.857493, 0, -0.514496, -0.291043, 0.824621, -0.485071, 0.424264, 0.565685,
                     0.707107), 1e-5);
    expect_near(gim_look_at(vec3(3, 4, 5), O, Y)[3], vec4(0, 0, -7.071068, 1), 1e-5);
    expect_near(gim_pose_position(gim_orbit_pose(O, radians(30.0), radians(20.0), 5.0)),
                vec3(2.349232, 1.710101, 4.068988), trig(1e-5));
    expect_near(gim_pose_position(gim_pose_inverse(TURNTABLE)),
                vec3(-2.290064, -1.477601, 4.191933), trig(1e-5));
    expect_near(gim_pose_forward(gim_fly_pose(O, radians(30.0), radians(20.0), 0.0)),
                vec3(-0.469846, 0.342020, -0.813798), trig(1e-5));
}

// A matrix is transposed where its answer is easier to read as rows.
void test_projections() {
    expect_near(transpose(LENS), mat4(0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -3, 0, 0, -1, 0),
                trig(1e-5));
    expect_near(transpose(gim_orthographic(-2.0, 2.0, -1.0, 1.0, 1.0, 3.0)),
                mat4(0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -2, 0, 0, 0, 1), 1e-5);
    expect_near((gim_perspective(radians(45.0), 4.0 / 3.0, 0.1, 100.0) * TURNTABLE *
                 gim_scale(vec3(0.5)))[0],
                vec4(0.794502, -0.171023, 0.229465, 0.229006), trig(1e-5));
    expect_near(gim_frustum_plane(LENS, 0), vec4(0.447214, 0, -0.894427, 0), trig(1e-5));
    expect_near(gim_frustum_plane(LENS, 4), vec4(0, 0, -1, -1), 1e-5);
    expect_near(gim_frustum_plane(gim_perspective_infinite(1.0, 2.0, 1.0), 5), vec4(0), 1e-5);
}

void test_camera_rays() {
    expect_near(gim_image_plane(vec2(600.5, 300.5), VIEWPORT.zw), vec2(1.0025, 0.5025), 1e-5);
    expect_near(gim_ray_perspective(mat4(1), X.xy, 2.0).direction, vec3(0.447214, 0, -0.894427),
                1e-5);
    expect_near(both(gim_ray_orthographic(mat4(1), X.xy, 5.0)), mat2x3(5, 0, 0, 0, 0, -1), 1e-5);
    expect_near(gim_ray_pick(vec2(500, 250), inverse(LENS), VIEWPORT).direction,
                vec3(0.436436, 0.218218, -0.872872), trig(1e-5));
    expect_near(both(gim_ray_pick(vec2(500, 250),
                                  inverse(gim_perspective_infinite(QUARTER, 2.0, 1.0)), VIEWPORT)),
                mat2x3(0.5, 0.25, -1, 0.436436, 0.218218, -0.872872), trig(1e-5));
}

void test_intersections() {
    expect_near(fields(gim_ray_triangle(down_z(vec3(0.25, 0.5, 1)), O, X, Y)),
                mat3(1, 1, 0, 0, 1, 1, 1, 0.25, 0.5), 1e-5);
    expect_near(in_cube(down_z(5.0 * Z)), vec3(1, 4, 6), 1e-5);
    expect_near(in_cube(gim_ray(O, O)), O, 1e-5);
    expect_near(fields(gim_ray_plane(down_z(O), vec4(Y, 0))), mat3(0), 1e-5);
    expect_near(fields(gim_ray_triangle(down_z(Z), -X, O, X)), mat3(0), 1e-5);
}

void test_distance_fields() {
    expect_near(gim_sdf_place(3.0 * X, gim_affine(gim_rotate_y(radians(45.0)), 3.0 * X)), O, 1e-5);
    expect_near(gim_sdf_scale_distance(ball(gim_sdf_scale_point(5.0 * X, vec3(2))), vec3(2)), 3.0,
                1e-5);
    expect_near(gim_sdf_sphere(vec3(0, 3, 4), 1.0), 4.0, 1e-5);
    expect_near(gim_sdf_box(vec3(2, 2, 1), vec3(1)), 1.414214, 1e-5);
    expect_near(gim_sdf_box(O, vec3(1)), -1.0, 1e-5);
    expect_near(gim_sdf_torus(O, 0.6, 0.2), 0.4, 1e-5);
    expect_near(gim_sdf_ellipsoid(X, vec3(1, 2, 3)), 0.0, 1e-5);
    expect_near(gim_sdf_ellipsoid(2.0 * Y, vec3(1, 2, 3)), 0.0, 1e-5);
    expect_near(gim_sdf_ellipsoid(-3.0 * Z, vec3(1, 2, 3)), 0.0, 1e-5);
    expect_near(march_to_ball(down_z(5.0 * Z)), vec2(1, 4), 1e-5);
    expect_near(GIM_NORMAL(ball, Z, 0.001), Z, 1e-5);
}
