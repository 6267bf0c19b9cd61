#include "common/mesh.vert.glsl"

uniform float reach = 1.5; // range 0 2

const int GHOSTS = 12;

mat4 origin(int side) {
    return gim_translate(vec3(side == 0 ? -3.0 : 2.4, 0, 0));
}

// The rightmost factor acts first. Rotating after translating turns the translation too.
mat4 model(int side, float angle) {
    mat4 T = gim_translate(vec3(reach, 0.5, 0));
    mat4 R = mat4(gim_rotate_y(angle));
    mat4 S = gim_scale(vec3(0.6, 0.5, 0.28));
    return origin(side) * (side == 0 ? T * R * S : R * T * S);
}

void main() {
    if (iMesh == 0) {
        place_room();
    } else if (iMesh == 1) {
        // On each side: the box, a post at the origin, and a rod along the translation.
        int side = solid_index() % 2, part = solid_index() / 2;
        mat4 post = gim_trs(vec3(0, 0.5, 0), mat3(1), vec3(0.05, 0.5, 0.05));
        mat4 rod = gim_trs(vec3(0.5 * reach, 0.5, 0), mat3(1), vec3(0.5 * reach, 0.025, 0.025));
        rod = mat4(gim_rotate_y(float(side) * -iTime)) * rod;
        if (part == 0)
            place_solid(model(side, -iTime), palette(side));
        else
            place_solid(origin(side) * (part == 1 ? post : rod), CHALK);
    } else {
        // Outlines of where the box has been.
        int side = gl_InstanceID / GHOSTS;
        float age = float(gl_InstanceID % GHOSTS + 1);
        vec3 position = gim_transform_point(model(side, 0.45 * age - iTime), iPosition);
        place(position, vec3(0), mix(vec3(0.04, 0.05, 0.09), palette(side), exp(-0.22 * age)));
    }
}
