#include "common/mesh.vert.glsl"

uniform float twist = 0.2; // range -0.5 0.5

void main() {
    if (iMesh == 0) {
        place_room();
        return;
    }
    float level = float(solid_index()), width = 0.62 + 0.3 * cos(0.36 * level);
    mat4 slab = gim_trs(vec3(0, 0.1 + 0.18 * level, 0), gim_rotate_y(twist * level),
                        vec3(width, 0.07, width));
    place_solid(iModel * slab, mix(TEAL, GOLD, smoothstep(2.0, 13.0, level)));
}
