// An octopus whose eight arms are chains of joints, each bent by a quaternion.
#include "common/mesh.glsl"

#iVertex "limbs.vert.glsl"
#pragma gimbal camera --orbit 16,18,7.2 --target 0,1.35,0 --fov 32
#pragma gimbal mesh triangle
#pragma gimbal mesh sphere 10
#pragma gimbal mesh cube 128

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = encode(mesh_color(fragCoord));
}
