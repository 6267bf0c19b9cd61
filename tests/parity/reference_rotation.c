/* References for vector.glsl, rotate.glsl, euler.glsl and quat.glsl. */
#include "dvec.h"
#include "table.h"

REFERENCE(reciprocal) {
    out->f = 1 / a[0].f;
}

REFERENCE(normalize) {
    glm_vec3_normalize_to(a[0].v3, out->v3);
}

REFERENCE(perpendicular) {
    dvec v = dvec_unit(dvec_of(a[0].v3));
    dvec axis = fabs(v.x) < 0.9 ? (dvec){.x = 1} : (dvec){.y = 1};
    dvec_store(dvec_unit(dvec_cross(dvec_cross(v, axis), v)), out->v3);
    out->unstable = fabs(fabs(v.x) - 0.9) < 1e-5;
}

REFERENCE(atan2) {
    out->f = atan2f(a[0].f, a[1].f);
}

REFERENCE(angle_between) {
    out->f = (float)acos(dvec_dot(dvec_unit(dvec_of(a[0].v3)), dvec_unit(dvec_of(a[1].v3))));
}

REFERENCE(wrap_angle) {
    out->f = (float)remainder(4.0 * a[0].f, 2 * G_PI);
    out->unstable = fabsf(out->f) > G_PI - 1e-4;
}

REFERENCE(spline) {
    for (int i = 0; i < 3; i++)
        out->v3[i] = glm_hermite(a[4].f, a[1].v3[i], (a[2].v3[i] - a[0].v3[i]) / 2,
                                 (a[3].v3[i] - a[1].v3[i]) / 2, a[2].v3[i]);
}

REFERENCE(rotate_2d) {
    glm_vec2_rotate((vec2){1, 0}, a[0].f, out->raw);
    glm_vec2_rotate((vec2){0, 1}, a[0].f, out->raw + 2);
}

static void rotate_with(void (*rotate)(mat4, float, mat4), float angle, value *out) {
    mat4 m;
    rotate(GLM_MAT4_IDENTITY, angle, m);
    glm_mat4_pick3(m, out->m3);
}

REFERENCE(rotate_x) {
    rotate_with(glm_rotate_x, a[0].f, out);
}
REFERENCE(rotate_y) {
    rotate_with(glm_rotate_y, a[0].f, out);
}
REFERENCE(rotate_z) {
    rotate_with(glm_rotate_z, a[0].f, out);
}

REFERENCE(rotate_axis) {
    mat4 m;
    glm_rotate_make(m, a[1].f, a[0].v3);
    glm_mat4_pick3(m, out->m3);
}

/* cglm goes back to angles for one order only. This is the textbook form for all six. */
static void euler_angles(const char *order, mat3 m, value *out) {
    int i = order[0] - 'x';
    int j = order[1] - 'x';
    int k = order[2] - 'x';
    double sign = j == (i + 1) % 3 ? 1 : -1;
    out->v3[i] = (float)atan2(-sign * m[k][j], m[k][k]);
    out->v3[j] = (float)asin(sign * m[k][i]);
    out->v3[k] = (float)atan2(-sign * m[j][i], m[i][i]);
    out->unstable =
        fabsf(m[k][i]) > 0.995F || fmaxf(fabsf(out->v3[i]), fabsf(out->v3[k])) > 3.1415F;
}

#define EULER_REFERENCES(order)                                                                    \
    REFERENCE(euler_##order) {                                                                     \
        mat4 m;                                                                                    \
        glm_euler_##order(a[0].v3, m);                                                             \
        glm_mat4_pick3(m, out->m3);                                                                \
    }                                                                                              \
    REFERENCE(euler_angles_##order) {                                                              \
        euler_angles(#order, a[0].m3, out);                                                        \
    }                                                                                              \
    REFERENCE(quat_euler_##order) {                                                                \
        mat4 m;                                                                                    \
        glm_euler_##order(a[0].v3, m);                                                             \
        glm_mat4_quat(m, out->v4);                                                                 \
    }

EULER_REFERENCES(xyz)
EULER_REFERENCES(xzy)
EULER_REFERENCES(yxz)
EULER_REFERENCES(yzx)
EULER_REFERENCES(zxy)
EULER_REFERENCES(zyx)

REFERENCE(quat_normalize) {
    glm_quat_normalize_to(a[0].v4, out->v4);
}

REFERENCE(quat_axis_angle) {
    glm_quatv(out->v4, a[1].f, a[0].v3);
}

/* glm_quat_from_vecs gives the identity for vectors a few thousandths of a radian apart. */
REFERENCE(quat_between) {
    dvec from = dvec_unit(dvec_of(a[0].v3));
    dvec halfway = dvec_unit(dvec_add(from, 1, dvec_unit(dvec_of(a[1].v3))));
    dvec_store(dvec_cross(from, halfway), out->v4);
    out->v4[3] = (float)dvec_dot(from, halfway);
    out->unstable = out->v4[3] < 0.02F;
}

REFERENCE(quat_mul) {
    glm_quat_mul(a[0].v4, a[1].v4, out->v4);
}

REFERENCE(quat_conjugate) {
    glm_quat_conjugate(a[0].v4, out->v4);
}

REFERENCE(quat_rotate) {
    glm_quat_rotatev(a[0].v4, a[1].v3, out->v3);
}

REFERENCE(quat_to_mat3) {
    glm_quat_normalize(a[0].v4);
    glm_quat_mat3(a[0].v4, out->m3);
}

REFERENCE(quat_from_mat3) {
    glm_mat3_quat(a[0].m3, out->v4);
}

/* cglm wants unit quaternions, and its slerp collapses unless they are on the same side. */
static void blend_with(void (*blend)(versor, versor, float, versor), value *a, value *out) {
    glm_quat_normalize(a[0].v4);
    glm_quat_normalize(a[1].v4);
    float cosine = glm_quat_dot(a[0].v4, a[1].v4);
    if (cosine < 0)
        glm_vec4_negate(a[1].v4);
    blend(a[0].v4, a[1].v4, a[2].f, out->v4);
    glm_quat_normalize(out->v4);
    out->unstable = fabsf(cosine) < 1e-5F;
}

REFERENCE(quat_nlerp) {
    blend_with(glm_quat_nlerp, a, out);
}
REFERENCE(quat_slerp) {
    blend_with(glm_quat_slerp, a, out);
}
