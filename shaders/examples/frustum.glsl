// Boxes in one camera's frustum morph into the NDC cube, watched from a second camera.
#include "common/diagram.glsl"
#include "common/mesh.glsl"
#include "scenes/frustum.glsl"

#iVertex "frustum.vert.glsl"
#pragma gimbal camera --orbit 56,16,12.5 --target 0,2.25,0.6 --fov 29
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 12
#pragma gimbal mesh lines 2
#pragma gimbal mesh cube 6
#pragma gimbal mesh cube

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 origin;
    mat3 axes;
    axes_on_show(origin, axes);

    text_begin(fragCoord, 22.0);
    if (label(EYE + vec3(0, -0.2, 0.4), vec2(0, -0.6), 3, CHALK)) word(_e, _y, _e);
    vec3 far = frustum_point(FAR_CORNER), near = frustum_point(NEAR_CORNER);
    label_face(false, on_show(far), _z, progress() < 0.5 ? far.z : FAR_CORNER.z);
    label_face(true, on_show(near), _z, progress() < 0.5 ? near.z : NEAR_CORNER.z);
    label_axes(origin, axes);
    if (text_box(vec2(0, iResolution.y), vec2(10, -1.2), vec2(16, 1), SLATE)) {
        if (text_column < 10) text_color = mix(GOLD, SLATE, progress());
        if (text_column > 12) text_color = mix(SLATE, GOLD, progress());
        word(_v, _i, _e, _w); word(_s, _p, _a, _c, _e); word(_ARROW); word(_N, _D, _C);
    }
    fragColor = encode(text_over(mesh_color(fragCoord)));
}
