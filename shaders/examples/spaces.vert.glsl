#include "common/mesh.vert.glsl"
#include "common/walk.glsl"

// Where the origin of the space on show is drawn.
const vec3 ORIGIN = vec3(0, 2, 0);

mat4 model(int box) {
    vec3 position = vec3[](vec3(1, 0, 0.4), vec3(-0.7, -0.5, 0.7), vec3(-0.9, 0.5, -1.4),
                           vec3(1.2, -0.6, -1.5))[box];
    return gim_trs(position, gim_euler_yxz(vec3(0.3, 0.7 + float(box), 0)), vec3(0.42));
}

mat4 view() {
    return gim_look_at(vec3(-0.6, 0.8, 4), vec3(0), vec3(0, 1, 0));
}

mat4 projection() {
    return gim_perspective(radians(38.0), 1.5, 2.0, 6.5);
}

// A world point's coordinates in each space, resized to fit. Clip space has four dimensions, so it
// is shown after the divide by w; it is left-handed, so it and the window are mirrored.
vec3 in_space(int space, vec3 world) {
    vec3 eye = gim_transform_point(view(), world);
    vec3 ndc = gim_divide_by_w(projection() * vec4(eye, 1));
    switch (space) {
    case 0: return 0.6 * gim_transform_point(gim_affine_inverse(model(0)), world);
    case 1: return world;
    case 2: return eye;
    case 3: return 1.6 * gim_flip_vector(ndc);
    default: return gim_to_window(ndc, vec4(0, 0, 3.6, 2.4)) * vec3(1, 1, -0.1);
    }
}

vec3 on_show(vec3 world) {
    int space = int(walk());
    return ORIGIN + mix(in_space(space, world), in_space(space + 1, world), fract(walk()));
}

void main() {
    if (iMesh == 0) {
        place_room();
    } else if (iMesh == 1) {
        mat4 box = model(gl_InstanceID);
        place(on_show(gim_transform_point(box, iPosition)), gim_normal_matrix(box) * iNormal,
              palette(gl_InstanceID));
    } else if (iMesh == 2) {
        // The camera's frustum is the NDC cube, taken back to the world.
        vec3 world = gim_divide_by_w(inverse(projection() * view()) * vec4(iPosition, 1));
        place(on_show(world), vec3(0), CHALK);
    } else {
        vec3 axis = mat3(1)[gl_InstanceID];
        place(ORIGIN + 0.02 * iPosition + 0.6 * axis * (iPosition + 1.0), vec3(0), axis + 0.1);
    }
}
