// The same three transforms in two orders: T·R·S spins a box in place, and R·T·S swings it round.
#include "common/mesh.glsl"
#include "common/text.glsl"
#include "scenes/order.glsl"

#iVertex "order.vert.glsl"
#pragma gimbal camera --orbit 0,36,10.5 --target 0.4,0.7,0 --fov 27
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 12
#pragma gimbal mesh lines 24

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    text_begin(fragCoord, 16.0);
    for (int side = 0; side < 2; side++) {
        if (label(origin(side)[3].xyz, vec2(0, -0.7), 6, 0.5 * CHALK))
            word(_o, _r, _i, _g, _i, _n);
        if (label(model(side, -iTime)[3].xyz + vec3(0, 0.9, 0), vec2(0, 0.7), 5, vec3(1)))
            word(side == 0 ? _T : _R, _DOT, side == 0 ? _R : _T, _DOT, _S);
    }
    fragColor = encode(text_over(mesh_color(fragCoord)));
}
