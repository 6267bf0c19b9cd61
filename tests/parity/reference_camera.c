/* References for projection.glsl, viewport.glsl, frustum.glsl, lens.glsl and host.glsl. */
#include "gpu.h"
#include "table.h"

/* The viewport in which a pixel is its own NDC. */
#define NDC_VIEWPORT ((vec4){-1, -1, 2, 2})

REFERENCE(focal_from_fovy) {
    mat4 m;
    glm_perspective(a[0].f, 1, 1, 2, m);
    out->f = m[1][1];
}

REFERENCE(fovy_from_focal) {
    out->f = glm_persp_fovy((mat4){[1][1] = a[0].f});
}

REFERENCE(perspective_infinite) {
    glm_perspective(a[0].f, a[1].f, a[2].f, 1e12F, out->m4);
}

REFERENCE(perspective) {
    glm_perspective(a[0].f, a[1].f, a[2].f, a[3].f, out->m4);
}

REFERENCE(orthographic) {
    glm_ortho(a[0].f, a[1].f, a[2].f, a[3].f, a[4].f, a[5].f, out->m4);
}

REFERENCE(frustum) {
    glm_frustum(a[0].f, a[1].f, a[2].f, a[3].f, a[4].f, a[5].f, out->m4);
}

REFERENCE(image_plane) {
    float *size = a[1].v2;
    for (int i = 0; i < 2; i++)
        out->v2[i] = (a[0].v2[i] - size[i] / 2) / (size[1] / 2);
}

REFERENCE(flip_pixel) {
    glm_vec2_copy((vec2){a[0].v2[0], a[1].f - a[0].v2[1]}, out->v2);
}

REFERENCE(divide_by_w) {
    glm_vec3_divs(a[0].v4, a[0].v4[3], out->v3);
}

REFERENCE(to_window) {
    glm_project(a[0].v3, GLM_MAT4_IDENTITY, a[1].v4, out->v3);
}

REFERENCE(to_ndc) {
    glm_unprojecti(a[0].v3, GLM_MAT4_IDENTITY, a[1].v4, out->v3);
}

REFERENCE(project) {
    vec4 clip = {[3] = 1};
    glm_vec3_copy(a[0].v3, clip);
    glm_mat4_mulv(a[1].m4, clip, clip);
    glm_project(a[0].v3, a[1].m4, a[2].v4, out->v4);
    out->v4[3] = clip[3];
    out->unstable = fabsf(clip[3]) < 0.5F;
}

REFERENCE(unproject) {
    glm_unprojecti(a[0].v3, a[1].m4, a[2].v4, out->v3);
}

REFERENCE(frustum_corner) {
    vec4 corners[8];
    glm_frustum_corners(a[0].m4, corners);
    glm_vec3_copy(corners[(int)a[1].f], out->v3);
}

REFERENCE(frustum_plane) {
    vec4 planes[6];
    glm_frustum_planes(a[0].m4, planes);
    glm_vec4_copy(planes[(int)a[1].f], out->v4);
}

/* `lens` holds a field of view, a near distance and a blend, as gim_morph_far takes them. */
static float box_half_side(value *lens) {
    return lens[1].f * tanf(lens[0].f / 2) * (1 + lens[2].f);
}

REFERENCE(morph_far) {
    out->f = a[1].f + 2 * box_half_side(a);
}

/* Through a real projection, with an aspect ratio that must cancel out. */
REFERENCE(frustum_morph) {
    float *point = a[0].v3;
    float z_near = a[2].f;
    float half = box_half_side(&a[1]);
    float aspect = 1.7F;
    mat4 projection;
    vec3 place;
    glm_perspective(a[1].f, aspect, z_near, z_near + 2 * half, projection);
    glm_project(point, projection, NDC_VIEWPORT, place);
    vec3 in_box = {place[0] * half * aspect, place[1] * half, -z_near - place[2] * 2 * half};
    glm_vec3_lerp(point, in_box, point[2] < 0 ? a[4].f : 0, out->v3);
    out->unstable = fabsf(point[2]) < 0.2F;
}

REFERENCE(ray_pick) {
    vec3 on_far_plane;
    glm_unprojecti((vec3){a[0].v2[0], a[0].v2[1], 0}, a[1].m4, a[2].v4, out->origin);
    glm_unprojecti((vec3){a[0].v2[0], a[0].v2[1], 1}, a[1].m4, a[2].v4, on_far_plane);
    glm_vec3_sub(on_far_plane, out->origin, out->direction);
    glm_vec3_normalize(out->direction);
}

/* Picks in eye space, backs up to the plane of the eye, and goes to world space. */
static void ray_from(mat4 pose, mat4 projection, const vec2 ndc, value *out) {
    value pick[3] = {{.v2 = {ndc[0], ndc[1]}}};
    value placed[2] = {0};
    glm_mat4_inv(projection, pick[1].m4);
    glm_vec4_copy(NDC_VIEWPORT, pick[2].v4);
    value *ray = &placed[1];
    reference_ray_pick(pick, ray);
    glm_vec3_muladds(ray->direction, -ray->origin[2] / ray->direction[2], ray->origin);
    glm_mat4_copy(pose, placed[0].m4);
    reference_ray_transform(placed, out);
}

REFERENCE(ray_perspective) {
    mat4 projection;
    glm_frustum(-1, 1, -1, 1, a[2].f, 2 * a[2].f, projection);
    ray_from(a[0].m4, projection, a[1].v2, out);
}

REFERENCE(ray_orthographic) {
    mat4 projection;
    glm_ortho(-a[2].f, a[2].f, -a[2].f, a[2].f, 1, 2, projection);
    ray_from(a[0].m4, projection, a[1].v2, out);
}

/* Aims from the lens at where the pinhole's ray crosses the plane of focus. */
REFERENCE(ray_thin_lens) {
    value pinhole = {0};
    reference_ray_perspective(a, &pinhole);
    float t = -a[3].f / glm_vec3_dot(pinhole.direction, a[0].m4[2]);
    glm_vec3_muladds(pinhole.direction, t, pinhole.origin);
    glm_mat4_mulv3(a[0].m4, a[4].v3, 1, out->origin);
    glm_vec3_sub(pinhole.origin, out->origin, out->direction);
    glm_vec3_normalize(out->direction);
}

REFERENCE(ray_through) {
    glm_inv_tr(a[1].m4);
    ray_from(a[1].m4, a[2].m4, a[0].v2, out);
}

/* The host's default camera. */
REFERENCE(camera_ray) {
    value orbit[] = {{.f = 0}, {.f = glm_rad(30)}, {.f = glm_rad(20)}, {.f = 6}};
    value pose = {0};
    mat4 projection;
    reference_orbit_pose(orbit, &pose);
    glm_perspective(glm_rad(45), (float)GPU_WIDTH / GPU_HEIGHT, 1, 2, projection);
    ray_from(pose.m4, projection, a[0].v2, out);
}
