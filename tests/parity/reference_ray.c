/* References for ray.glsl, intersect.glsl, sdf.glsl and march.glsl. */
#include "dvec.h"
#include "table.h"

/* Closer than this to an edge or to the origin, rounding decides between a hit and a miss. */
static const double MARGIN = 1e-3;

static dvec point_at(const value *ray, double t) {
    return dvec_add(dvec_of(ray->origin), t, dvec_of(ray->direction));
}

REFERENCE(ray_at) {
    dvec_store(point_at(&a[0], a[1].f), out->v3);
}

REFERENCE(report_depth) {
    out->f = a[0].f;
}

REFERENCE(ray_transform) {
    glm_mat4_mulv3(a[0].m4, a[1].origin, 1, out->origin);
    glm_mat4_mulv3(a[0].m4, a[1].direction, 0, out->direction);
}

/* A negative argument stands for a miss. */
REFERENCE(hit_before) {
    float first = a[0].f < 0 ? INFINITY : a[0].f;
    float second = a[1].f < 0 ? INFINITY : a[1].f;
    out->f = first < second ? 1 : 0;
}

/* Records a line that is inside a shape from `enter` to `leave`. Returns whether the ray hits. */
static bool crosses(double enter, double leave, value *out) {
    out->unstable |= fabs(enter) < MARGIN || fabs(leave) < MARGIN;
    if (leave < 0)
        return false;
    out->hit = 1;
    out->t = (float)(enter < 0 ? leave : enter);
    out->span[0] = (float)enter;
    out->span[1] = (float)leave;
    return true;
}

REFERENCE(ray_sphere) {
    dvec center = dvec_of(a[1].v3);
    dvec offset = dvec_sub(dvec_of(a[0].origin), center);
    dvec direction = dvec_of(a[0].direction);
    double square = dvec_dot(direction, direction);
    double linear = dvec_dot(offset, direction) / square;
    double constant = (dvec_dot(offset, offset) - (double)a[2].f * a[2].f) / square;
    double discriminant = linear * linear - constant;
    out->unstable = fabs(discriminant) < 0.05;
    if (discriminant <= 0)
        return;
    if (crosses(-linear - sqrt(discriminant), -linear + sqrt(discriminant), out))
        dvec_store(dvec_unit(dvec_sub(point_at(&a[0], out->t), center)), out->normal);
}

/* How far inside the face's outline the ray is at `t`; negative outside. */
static double depth_in_face(value *a, int axis, double t) {
    double depth = INFINITY;
    for (int i = (axis + 1) % 3; i != axis; i = (i + 1) % 3) {
        double at = a[0].origin[i] + t * a[0].direction[i];
        double one = a[1].v3[i];
        double other = a[2].v3[i];
        depth = fmin(depth, fmin(at - fmin(one, other), fmax(one, other) - at));
    }
    return depth;
}

typedef struct {
    double t;
    vec3 normal;
} crossing;

/* Tests each face in turn, so as not to share the library's method, which intersects slabs. */
REFERENCE(ray_box) {
    /* Where the line enters and leaves the box. They start out of order, which means a miss. */
    crossing enter = {.t = 0};
    crossing leave = {.t = -1};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        double level = a[1 + face % 2].v3[axis];
        double opposite = a[2 - face % 2].v3[axis];
        double outward = level > opposite ? 1 : -1;
        double t = (level - a[0].origin[axis]) / a[0].direction[axis];
        double depth = depth_in_face(a, axis, t);
        crossing *end = outward * a[0].direction[axis] > 0 ? &leave : &enter;
        out->unstable |= fabs(depth) < MARGIN;
        if (depth > 0) {
            end->t = t;
            end->normal[axis] = (float)outward;
        }
    }
    if (enter.t > leave.t)
        return;
    if (crosses(enter.t, leave.t, out))
        glm_vec3_copy(enter.t < 0 ? leave.normal : enter.normal, out->normal);
}

static bool grazes(const value *ray, dvec normal) {
    return fabs(dvec_dot(dvec_unit(normal), dvec_unit(dvec_of(ray->direction)))) < 0.15;
}

REFERENCE(ray_plane) {
    dvec normal = dvec_of(a[1].v4);
    double before = dvec_dot(normal, point_at(&a[0], 0)) + a[1].v4[3];
    double after = dvec_dot(normal, point_at(&a[0], 1)) + a[1].v4[3];
    double t = before / (before - after);
    out->unstable = grazes(&a[0], normal);
    if (crosses(t, t, out))
        dvec_store(dvec_unit(normal), out->normal);
}

