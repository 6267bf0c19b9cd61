// Ways for a vertex shader to place the current mesh. mesh.glsl colours the result.
#include <gimbal/all.glsl>
#include "palette.glsl"

out vec3 v_normal; // zero for what is not lit
out vec3 v_color;
flat out float v_room; // the light on the floor, or -1 where the room is hidden

void place(vec3 position, vec3 normal, vec3 color) {
    gl_Position = iProjection * iView * vec4(position, 1);
    v_normal = normal;
    v_color = color;
    v_room = -1.0;
}

// For the triangle that covers the screen.
void place_room() {
    place(vec3(0), vec3(0), vec3(0));
    gl_Position = vec4(iPosition.xy, 1, 1);
    v_room = 1.0;
}

// Even instances are solid, and each odd one is the last one's shadow, squashed onto the floor.
int solid_index() {
    return gl_InstanceID / 2;
}

void place_shape(mat4 model, vec3 point, vec3 normal, vec3 color) {
    vec3 position = gim_transform_point(model, point);
    bool shadow = gl_InstanceID % 2 == 1;
    position -= shadow ? LAMP * position.y / LAMP.y : vec3(0);
    place(position, gim_normal_matrix(model) * normal, color);
    v_room = shadow ? 0.0 : -1.0;
}

void place_solid(mat4 model, vec3 color) {
    place_shape(model, iPosition, iNormal, color);
}

// Rounds the cube mesh into an unlit rod, whose radius goes from `radii.x` to `radii.y`.
void place_rod(vec3 from, vec3 to, vec2 radii, vec3 color) {
    vec3 along = gim_normalize(to - from, vec3(0)), side = gim_perpendicular(along);
    vec2 around = gim_normalize(vec3(iPosition.xy, 0), vec3(0)).xy;
    float t = 0.5 + 0.5 * iPosition.z;
    vec3 outward = around.x * cross(along, side) + around.y * cross(along, cross(along, side));
    place(mix(from, to, t) + mix(radii.x, radii.y, t) * outward, vec3(0), color);
}

// Six instances of the cube make three arrows, along the columns of `axes`.
void place_axes(vec3 origin, mat3 axes, int instance) {
    int axis = instance % 3;
    vec3 tip = origin + axes[axis], neck = tip - 0.2 * gim_normalize(axes[axis], vec3(0));
    bool is_head = instance >= 3;
    place_rod(is_head ? neck : origin, is_head ? tip : neck, is_head ? vec2(0.07, 0) : vec2(0.02),
              axis_color(axis));
}
