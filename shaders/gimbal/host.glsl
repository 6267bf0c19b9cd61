/// The host's camera, which the pointer, the camera options and `#pragma gimbal camera` control.
/// This is the only file that declares uniforms.

#include <gimbal/lens.glsl>

/// The camera's position in world space.
uniform vec3 iEye;

/// Local space to world space, as set by `--model`.
uniform mat4 iModel;

/// World space to eye space.
uniform mat4 iView;

/// Eye space to clip space, perspective or orthographic.
uniform mat4 iProjection;

/// The world-space ray through a pixel. It meets what the vertex stage draws at that pixel.
gim_ray gim_camera_ray(vec2 fragCoord) {
    return gim_ray_through(2.0 * fragCoord / iResolution.xy - 1.0, iView, iProjection);
}