/* cglm decides the hit and its distance. It has no barycentrics, so those are ratios of areas. */
REFERENCE(ray_triangle) {
    dvec corners[] = {dvec_of(a[1].v3), dvec_of(a[2].v3), dvec_of(a[3].v3)};
    dvec normal = dvec_cross(dvec_sub(corners[1], corners[0]), dvec_sub(corners[2], corners[0]));
    dvec point = point_at(&a[0], dvec_dot(dvec_sub(corners[0], dvec_of(a[0].origin)), normal) /
                                     dvec_dot(dvec_of(a[0].direction), normal));
    float weights[3];
    out->unstable = grazes(&a[0], normal) || dvec_length(normal) < 4;
    for (int i = 0; i < 3; i++) {
        dvec area = dvec_cross(dvec_sub(corners[(i + 1) % 3], point),
                               dvec_sub(corners[(i + 2) % 3], point));
        weights[i] = (float)(dvec_dot(area, normal) / dvec_dot(normal, normal));
        out->unstable |= fabsf(weights[i]) < MARGIN;
    }
    float t = 0;
    if (!glm_ray_triangle(a[0].origin, a[0].direction, a[1].v3, a[2].v3, a[3].v3, &t))
        return;
    if (crosses(t, t, out)) {
        dvec_store(dvec_unit(normal), out->normal);
        glm_vec2_copy(weights + 1, out->barycentric);
    }
}

REFERENCE(sdf_place) {
    glm_inv_tr(a[1].m4);
    glm_mat4_mulv3(a[1].m4, a[0].v3, 1, out->v3);
}

REFERENCE(sdf_scale_point) {
    glm_vec3_div(a[0].v3, a[1].v3, out->v3);
}

REFERENCE(sdf_scale_distance) {
    glm_vec3_abs(a[1].v3, a[1].v3);
    out->f = a[0].f * glm_vec3_min(a[1].v3);
}

REFERENCE(sdf_sphere) {
    out->f = glm_vec3_norm(a[0].v3) - a[1].f;
}

/* The distance to the nearest of the six faces. */
REFERENCE(sdf_box) {
    float *half = a[1].v3;
    vec3 within;
    for (int i = 0; i < 3; i++)
        within[i] = glm_clamp(a[0].v3[i], -half[i], half[i]);
    out->f = INFINITY;
    for (int face = 0; face < 6; face++) {
        vec3 nearest;
        glm_vec3_copy(within, nearest);
        nearest[face / 2] = face % 2 ? half[face / 2] : -half[face / 2];
        out->f = fminf(out->f, glm_vec3_distance(a[0].v3, nearest));
    }
    if (glm_vec3_eqv(within, a[0].v3))
        out->f = -out->f;
}

REFERENCE(sdf_torus) {
    vec3 on_circle = {a[0].v3[0], 0, a[0].v3[2]};
    glm_vec3_scale_as(on_circle, a[1].f, on_circle);
    out->f = glm_vec3_distance(a[0].v3, on_circle) - a[2].f;
}

REFERENCE(sdf_plane) {
    glm_plane_normalize(a[1].v4);
    out->f = glm_vec3_dot(a[1].v4, a[0].v3) + a[1].v4[3];
}

REFERENCE(sdf_capsule) {
    dvec from_a = dvec_sub(dvec_of(a[0].v3), dvec_of(a[1].v3));
    dvec from_b = dvec_sub(dvec_of(a[0].v3), dvec_of(a[2].v3));
    dvec axis = dvec_unit(dvec_sub(from_a, from_b));
    bool beside = dvec_dot(from_a, axis) > 0 && dvec_dot(from_b, axis) < 0;
    double to_ends = fmin(dvec_length(from_a), dvec_length(from_b));
    out->f = (float)((beside ? dvec_length(dvec_cross(from_a, axis)) : to_ends) - a[3].f);
}

REFERENCE(sdf_ellipsoid) {
    glm_vec3_div(a[0].v3, a[1].v3, a[0].v3);
    out->f = (glm_vec3_norm(a[0].v3) - 1) * glm_vec3_min(a[1].v3);
}

REFERENCE(sdf_union) {
    out->f = glm_min(a[0].f, a[1].f);
}

/* The same polynomial, in its form as a blend. */
REFERENCE(sdf_smooth_union) {
    float t = glm_clamp_zo(0.5F + 0.5F * (a[1].f - a[0].f) / a[2].f);
    out->f = glm_lerp(a[1].f, a[0].f, t) - a[2].f * t * (1 - t);
}

/* The fields of gim_march, in order. */
REFERENCE(march_begin) {
    glm_vec3_copy(a[0].origin, out->raw + 2);
    glm_vec3_copy(a[0].origin, out->raw + 5);
    glm_vec3_copy(a[0].direction, out->raw + 8);
    for (int i = 1; i <= 3; i++)
        out->raw[10 + i] = a[i].f;
}

/* Marching to a sphere must agree with intersecting it. */
REFERENCE(march_step) {
    value exact = {0};
    glm_vec3_normalize(a[0].direction);
    reference_ray_sphere((value[]){a[0], {.f = 0}, a[1]}, &exact);
    float t = fmaxf(exact.span[0], 0);
    float max_distance = a[2].f;
    out->unstable = exact.unstable || fabsf(t - max_distance) < MARGIN;
    if (exact.hit > 0 && t < max_distance) {
        out->hit = 1;
        out->t = t;
    }
}

/* The gradient of the field in harness.glsl, for which central differences are exact. */
REFERENCE(normal) {
    glm_vec3_sub(a[0].v3, a[1].v3, out->v3);
    glm_vec3_mul(out->v3, (vec3){1, 2, 3}, out->v3);
    glm_vec3_normalize(out->v3);
}
