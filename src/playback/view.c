#include "playback/view.h"

static const float MIN_DISTANCE = 1e-3F, MAX_DISTANCE = 1e6F, WORLD_EDGE = 1e9F;

gim_view gim_view_default(void) {
    return (gim_view){.yaw = 30,
                      .elevation = 20,
                      .distance = 6,
                      .fov = 45,
                      .near_plane = 0.1F,
                      .far_plane = 1000};
}

void gim_view_basis(const gim_view *view, mat4 world_from_camera) {
    vec3 angles = {glm_rad(-view->elevation), glm_rad(remainderf(view->yaw, 360)),
                   glm_rad(view->roll)};
    glm_euler_yxz(angles, world_from_camera);
}

void gim_view_eye(const gim_view *view, vec3 eye) {
    mat4 basis;
    gim_view_basis(view, basis);
    glm_vec3_copy((float *)view->target, eye);
    glm_vec3_muladds(basis[2], view->distance, eye);
}

void gim_view_matrix(const gim_view *view, mat4 camera_from_world) {
    gim_view_basis(view, camera_from_world);
    gim_view_eye(view, camera_from_world[3]);
    glm_inv_tr(camera_from_world);
}

float gim_view_half_height(const gim_view *view) {
    return fmaxf(view->distance, MIN_DISTANCE) * tanf(glm_rad(view->fov) / 2);
}

void gim_view_projection(const gim_view *view, float aspect, mat4 clip_from_camera) {
    float top = gim_view_half_height(view);
    if (view->orthographic)
        glm_ortho(-top * aspect, top * aspect, -top, top, view->near_plane, view->far_plane,
                  clip_from_camera);
    else
        glm_perspective(glm_rad(view->fov), aspect, view->near_plane, view->far_plane,
                        clip_from_camera);
}

static void aim(gim_view *view, const float back[3]) {
    view->yaw = glm_deg(atan2f(back[0], back[2]));
    view->elevation = glm_deg(atan2f(back[1], hypotf(back[0], back[2])));
}

void gim_view_place_eye(gim_view *view, vec3 eye) {
    vec3 back;
    glm_vec3_sub(eye, view->target, back);
    view->distance = glm_vec3_norm(back);
    if (view->distance > 0)
        aim(view, back);
}

void gim_view_turn(gim_view *view, float yaw, float elevation, bool about_eye) {
    vec3 before, after;
    gim_view_eye(view, before);
    view->yaw = remainderf(view->yaw + yaw, 360);
    view->elevation = glm_clamp(view->elevation + elevation, -90, 90);
    gim_view_eye(view, after);
    glm_vec3_sub(before, after, before);
    if (about_eye)
        glm_vec3_add(view->target, before, view->target);
}

void gim_view_move(gim_view *view, vec3 offset) {
    mat4 basis;
    vec3 shift;
    gim_view_basis(view, basis);
    glm_mat4_mulv3(basis, offset, 0, shift);
    glm_vec3_add(view->target, shift, view->target);
    glm_vec3_clamp(view->target, -WORLD_EDGE, WORLD_EDGE);
}

void gim_view_zoom(gim_view *view, float factor) {
    view->distance =
        glm_clamp(fmaxf(view->distance, MIN_DISTANCE) * factor, MIN_DISTANCE, MAX_DISTANCE);
}

void gim_view_zoom_about(gim_view *view, float factor, vec3 point) {
    float before = fmaxf(view->distance, MIN_DISTANCE);
    gim_view_zoom(view, factor);
    glm_vec3_lerp(point, view->target, view->distance / before, view->target);
    glm_vec3_clamp(view->target, -WORLD_EDGE, WORLD_EDGE);
}

void gim_view_fit(gim_view *view, vec3 center, float radius, float aspect) {
    float slope = tanf(glm_rad(view->fov) / 2) * fminf(aspect, 1);
    glm_vec3_copy(center, view->target);
    view->distance = glm_clamp(radius / sinf(atanf(slope)), MIN_DISTANCE, MAX_DISTANCE);
    float nearest = fmaxf(view->distance - radius, MIN_DISTANCE);
    view->near_plane = fminf(view->near_plane, nearest / 2);
    view->far_plane = fmaxf(view->far_plane, 2 * (view->distance + radius));
}

static void orientation(const gim_view *view, versor rotation) {
    mat4 basis;
    gim_view_basis(view, basis);
    glm_mat4_quat(basis, rotation);
}

/* Near a pole the yaw is arbitrary, and the roll makes up for whichever was chosen. */
static void set_orientation(gim_view *view, versor rotation) {
    mat4 wanted, unrolled;
    glm_quat_normalize(rotation);
    glm_quat_mat4(rotation, wanted);
    aim(view, wanted[2]);
    view->roll = 0;
    gim_view_basis(view, unrolled);
    view->roll =
        glm_deg(atan2f(glm_vec3_dot(wanted[0], unrolled[1]), glm_vec3_dot(wanted[0], unrolled[0])));
}

gim_view gim_view_blend(const gim_view *from, const gim_view *to, float progress) {
    if (progress <= 0 || progress >= 1)
        return progress <= 0 ? *from : *to;
    float t = glm_smoothstep(0, 1, progress);
    gim_view view = *to;
    versor start, end, between;
    orientation(from, start);
    orientation(to, end);
    /* cglm's slerp collapses on nearly opposite quaternions. */
    if (glm_quat_dot(start, end) < 0)
        glm_vec4_negate(end);
    glm_quat_slerp(start, end, t, between);
    set_orientation(&view, between);
    glm_vec3_lerp((float *)from->target, (float *)to->target, t, view.target);
    view.distance = glm_lerp(from->distance, to->distance, t);
    view.fov = glm_lerp(from->fov, to->fov, t);
    return view;
}

void gim_view_blend_eye(gim_view *blend, const gim_view *from, const gim_view *to, float progress) {
    vec3 start, end, wanted, actual;
    gim_view_eye(from, start);
    gim_view_eye(to, end);
    glm_vec3_lerp(start, end, glm_smoothstep(0, 1, progress), wanted);
    gim_view_eye(blend, actual);
    glm_vec3_subadd(wanted, actual, blend->target);
}
