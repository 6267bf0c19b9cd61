// A rasterised sculpture on a turntable, beside the live matrices that put it on screen.
#include "common/mesh.glsl"
#include "common/text.glsl"

#iVertex "turntable.vert.glsl"
#pragma gimbal camera --orbit 25,20,7.6 --target 0,1.2,0 --fov 40 --clip 1,20 --turntable 20
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 32

// Every six rows hold a heading and a matrix, which is stored by columns and printed by rows.
void write_matrices() {
    int block = int(text_place.y / 6.0), row = int(text_place.y) - 6 * block - 1;
    if (row < 0) {
        text_color = palette(block);
        text_column -= 3;
        if (block == 0) word(_i, _M, _o, _d, _e, _l);
        if (block == 1) word(_i, _V, _i, _e, _w);
        if (block == 2) {
            word(_i, _P, _r, _o);
            text_column++;
            word(_j, _e, _c, _t, _i, _o, _n);
        }
    } else if (row < 4) {
        mat4 matrix = iModel;
        if (block == 1) matrix = iView;
        if (block == 2) matrix = iProjection;
        int column = int(text_place.x / 7.0);
        text_column -= 7 * column;
        number(matrix[column][row], 7);
    }
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    text_begin(fragCoord, 24.0);
    if (text_box(vec2(0, 0.5 * iResolution.y), vec2(14, 0), vec2(28, 17), CHALK))
        write_matrices();
    fragColor = encode(text_over(mesh_color(fragCoord)));
}
