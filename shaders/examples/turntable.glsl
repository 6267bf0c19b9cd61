// A rasterised sculpture on a turntable, beside the live matrices that put it on screen.
#include "common/mesh.glsl"
#include "common/text.glsl"

#iVertex "turntable.vert.glsl"
#pragma gimbal camera --orbit 25,20,7 --target 0,1.2,0 --fov 40 --clip 1,20 --turntable 20
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 32

// A matrix is stored by columns, and printed here by rows.
float matrix(vec2 p, mat4 m) {
    ivec2 cell = ivec2(floor(p / vec2(6, 1)));
    bool inside = cell == clamp(cell, 0, 3);
    return inside ? number(mod(p, vec2(6, 1)), m[cell.x][cell.y]) : 0.0;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = text_grid(fragCoord, 20.0) - vec2(1, 1.5);
    int block = int(clamp(p.y / 6.0, 0.0, 2.0));
    p.y -= 6.0 * float(block);

    vec2 title = p - vec2(1, 0);
    float heading = block == 0   ? word(title, int[](_M, _O, _D, _E, _L, _))
                    : block == 1 ? word(title, int[](_V, _I, _E, _W, _, _))
                                 : word(title, int[](_P, _R, _O, _J, _, _));
    float entries = matrix(p - vec2(0, 1), block == 0 ? iModel : block == 1 ? iView : iProjection);

    vec3 color = mesh_color(fragCoord - vec2(0.2 * iResolution.x, 0));
    fragColor = encode(mix(mix(color, palette(block), heading), CHALK, entries));
}
