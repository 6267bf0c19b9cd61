// Two aircraft make the same turn: blended Euler angles swing wide near the lock, slerp does not.
#include "common/mesh.glsl"
#include "common/text.glsl"

#iVertex "gimbal-lock.vert.glsl"
#pragma gimbal camera --orbit 0,32,11 --target 0,1.85,0 --fov 25
#pragma gimbal mesh triangle
#pragma gimbal mesh sphere 16
#pragma gimbal mesh cube 66
#pragma gimbal mesh plane 3

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = text_grid(fragCoord - vec2(0.5 * iResolution.x, 0), 20.0) - vec2(-2.5, 1);
    float ink = word(p + vec2(12, 0), int[](_E, _U, _L, _E, _R, _)) +
                word(p - vec2(12, 0), int[](_S, _L, _E, _R, _P, _));
    fragColor = encode(mix(mesh_color(fragCoord), CHALK, ink));
}
