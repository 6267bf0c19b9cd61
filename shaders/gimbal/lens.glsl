/// Rays from a camera. `uv` comes from `gim_image_plane`, and `focal` from `gim_focal_from_fovy`.
/// A ray that would have no direction runs along the camera's −Z.

#include <gimbal/pose.glsl>
#include <gimbal/ray.glsl>
#include <gimbal/viewport.glsl>

/// From the eye of a pinhole camera.
gim_ray gim_ray_perspective(mat4 pose, vec2 uv, float focal) {
    vec3 direction = gim_normalize(vec3(uv, -focal), vec3(0, 0, -1));
    return gim_ray_transform(pose, gim_ray(vec3(0), direction));
}

/// Parallel to the line of sight, from the plane of the eye. The picture is `2 * half_height`
/// world units high.
gim_ray gim_ray_orthographic(mat4 pose, vec2 uv, float half_height) {
    return gim_ray_transform(pose, gim_ray(vec3(half_height * uv, 0), vec3(0, 0, -1)));
}

/// From the point `lens` on a thin lens, in world units from its centre. A pixel's rays meet on
/// the plane `focus` in front of the camera; average them over a disc for depth of field.
gim_ray gim_ray_thin_lens(mat4 pose, vec2 uv, float focal, float focus, vec2 lens) {
    vec3 direction = gim_normalize(vec3(focus * uv - focal * lens, -focal * focus), vec3(0, 0, -1));
    return gim_ray_transform(pose, gim_ray(vec3(lens, 0), direction));
}

/// Through a point of the picture in NDC, for a view matrix and any matrix of `projection.glsl`.
/// It starts at the eye, or in the eye's plane if the projection is orthographic. No matrix is
/// inverted, and the clip range does not affect its precision.
gim_ray gim_ray_through(vec2 ndc, mat4 view, mat4 projection) {
    mat4 pose = gim_pose_inverse(view);
    vec2 scale = vec2(gim_reciprocal(projection[0].x), gim_reciprocal(projection[1].y));
    vec2 uv = (ndc + projection[2].xy - projection[3].xy) * scale;
    if (projection[2].w == 0.0)
        return gim_ray_orthographic(pose, uv, 1.0);
    return gim_ray_perspective(pose, uv, 1.0);
}

/// The picking ray under a pixel, for any projection, from the near plane. `world_from_clip` is
/// `inverse(projection * view)`. A singular matrix can give the world's −Z.
gim_ray gim_ray_pick(vec2 pixel, mat4 world_from_clip, vec4 viewport) {
    vec4 near = world_from_clip * vec4(gim_to_ndc(vec3(pixel, 0), viewport), 1);
    // The derivative by depth needs no far point, which may be at infinity.
    vec4 deeper = world_from_clip[2];
    vec3 direction = deeper.xyz * near.w - near.xyz * deeper.w;
    return gim_ray(gim_divide_by_w(near), gim_normalize(direction, vec3(0, 0, -1)));
}
