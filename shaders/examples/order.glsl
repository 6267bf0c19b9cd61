// The same three transforms in two orders: T·R·S spins a box in place, and R·T·S swings it round.
#include "common/mesh.glsl"
#include "common/text.glsl"

#iVertex "order.vert.glsl"
#pragma gimbal camera --orbit 0,36,10.5 --target 0.4,0.7,0 --fov 27
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 12
#pragma gimbal mesh lines 24

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = text_grid(fragCoord - vec2(0.5 * iResolution.x, 0), 10.0) - vec2(-2.5, 0.8);
    vec3 color = mesh_color(fragCoord);
    color = mix(color, CORAL, word(p + vec2(6, 0), int[](_T, _, _R, _, _S, _)));
    fragColor = encode(mix(color, TEAL, word(p - vec2(6, 0), int[](_R, _, _T, _, _S, _))));
}
