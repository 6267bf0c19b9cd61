// The turn, made both ways. Both stages of gimbal-lock.glsl include this.
#include <gimbal/all.glsl>

// At 90 degrees the roll axis lines up with the yaw axis, and the gimbal has lost a freedom.
uniform float pitch = 60.0; // range 0 90

// From 0 to 1 and back.
float progress() {
    return 0.5 - 0.5 * cos(0.8 * iTime);
}

vec3 angles(float t) {
    return radians(mix(vec3(-pitch, -85, 85), vec3(-pitch, 85, -85), t));
}

mat4 mount(int side, mat3 rotation) {
    return gim_affine(rotation, vec3(side == 0 ? -2.3 : 2.3, 1.8, 0));
}

mat4 attitude(int side, float t) {
    vec4 from = gim_quat_euler_yxz(angles(0.0)), to = gim_quat_euler_yxz(angles(1.0));
    mat3 direct = gim_quat_to_mat3(gim_quat_slerp(from, to, t));
    return mount(side, side == 0 ? gim_euler_yxz(angles(t)) : direct);
}

// Hoops 0, 1 and 2 turn by the yaw, the pitch and the roll. Each carries the angles of those
// outside it, and lies in its pose's XZ plane.
mat4 hoop_pose(int hoop, float t) {
    vec3 carried = angles(t) * vec3(hoop > 0, 1, hoop > 1);
    mat3 lie = gim_euler_xyz(0.5 * gim_pi * vec3(hoop == 0, 0, hoop == 2));
    return mount(0, gim_euler_yxz(carried) * lie);
}

float hoop_radius(int hoop) {
    return 1.65 - 0.14 * float(hoop);
}
