// The six spaces, and how each is put on show. Both stages of spaces.glsl include this.
#include <gimbal/all.glsl>

// 1 to 6 are the spaces below, and a fraction is on the way to the next. At 0 the clock leads.
uniform float space = 0.0; // range 0 6

// The point that is followed, in model space. It starts at the tip of the F.
uniform vec3 point = vec3(0.8, 1, 0.2); // range -1 1

const int MODEL = 1, WORLD = 2, VIEW = 3, CLIP = 4, NDC = 5, WINDOW = 6;

// The camera on show. The host's camera is the one that watches it.
const vec3 EYE = vec3(-1.2, 0.8, 3.4);
const float FOVY = radians(40.0), NEAR = 2.0, FAR = 5.0;
const vec4 VIEWPORT = vec4(0, 0, 640, 480);

// How a space is drawn in the room: where its origin is, how long one unit is along each axis,
// and how many units each arrow spans.
struct Chart {
    vec3 origin, unit, arrows;
};

// The projection reverses z, so from clip space on the axes are left-handed. Their z is drawn
// pointing the other way, away from the eye, and so the scene itself is never mirrored.
Chart chart(int of_space) {
    Chart c = Chart(vec3(0, 2, 0), vec3(1.3), vec3(1.5, 1.35, 1.5));
    if (of_space == WORLD) c = Chart(vec3(0, 2.2, -0.6), vec3(0.9), vec3(3, 1.9, 3));
    if (of_space == VIEW) c = Chart(vec3(0, 2.1, 2.4), vec3(0.95), vec3(1.3, 0.75, 1.3));
    if (of_space == CLIP) c = Chart(vec3(0, 2.1, 0.6), vec3(0.36, 0.36, -0.36), vec3(7.5, 4.2, 10));
    if (of_space == NDC) c = Chart(vec3(0, 2, 0), vec3(1.4, 1.4, -1.4), vec3(2, 1.35, 2.2));
    if (of_space == WINDOW)
        c = Chart(vec3(-2.1, 0.5, 0.5), vec3(0.0064, 0.0064, -1), vec3(740, 530, 1.7));
    return c;
}

// set_scene() fills these in.
mat4 M, V, P, model_from_world, world_from_clip;
float progress;           // the space on show, with a fraction on the way to the next
Chart leaving, arriving;  // of that space and the next
vec3 origin;              // where the origin is drawn
mat3 axes;                // the arrows from it

void set_scene() {
    M = gim_trs(vec3(0.45, 0.1, 0.75), gim_rotate_y(radians(15.0)), vec3(0.7));
    V = gim_look_at(EYE, vec3(0), vec3(0, 1, 0));
    P = gim_perspective(FOVY, VIEWPORT.z / VIEWPORT.w, NEAR, FAR);
    model_from_world = inverse(M);
    world_from_clip = inverse(P * V);

    // The clock walks from 1 to 6 and back, and rests at each.
    float steps = 5.0 - abs(mod(0.25 * iTime, 10.0) - 5.0);
    float walk = 1.0 + floor(steps) + smoothstep(0.3, 0.7, fract(steps));
    progress = space > 0.0 ? clamp(space, 1.0, 6.0) : walk;

    leaving = chart(int(progress));
    arriving = chart(int(progress) + 1);
    origin = mix(leaving.origin, arriving.origin, fract(progress));
    vec3 tip = mix(leaving.unit * leaving.arrows, arriving.unit * arriving.arrows, fract(progress));
    axes = mat3(gim_scale(tip));
}

// The whole pipeline: where a point of the world is in each space.
vec4 coordinates(int in_space, vec3 world) {
    vec4 view = V * vec4(world, 1);
    vec4 clip = P * view;
    vec3 ndc = gim_divide_by_w(clip);
    vec3 window = gim_to_window(ndc, VIEWPORT);

    vec4 p = vec4(world, 1);
    p = in_space == MODEL ? model_from_world * p : p;
    p = in_space == VIEW ? view : p;
    p = in_space == CLIP ? clip : p;
    p = in_space == NDC ? vec4(ndc, 1) : p;
    return in_space == WINDOW ? vec4(window, 1) : p;
}

// Where a point of the world is drawn. Of clip space's four dimensions, w is only given in figures.
vec3 on_show(vec3 world) {
    return mix(leaving.origin + leaving.unit * coordinates(int(progress), world).xyz,
               arriving.origin + arriving.unit * coordinates(int(progress) + 1, world).xyz,
               fract(progress));
}

vec3 followed_point() {
    return gim_transform_point(M, point);
}

// The frustum is the NDC cube, taken back to the world.
vec3 frustum_point(vec3 ndc) {
    return gim_divide_by_w(world_from_clip * vec4(ndc, 1));
}
