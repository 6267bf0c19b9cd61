/* References for transform.glsl, pose.glsl, handedness.glsl and view.glsl. */
#include "table.h"

static void widen(mat3 linear, mat4 m) {
    glm_mat4_identity(m);
    glm_mat4_ins3(linear, m);
}

REFERENCE(affine) {
    mat4 linear, shift;
    widen(a[0].m3, linear);
    glm_translate_make(shift, a[1].v3);
    glm_mat4_mul(shift, linear, out->m4);
}

REFERENCE(translate) {
    glm_translate_make(out->m4, a[0].v3);
}

REFERENCE(trs) {
    reference_affine((value[]){a[1], a[0]}, out);
    glm_scale(out->m4, a[2].v3);
}

REFERENCE(scale) {
    glm_scale_make(out->m4, a[0].v3);
}

REFERENCE(shear) {
    glm_mat4_identity(out->m4);
    /* Each argument holds the two elements of a row that are off the diagonal. */
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (column != row)
                out->m4[column][row] = a[row].v2[column < row ? column : column - 1];
}

REFERENCE(pivot) {
    reference_affine((value[]){a[1], a[0]}, out);
    glm_vec3_negate(a[0].v3);
    glm_translate(out->m4, a[0].v3);
}

REFERENCE(transform_point) {
    glm_mat4_mulv3(a[0].m4, a[1].v3, 1, out->v3);
}

REFERENCE(transform_direction) {
    glm_mat4_mulv3(a[0].m4, a[1].v3, 0, out->v3);
}

REFERENCE(normal_matrix) {
    mat3 linear;
    glm_mat4_pick3t(a[0].m4, linear);
    glm_mat3_inv(linear, out->m3);
}

REFERENCE(affine_inverse) {
    glm_mat4_inv(a[0].m4, out->m4);
}

REFERENCE(joint) {
    glm_translate(a[0].m4, a[1].v3);
    glm_quat_normalize(a[2].v4);
    glm_quat_rotate(a[0].m4, a[2].v4, out->m4);
}

REFERENCE(pose) {
    reference_joint((value[]){{.m4 = GLM_MAT4_IDENTITY_INIT}, a[0], a[1]}, out);
}

REFERENCE(pose_inverse) {
    glm_mat4_copy(a[0].m4, out->m4);
    glm_inv_tr(out->m4);
}

REFERENCE(pose_position) {
    glm_mat4_mulv3(a[0].m4, GLM_VEC3_ZERO, 1, out->v3);
}
REFERENCE(pose_right) {
    glm_mat4_mulv3(a[0].m4, GLM_XUP, 0, out->v3);
}
REFERENCE(pose_up) {
    glm_mat4_mulv3(a[0].m4, GLM_YUP, 0, out->v3);
}
REFERENCE(pose_forward) {
    glm_mat4_mulv3(a[0].m4, GLM_FORWARD, 0, out->v3);
}

REFERENCE(pose_blend) {
    value ends[3] = {[2] = a[2]};
    value blended[2] = {0};
    glm_mat4_quat(a[0].m4, ends[0].v4);
    glm_mat4_quat(a[1].m4, ends[1].v4);
    glm_vec3_lerp(a[0].m4[3], a[1].m4[3], a[2].f, blended[0].v3);
    reference_quat_slerp(ends, &blended[1]);
    reference_pose(blended, out);
    out->unstable = blended[1].unstable;
}

REFERENCE(flip_vector) {
    glm_vec3_mul(a[0].v3, (vec3){1, 1, -1}, out->v3);
}

REFERENCE(flip_matrix) {
    mat4 mirror;
    glm_scale_make(mirror, (vec3){1, 1, -1});
    glm_mat4_mulN((mat4 *[]){&mirror, &a[0].m4, &mirror}, 3, out->m4);
}

REFERENCE(flip_quat) {
    value rotation = {0}, flipped = {0};
    reference_pose((value[]){{.f = 0}, a[0]}, &rotation);
    reference_flip_matrix(&rotation, &flipped);
    glm_mat4_quat(flipped.m4, out->v4);
    glm_vec4_scale(out->v4, glm_quat_norm(a[0].v4), out->v4);
}

REFERENCE(look_at) {
    glm_lookat(a[0].v3, a[1].v3, a[2].v3, out->m4);
    vec3 back = {out->m4[0][2], out->m4[1][2], out->m4[2][2]};
    out->unstable = fabsf(glm_vec3_dot(back, a[2].v3)) > 0.99F * glm_vec3_norm(a[2].v3);
}

REFERENCE(look_at_pose) {
    reference_look_at(a, out);
    glm_inv_tr(out->m4);
}

REFERENCE(roll) {
    glm_rotate_z(a[0].m4, a[1].f, out->m4);
}

REFERENCE(fly_pose) {
    glm_translate_make(out->m4, a[0].v3);
    glm_rotate(out->m4, a[1].f, GLM_YUP);
    glm_rotate(out->m4, a[2].f, GLM_XUP);
    glm_rotate(out->m4, a[3].f, GLM_ZUP);
}

REFERENCE(fly_move) {
    glm_translate_to(a[0].m4, a[1].v3, out->m4);
}

/* By way of spherical coordinates, which the library does not use. */
REFERENCE(orbit_pose) {
    float yaw = a[1].f, elevation = a[2].f;
    vec3 back = {sinf(yaw) * cosf(elevation), sinf(elevation), cosf(yaw) * cosf(elevation)};
    vec3 up = {-sinf(yaw) * sinf(elevation), cosf(elevation), -cosf(yaw) * sinf(elevation)};
    glm_lookat(back, GLM_VEC3_ZERO, up, out->m4);
    glm_inv_tr(out->m4);
    glm_vec3_copy(a[0].v3, out->m4[3]);
    glm_vec3_muladds(back, a[3].f, out->m4[3]);
}

REFERENCE(orbit_drag) {
    out->v2[0] = a[0].v2[0] - glm_rad(180 * a[1].v2[0]);
    out->v2[1] = glm_clamp(a[0].v2[1] - glm_rad(180 * a[1].v2[1]), -GLM_PI_2f, GLM_PI_2f);
}

REFERENCE(turntable_view) {
    glm_translate_make(out->m4, (vec3){0, 0, -a[0].f});
    glm_rotate(out->m4, a[2].f, (vec3){-1, 0, 0});
    glm_rotate(out->m4, a[1].f, GLM_YUP);
}
