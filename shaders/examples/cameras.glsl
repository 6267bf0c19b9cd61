// One scene through six cameras: orthographic, Euler, fly, path, a transition and a thin lens.
#define OWN_CAMERA
#include "template.glsl"
#include "common/text.glsl"

const vec3 TARGET = vec3(0, 0.8, 0), UP = vec3(0, 1, 0);
const float FOCAL = 1.9;

vec3 waypoint(float n) {
    return gim_rotate_y(n * gim_pi / 3.0) * vec3(0, 1.0 + 1.5 * mod(n, 2.0), 5);
}

vec3 path(float s) {
    float n = floor(s);
    return gim_spline(waypoint(n - 1.0), waypoint(n), waypoint(n + 1.0), waypoint(n + 2.0), s - n);
}

mat4 camera_pose(int panel) {
    float swing = sin(0.7 * iTime), s = 0.3 * iTime;
    mat4 high = gim_orbit_pose(TARGET, 0.8, 0.6, 8.0);
    mat4 low = gim_look_at_pose(vec3(-4, 0.4, 3.5), TARGET, UP);
    mat4 free = gim_fly_pose(vec3(0, 2, 6), 0.2 * swing, -0.2, 0.3 * swing);
    switch (panel) {
    case 1: return free;
    case 2: return gim_fly_move(low, vec3(swing, 0.3, -1.5 * swing));
    case 3: return gim_look_at_pose(path(s), mix(path(s + 0.5), TARGET, 0.9), UP);
    case 4: return gim_pose_blend(low, high, smoothstep(-1.0, 1.0, -swing));
    case 5: return gim_look_at_pose(vec3(1.6, 1, 4.4), TARGET, UP);
    default: return high;
    }
}

void write_title(int panel) {
    if (panel == 0) word(_o, _r, _t, _h, _o);
    if (panel == 1) word(_E, _u, _l, _e, _r);
    if (panel == 2) word(_f, _l, _y);
    if (panel == 3) word(_p, _a, _t, _h);
    if (panel == 4) word(_b, _l, _e, _n, _d);
    if (panel == 5) word(_l, _e, _n, _s);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 size = iResolution.xy / vec2(3, 2), cell = floor(fragCoord / size);
    vec2 pixel = fragCoord - cell * size, uv = gim_image_plane(pixel, size);
    int panel = int(cell.x) + 3 * (1 - int(cell.y));
    mat4 pose = camera_pose(panel);

    // One sample of the lens a pixel, on a spiral that neighbouring pixels fill in.
    float n = mod(floor(fragCoord.x) + 4.0 * floor(fragCoord.y), 16.0);
    vec2 lens = gim_rotate_2d(2.4 * n) * vec2(0.025 * sqrt(n + 0.5), 0);

    gim_ray ray = gim_ray_perspective(pose, uv, FOCAL);
    if (panel == 0) ray = gim_ray_orthographic(pose, uv, 2.8);
    if (panel == 5) ray = gim_ray_thin_lens(pose, uv, FOCAL, 2.4, lens);
    vec3 color = render(ray);

    text_begin(pixel, 18.0);
    if (text_box(vec2(0, size.y), vec2(3.5, -0.8), vec2(5, 1), vec3(1)))
        write_title(panel);
    bool border = any(greaterThan(abs(pixel - 0.5 * size), 0.5 * size - 0.006 * iResolution.y));
    fragColor = vec4(border ? vec3(0.1, 0.11, 0.16) : text_over(color), 1);
}
