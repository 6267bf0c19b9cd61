// Colours what mesh.vert.glsl placed.
#include "room.glsl"

in vec3 v_normal;
in vec3 v_color;
flat in float v_room;

vec3 mesh_color(vec2 fragCoord) {
    gim_ray ray = gim_camera_ray(fragCoord);
    vec3 behind = room(ray, v_room), normal = gim_normalize(v_normal, vec3(0));
    if (v_room >= 0.0)
        return behind;
    return normal == vec3(0) ? v_color : surface(v_color, normal, ray.direction, 1.0);
}
