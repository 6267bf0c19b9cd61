#include "common/mesh.vert.glsl"
#include "scenes/spaces.glsl"

// Three bars make the F, whose mirror image would be easy to spot. Two boxes keep it company.
const vec3 CENTERS[] = vec3[](vec3(-0.4, 0, 0), vec3(0.3, 0.8, 0), vec3(0.1, 0.05, 0),
                              vec3(-0.95, 0.25, 0.6), vec3(1.8, -0.9, -0.1));
const vec3 BARS[] = vec3[](vec3(0.2, 1, 0.2), vec3(0.5, 0.2, 0.2), vec3(0.3, 0.2, 0.2));

mat4 solid_pose(int solid) {
    if (solid < 3)
        return M * gim_trs(CENTERS[solid], mat3(1), BARS[solid]);

    // Model space holds the F alone, so the boxes grow in on the way to the world.
    float size = 0.28 * min(progress - 1.0, 1.0);
    return gim_trs(CENTERS[solid], gim_rotate_y(float(solid)), vec3(size));
}

// The frustum's edges, and then four more from its near face to the eye. The eye has no place in
// NDC, since its w is 0. An edge that is not wanted shrinks to a point.
vec3 outline_point(bool toward_eye) {
    if (progress < 1.8)
        return vec3(0);
    if (!toward_eye)
        return frustum_point(iPosition);
    if (iNormal.z == 0.0 || progress > float(CLIP))
        return vec3(0);
    return mix(frustum_point(vec3(iPosition.xy, -1)), EYE, iTexCoord.x);
}

// One of the three legs from the origin to the point, each as long as one of its coordinates.
void place_leg(vec3 offset, int axis) {
    vec3 from = offset * vec3(axis > 0, 0, axis == 1);
    vec3 to = offset * vec3(1, axis == 1, axis > 0);
    place_rod(origin + from, origin + to, vec2(0.012), axis_color(axis));
}

void main() {
    set_scene();
    int id = gl_InstanceID;
    mat4 pose = solid_pose(id);

    vec3 world = followed_point();
    if (iMesh == 1) world = gim_transform_point(pose, iPosition);
    if (iMesh == 2) world = outline_point(id == 1);
    vec3 drawn = on_show(world);

    if (iMesh == 0) place_room();
    if (iMesh == 1) place(drawn, mat3(pose) * iNormal, palette(max(id - 2, 0)));
    if (iMesh == 2) place(drawn, vec3(0), id == 0 ? CHALK : SLATE);
    if (iMesh == 3) place_axes(origin, axes, id);
    if (iMesh == 4) place_leg(drawn - origin, id);
    if (iMesh == 5) place(drawn + 0.07 * normalize(iPosition), vec3(0), vec3(1));
}
