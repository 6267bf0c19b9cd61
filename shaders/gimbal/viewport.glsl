/// Between pixels and space. A `viewport` is (x, y, width, height), usually
/// `vec4(0, 0, iResolution.xy)`.

#include <gimbal/vector.glsl>

/// A pixel's place on the image plane: 0 in the middle, ±1 at the top and bottom, and square.
vec2 gim_image_plane(vec2 pixel, vec2 size) {
    return (2.0 * pixel - size) * gim_reciprocal(size.y);
}

/// Converts between top-left and bottom-left pixel coordinates. Do it once, where a position
/// comes in from a window system; `iMouse` is already bottom left.
vec2 gim_flip_pixel(vec2 pixel, float height) {
    return vec2(pixel.x, height - pixel.y);
}

/// The perspective divide.
vec3 gim_divide_by_w(vec4 homogeneous) {
    return homogeneous.xyz * gim_reciprocal(homogeneous.w);
}

/// NDC to a pixel position and a depth in 0..1.
vec3 gim_to_window(vec3 ndc, vec4 viewport) {
    return vec3(viewport.xy, 0) + vec3(viewport.zw, 1) * (0.5 * ndc + 0.5);
}

/// A pixel position and a depth in 0..1 to NDC.
vec3 gim_to_ndc(vec3 window, vec4 viewport) {
    vec2 scale = vec2(gim_reciprocal(viewport.z), gim_reciprocal(viewport.w));
    return 2.0 * vec3((window.xy - viewport.xy) * scale, window.z) - 1.0;
}

/// A point's window coordinates in `xyz`, and its clip w in `w`. Test `w > 0` before drawing: a
/// point behind the eye can also land inside the viewport.
vec4 gim_project(vec3 point, mat4 clip_from_world, vec4 viewport) {
    vec4 clip = clip_from_world * vec4(point, 1);
    return vec4(gim_to_window(gim_divide_by_w(clip), viewport), clip.w);
}

/// The point at the given window coordinates. `world_from_clip` is `inverse(projection * view)`.
vec3 gim_unproject(vec3 window, mat4 world_from_clip, vec4 viewport) {
    return gim_divide_by_w(world_from_clip * vec4(gim_to_ndc(window, viewport), 1));
}
