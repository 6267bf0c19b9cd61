#include "common/mesh.vert.glsl"
#include "scenes/order.glsl"

const int GHOSTS = 12;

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
