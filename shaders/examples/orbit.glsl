// The template's scene from an orbit camera built in the shader, turned by the clock or a drag.
#define OWN_CAMERA
#include "template.glsl"

uniform float radius = 7.0; // range 3 15

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // iMouse.zw is where the drag began, so a click alone does not make the camera jump.
    vec2 drag = iMouse.z > 0.0 ? (iMouse.xy - abs(iMouse.zw)) / iResolution.y : vec2(0);
    vec2 angles = gim_orbit_drag(vec2(gim_wrap_angle(-0.4 * iTime), 0.5), drag);
    mat4 pose = gim_orbit_pose(vec3(0, 0.6, 0), angles.x, max(angles.y, 0.0), radius);

    vec2 uv = gim_image_plane(fragCoord, iResolution.xy);
    fragColor = vec4(render(gim_ray_perspective(pose, uv, gim_focal_from_fovy(radians(40.0)))), 1);
}
