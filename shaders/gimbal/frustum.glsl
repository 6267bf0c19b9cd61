/// The volume that a camera sees.

#include <gimbal/projection.glsl>
#include <gimbal/viewport.glsl>

/// Corner 0 to 7, in cglm's order: bottom left, top left, top right and bottom right of the near
/// plane, then of the far plane. Other indices wrap.
vec3 gim_frustum_corner(mat4 world_from_clip, int index) {
    ivec3 bits = ivec3(index >> 1, (index + 1) >> 1, index >> 2) & 1;
    return gim_divide_by_w(world_from_clip * vec4(2 * bits - 1, 1));
}

/// Plane 0 to 5: left, right, bottom, top, near, far. `dot(plane, vec4(p, 1))` is the distance of
/// `p` from it, positive inside. Other indices clamp. A plane at infinity is zero.
vec4 gim_frustum_plane(mat4 clip_from_world, int index) {
    mat4 rows = transpose(clip_from_world);
    index = clamp(index, 0, 5);
    vec4 plane = rows[3] + (index % 2 == 0 ? 1.0 : -1.0) * rows[index / 2];
    return plane * gim_reciprocal(length(plane.xyz));
}

/// The far distance that makes the box of `gim_frustum_morph` as deep as it is high.
float gim_morph_far(float fovy, float near, float size) {
    return near + 2.0 * near * (1.0 + size) * gim_reciprocal(gim_focal_from_fovy(fovy));
}

/// Moves an eye-space point from where it is (`blend` 0) to its place in NDC (`blend` 1), depth
/// included. The NDC cube is drawn as a box that starts at the near plane, is `1 + size` times as
/// high and wide as the near face, and ends at `gim_morph_far`. The aspect ratio cancels out. A
/// point at or behind the eye stays where it is.
vec3 gim_frustum_morph(vec3 point, float fovy, float near, float size, float blend) {
    float shrink = near * gim_reciprocal(-point.z);
    float depth = near + gim_morph_far(fovy, near, size) * (1.0 - shrink);
    vec3 in_box = vec3(point.xy * shrink * (1.0 + size), -depth);
    return shrink > 0.0 ? mix(point, in_box, blend) : point;
}
