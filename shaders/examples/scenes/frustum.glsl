// The camera on show, and its morph. Both stages of frustum.glsl include this.
#include <gimbal/all.glsl>

uniform float blend = 1.0; // range 0 1
uniform float size = 0.5;  // range 0 1
uniform bool animate = true;

// This camera looks along -Z, so EYE + p is the world's name for p in its view space. The host's
// camera is the one that watches it.
const float FOVY = 0.75, NEAR = 2.6;
const vec3 EYE = vec3(0, 2.3, 3.8);

// 0 in view space, and 1 in NDC.
float progress() {
    return blend * (animate ? smoothstep(-0.8, 0.8, -cos(0.8 * iTime)) : 1.0);
}

float far_distance() {
    return gim_morph_far(FOVY, NEAR, size);
}

// A point of the frustum in view space. Each part of `box` runs from -1 to 1.
vec3 frustum_point(vec3 box) {
    float depth = mix(NEAR, far_distance(), 0.5 + 0.5 * box.z);
    return depth * vec3(box.xy / gim_focal_from_fovy(FOVY), -1);
}

// Where a point of view space is drawn now.
vec3 on_show(vec3 point) {
    return EYE + gim_frustum_morph(point, FOVY, NEAR, size, progress());
}

// The origin goes from the eye to the middle of the cube, and z turns round: NDC is left-handed.
void axes_on_show(out vec3 origin, out mat3 axes) {
    float half_side = 0.5 * (far_distance() - NEAR), arrow = mix(1.0, half_side + 0.5, progress());
    origin = EYE - vec3(0, 0, (NEAR + half_side) * progress());
    axes = mat3(gim_scale(arrow * vec3(1, 1, 1.0 - 2.0 * progress())));
}
