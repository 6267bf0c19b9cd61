#include "common/mesh.vert.glsl"
#include "scenes/gimbal-lock.glsl"

// The fuselage, the wings, the tailplane and the fin. The nose points along +Z.
mat4 aircraft_part(int part) {
    vec3 at = vec3[](vec3(0), vec3(0, 0, 0.2), vec3(0, 0, -0.85), vec3(0, 0.2, -0.85))[part];
    vec3 size = vec3[](vec3(0.17, 0.17, 1.1), vec3(1.05, 0.04, 0.26), vec3(0.42, 0.03, 0.13),
                       vec3(0.03, 0.26, 0.14))[part];
    return gim_trs(at, mat3(1), size);
}

// Rolls the plane mesh into a hoop.
void place_hoop(int hoop, float t) {
    mat4 pose = hoop_pose(hoop, t);
    mat3 around = gim_rotate_y(2.0 * gim_pi * iTexCoord.x);
    vec3 normal = around * gim_rotate_z(2.0 * gim_pi * iTexCoord.y)[0];
    vec3 position = around[0] * hoop_radius(hoop) + 0.045 * normal;
    place(gim_transform_point(pose, position), mat3(pose) * normal, palette(hoop + 1));
}

void main() {
    float t = progress();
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
