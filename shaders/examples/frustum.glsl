// Boxes in one camera's frustum morph into the NDC cube, watched from a second camera.
#include "common/mesh.glsl"

#iVertex "frustum.vert.glsl"
#pragma gimbal camera --orbit 62,16,10.5 --target 0,2.2,0.2 --fov 33
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 12
#pragma gimbal mesh lines 2
#pragma gimbal mesh cube

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = encode(mesh_color(fragCoord));
}
