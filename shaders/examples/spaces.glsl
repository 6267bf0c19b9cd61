// A walk through the five coordinate spaces, following a red box from its own to the window's.
#include "common/mesh.glsl"
#include "common/text.glsl"
#include "common/walk.glsl"

#iVertex "spaces.vert.glsl"
#pragma gimbal camera --orbit 38,20,11.5 --target 0,2,-0.8 --fov 38
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 4
#pragma gimbal mesh lines
#pragma gimbal mesh cube 3

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = text_grid(fragCoord - vec2(0.5 * iResolution.x, 0), 20.0) + vec2(19, -1);
    float space = floor(p.x / 8.0);
    p.x -= 8.0 * space;
    float ink = space == 0.0   ? word(p, int[](_L, _O, _C, _A, _L, _))
                : space == 1.0 ? word(p, int[](_W, _O, _R, _L, _D, _))
                : space == 2.0 ? word(p, int[](_, _E, _Y, _E, _, _))
                : space == 3.0 ? word(p, int[](_C, _L, _I, _P, _, _))
                : space == 4.0 ? word(p, int[](_W, _I, _N, _D, _O, _W))
                               : 0.0;
    vec3 pen = mix(GOLD, vec3(0.08, 0.09, 0.14), min(abs(space - walk()), 1.0));
    fragColor = encode(mix(mesh_color(fragCoord), pen, ink));
}
