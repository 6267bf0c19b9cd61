#include "common/mesh.vert.glsl"

// At 90 degrees the roll axis lines up with the yaw axis, and the gimbal has lost a freedom.
uniform float pitch = 60.0; // range 0 90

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

// The fuselage, the wings, the tailplane and the fin. The nose points along +Z.
mat4 aircraft_part(int part) {
    vec3 at = vec3[](vec3(0), vec3(0, 0, 0.2), vec3(0, 0, -0.85), vec3(0, 0.2, -0.85))[part];
    vec3 size = vec3[](vec3(0.17, 0.17, 1.1), vec3(1.05, 0.04, 0.26), vec3(0.42, 0.03, 0.13),
                       vec3(0.03, 0.26, 0.14))[part];
    return gim_trs(at, mat3(1), size);
}

// Rolls the plane mesh into a hoop. Each hoop carries the angles of those outside it.
void place_hoop(int hoop, float t) {
    vec3 carried = angles(t) * vec3(hoop > 0, 1, hoop > 1);
    mat3 lie = gim_euler_xyz(0.5 * gim_pi * vec3(hoop == 0, 0, hoop == 2));
    mat4 pose = mount(0, gim_euler_yxz(carried) * lie);
    mat3 around = gim_rotate_y(2.0 * gim_pi * iTexCoord.x);
    vec3 normal = around * gim_rotate_z(2.0 * gim_pi * iTexCoord.y)[0];
    vec3 position = around[0] * (1.65 - 0.14 * float(hoop)) + 0.045 * normal;
    place(gim_transform_point(pose, position), mat3(pose) * normal, palette(hoop + 1));
}

void main() {
    float t = 0.5 - 0.5 * cos(0.8 * iTime);
    int side = solid_index() % 2, part = solid_index() / 2;
    if (iMesh == 0) {
        place_room();
    } else if (iMesh == 1) {
        place_solid(attitude(side, t) * aircraft_part(part), part == 0 ? CHALK : CORAL);
    } else if (iMesh == 2) {
        // The track of the nose.
        mat4 pose = attitude(gl_InstanceID % 2, float(gl_InstanceID / 2) / 32.0);
        place(gim_transform_point(pose, vec3(0, 0, 1.2) + 0.018 * iPosition), vec3(0), CHALK);
    } else {
        place_hoop(gl_InstanceID, t);
    }
}
