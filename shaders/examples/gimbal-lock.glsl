// Two aircraft make the same turn: blended Euler angles swing wide near the lock, slerp does not.
#include "common/mesh.glsl"
#include "common/text.glsl"
#include "scenes/gimbal-lock.glsl"

#iVertex "gimbal-lock.vert.glsl"
#pragma gimbal camera --orbit 0,32,11 --target 0,1.95,0 --fov 26
#pragma gimbal mesh triangle
#pragma gimbal mesh sphere 16
#pragma gimbal mesh cube 66
#pragma gimbal mesh plane 3

// Whether the pixel is in the label that rides on a hoop, in the given direction from its middle.
bool hoop_label(int hoop, vec3 direction, int columns) {
    vec3 rim = gim_transform_point(hoop_pose(hoop, progress()), hoop_radius(hoop) * direction);
    return label(rim, vec2(0, 0.6), columns, mix(palette(hoop + 1), vec3(1), 0.4));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    const vec3 above = vec3(0, 2.1, 0);
    text_begin(fragCoord, 18.0);
    if (hoop_label(0, vec3(0, 0, 1), 3)) word(_y, _a, _w);
    if (hoop_label(1, vec3(0, 0, 1), 5)) word(_p, _i, _t, _c, _h);
    if (hoop_label(2, vec3(1, 0, 0), 4)) word(_r, _o, _l, _l);
    if (label(mount(0, mat3(1))[3].xyz + above, vec2(0, 0.5), 12, CHALK)) {
        word(_E, _u, _l, _e, _r); word(_a, _n, _g, _l, _e, _s);
    }
    if (label(mount(1, mat3(1))[3].xyz + above, vec2(0, 0.5), 5, CHALK)) word(_s, _l, _e, _r, _p);
    fragColor = encode(text_over(mesh_color(fragCoord)));
}
