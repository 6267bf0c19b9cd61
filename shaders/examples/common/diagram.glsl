// Labels for axes and for a frustum.
#include "palette.glsl"
#include "text.glsl"

// Letters the arrows that place_axes() draws, just past their tips.
void label_axes(vec3 origin, mat3 axes) {
    for (int axis = 0; axis < 3; axis++) {
        vec3 beyond = axes[axis] + 0.22 * gim_normalize(axes[axis], vec3(0));
        if (label(origin + beyond, vec2(0), 1, mix(axis_color(axis), CHALK, 0.25)))
            word(_x + axis);
    }
}

// Moves a label of that many columns to the side of its point that is away from the frame's middle.
vec2 outward(vec3 position, int columns) {
    float side = clamp(2.0 * (iView * vec4(position, 1)).x, -1.0, 1.0);
    return vec2(side * (0.5 * float(columns) + 0.6), 0);
}

// The corners at which the faces are labelled, in NDC: the near top left and the far bottom right.
const vec3 NEAR_CORNER = vec3(-1, 1, -1), FAR_CORNER = vec3(1, -1, 1);

// Writes such as "near z=-1.00", or the name alone if `letter` is a space.
void label_face(bool is_near, vec3 position, int letter, float value) {
    int columns = letter == _ ? 4 : 12;
    vec2 offset = outward(position, columns) + vec2(0, is_near ? 0.5 : -0.5);
    if (!label(position, offset, columns, CHALK))
        return;
    if (is_near) word(_n, _e, _a, _r);
    else word(_f, _a, _r, _);
    word(letter, _EQUALS);
    text_column++;
    number(value, 5);
}
