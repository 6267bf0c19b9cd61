#include "common/mesh.vert.glsl"

uniform float blend = 1.0; // range 0 1
uniform float size = 0.5;  // range 0 1
uniform bool animate = true;

// The camera on show. The host's camera is the one that watches it.
const float FOVY = 0.75, NEAR = 2.6;
const vec3 EYE = vec3(0, 2.3, 3.8);

void main() {
    float amount = blend * (animate ? smoothstep(-0.8, 0.8, -cos(0.8 * iTime)) : 1.0);
    float far = gim_morph_far(FOVY, NEAR, size);
    mat4 pose = gim_look_at_pose(EYE, EYE - vec3(0, 0, 1), vec3(0, 1, 0));

    // Everything is built in that camera's eye space.
    vec3 point = iPosition, normal = iNormal, color = CHALK;
    if (iMesh == 1) {
        // Three rings of four equal boxes. In NDC the farther ones come out smaller.
        int ring = gl_InstanceID / 4;
        vec2 corner = gim_rotate_2d(float(gl_InstanceID) * 0.5 * gim_pi) * vec2(0.75);
        vec3 center = vec3(corner, -mix(NEAR, far, 0.17 + 0.34 * float(ring)));
        point = gim_frustum_morph(center + 0.25 * iPosition, FOVY, NEAR, size, amount);
        color = palette(ring);
    } else if (iMesh == 2) {
        // The morphing outline, then a dim one of the whole pyramid from the eye.
        mat4 eye_from_clip = inverse(gim_perspective(FOVY, 1.0, NEAR, far));
        point = gim_divide_by_w(eye_from_clip * vec4(iPosition, 1));
        normal = vec3(0);
        if (gl_InstanceID == 0) {
            point = gim_frustum_morph(point, FOVY, NEAR, size, amount);
        } else {
            point *= iPosition.z > -1.0 ? 1.0 : 0.0;
            color = 0.25 * BLUE;
        }
    } else {
        point = vec3(0, 0, 0.2) + vec3(0.14, 0.14, 0.2) * iPosition;
    }

    if (iMesh == 0)
        place_room();
    else
        place(gim_transform_point(pose, point), gim_transform_direction(pose, normal), color);

    // Where the two outlines coincide, the dim one goes behind.
    gl_Position.z += iMesh == 2 && gl_InstanceID == 1 ? 1e-3 : 0.0;
}
