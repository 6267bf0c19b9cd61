// The two orders. Both stages of order.glsl include this.
#include <gimbal/all.glsl>

uniform float reach = 1.5; // range 0 2

mat4 origin(int side) {
    return gim_translate(vec3(side == 0 ? -3.0 : 2.4, 0, 0));
}

// The rightmost factor acts first. Rotating after translating turns the translation too.
mat4 model(int side, float angle) {
    mat4 T = gim_translate(vec3(reach, 0.5, 0));
    mat4 R = mat4(gim_rotate_y(angle));
    mat4 S = gim_scale(vec3(0.6, 0.5, 0.28));
    return origin(side) * (side == 0 ? T * R * S : R * T * S);
}
