#include <gimbal/quat.glsl>
#include "tolerance.glsl"

void expect_rotation(mat3 m) {
    expect_near(transpose(m) * m, mat3(1), trig(1e-5));
    expect_near(determinant(m), 1.0, trig(1e-5));
}

void test_quarter_turns_cycle_the_axes() {
    expect_near(gim_rotate_x(0.5 * gim_pi) * vec3(0, 1, 0), vec3(0, 0, 1), trig(1e-6));
    expect_near(gim_rotate_y(0.5 * gim_pi) * vec3(0, 0, 1), vec3(1, 0, 0), trig(1e-6));
    expect_near(gim_rotate_z(0.5 * gim_pi) * vec3(1, 0, 0), vec3(0, 1, 0), trig(1e-6));
}

void test_axis_angle_is_a_rotation_that_keeps_its_axis(vec3 axis, float angle) {
    mat3 m = gim_rotate_axis(axis, angle);
    expect_rotation(m);
    expect_near(m * axis, axis, trig(1e-4));
}

void test_quaternions_and_matrices_agree(vec3 axis, float angle) {
    mat3 m = gim_rotate_axis(axis, angle);
    expect_near(gim_quat_to_mat3(gim_quat_axis_angle(axis, angle)), m, trig(1e-5));
    expect_near(gim_quat_to_mat3(gim_quat_from_mat3(m)), m, trig(1e-5));
}

void test_a_product_applies_its_right_factor_first(vec4 a, vec4 b, vec3 v) {
    vec4 product = gim_quat_mul(gim_quat_normalize(a), gim_quat_normalize(b));
    expect_near(gim_quat_rotate(product, v), gim_quat_rotate(a, gim_quat_rotate(b, v)), 1e-4);
}

void expect_round_trips(vec3 angles) {
    mat3 m = gim_euler_xyz(angles.xyz);
    expect_near(gim_euler_xyz(gim_euler_angles_xyz(m)), m, trig(2e-5));
    m = gim_euler_xzy(angles.xzy);
    expect_near(gim_euler_xzy(gim_euler_angles_xzy(m)), m, trig(2e-5));
    m = gim_euler_yxz(angles.yxz);
    expect_near(gim_euler_yxz(gim_euler_angles_yxz(m)), m, trig(2e-5));
    m = gim_euler_yzx(angles.zxy);
    expect_near(gim_euler_yzx(gim_euler_angles_yzx(m)), m, trig(2e-5));
    m = gim_euler_zxy(angles.yzx);
    expect_near(gim_euler_zxy(gim_euler_angles_zxy(m)), m, trig(2e-5));
    m = gim_euler_zyx(angles.zyx);
    expect_near(gim_euler_zyx(gim_euler_angles_zyx(m)), m, trig(2e-5));
}

// Half of the cases are between 1e-10 and 1 radian from gimbal lock.
void test_euler_angles_round_trip_even_near_the_lock(vec3 angles, float closeness) {
    if (closeness < 0.0)
        angles.y = sign(angles.y) * (0.5 * gim_pi - pow(10.0, closeness));
    expect_round_trips(angles);
}

void test_between_reaches_nearly_opposite_directions(vec3 from, vec3 nudge, float closeness) {
    from = gim_normalize(from, vec3(0, 0, 1));
    vec3 to = gim_normalize(nudge * pow(10.0, -abs(closeness)) - from, from);
    expect_near(gim_quat_rotate(gim_quat_between(from, to), from), to, trig(2e-5));
}

#pragma gimbal test --range 0,1
void test_slerp_turns_at_a_constant_rate(vec3 axis, float t, float share) {
    float angle = 3.0 * share;
    expect_near(gim_quat_slerp(gim_quat_identity, -gim_quat_axis_angle(axis, angle), t),
                gim_quat_axis_angle(axis, t * angle), trig(1e-5));
}
