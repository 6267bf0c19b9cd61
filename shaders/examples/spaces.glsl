// One point followed through six coordinate spaces, from its model's own to the window's.
#include "common/diagram.glsl"
#include "common/mesh.glsl"
#include "scenes/spaces.glsl"

#iVertex "spaces.vert.glsl"
#pragma gimbal camera --orbit 42,14,13 --target 0,2.55,0 --fov 30
#pragma gimbal mesh triangle
#pragma gimbal mesh cube 5
#pragma gimbal mesh lines 2
#pragma gimbal mesh cube 6
#pragma gimbal mesh cube 3
#pragma gimbal mesh cube

// A column for each space: its name, then the point's x, y, z and w.
void write_table(int shown) {
    vec2 top = vec2(0.5, 1) * iResolution.xy;
    if (text_box(top, vec2(-27.5, -3.7), vec2(1, 4), CHALK)) {
        int row = int(text_place.y);
        text_color = row < 3 ? axis_color(row) : CHALK;
        word(row < 3 ? _x + row : _w);
    }
    if (!text_box(top, vec2(1, -3.2), vec2(54, 5), SLATE))
        return;

    int column = 1 + int(text_place.x / 9.0), row = int(text_place.y) - 1;
    if (column == shown)
        text_color = row < 0 ? GOLD : CHALK;
    text_column -= 9 * (column - 1);
    if (row < 0) {
        text_column -= column == NDC ? 3 : 1;
        if (column == MODEL) word(_m, _o, _d, _e, _l);
        if (column == WORLD) word(_w, _o, _r, _l, _d);
        if (column == VIEW) word(_, _v, _i, _e, _w);
        if (column == CLIP) word(_, _c, _l, _i, _p);
        if (column == NDC) word(_N, _D, _C);
        if (column == WINDOW) word(_w, _i, _n, _d, _o, _w);
        if (column < WINDOW) word(_ARROW);
    } else if (row < 3 || column <= CLIP) {
        number(coordinates(column, followed_point())[row], column == WINDOW ? 7 : 6);
    }
}

// What led to the space, and its handedness.
void write_caption(int shown) {
    if (!text_box(vec2(0.5 * iResolution.x, 0), vec2(0, 0.9), vec2(57, 1), GOLD))
        return;
    int start = text_column;
    if (shown == MODEL) {
        word(_t, _h, _e); word(_F); word(_a, _s); word(_i, _t); word(_w, _a, _s);
        word(_m, _a, _d, _e);
    } else if (shown == WORLD) {
        word(_M); word(_s, _c, _a, _l, _e, _s, _COMMA); word(_t, _u, _r, _n, _s); word(_a, _n, _d);
        word(_m, _o, _v, _e, _s); word(_i, _t);
    } else if (shown == VIEW) {
        word(_V); word(_p, _u, _t, _s); word(_t, _h, _e); word(_e, _y, _e); word(_a, _t);
        word(_0, _COMMA); word(_f, _a, _c, _i, _n, _g); word(_MINUS, _z);
    } else if (shown == CLIP) {
        word(_P); word(_f, _l, _i, _p, _s); word(_z, _COMMA); word(_a, _n, _d);
        word(_k, _e, _e, _p, _s); word(_t, _h, _e); word(_d, _e, _p, _t, _h); word(_i, _n);
        word(_w);
    } else if (shown == NDC) {
        word(_c, _l, _i, _p); word(_SLASH); word(_w); word(_m, _a, _k, _e, _s); word(_t, _h, _e);
        word(_f, _r, _u, _s, _t, _u, _m); word(_a); word(_c, _u, _b, _e);
    } else {
        word(_p, _i, _x, _e, _l, _s, _COMMA); word(_a, _n, _d); word(_a);
        word(_d, _e, _p, _t, _h); word(_f, _r, _o, _m); word(_0); word(_t, _o); word(_1);
    }

    text_column = start - 45;
    if (text_column >= 0)
        text_color = CHALK;
    if (shown < CLIP) word(_r, _i, _g, _h, _t, _MINUS);
    else word(_, _l, _e, _f, _t, _MINUS);
    text_column++;
    word(_h, _a, _n, _d, _e, _d);
}

// The faces are told apart by their z from view space on, and in clip space by their w.
void label_frustum(int shown) {
    int letter = shown == CLIP ? _w : _z, part = shown == CLIP ? 3 : 2;
    if (shown == WORLD)
        letter = _;
    vec3 far = frustum_point(FAR_CORNER), near = frustum_point(NEAR_CORNER), eye = on_show(EYE);
    label_face(false, on_show(far), letter, coordinates(shown, far)[part]);
    label_face(true, on_show(near), letter, coordinates(shown, near)[part]);
    if (progress <= float(CLIP) && label(eye, outward(eye, 3) + vec2(0, 0.4), 3, CHALK))
        word(_e, _y, _e);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    set_scene();
    int shown = int(progress + 0.5);

    text_begin(fragCoord, 25.0);
    if (progress >= 1.8)
        label_frustum(shown);
    label_axes(origin, axes);
    write_table(shown);
    write_caption(shown);
    fragColor = encode(text_over(mesh_color(fragCoord)));
}
