#include "common/mesh.vert.glsl"
#include "scenes/frustum.glsl"

void main() {
    int id = gl_InstanceID;
    if (iMesh == 0) {
        place_room();
    } else if (iMesh == 1) {
        // Three rings of four equal boxes. In NDC the farther ones come out smaller.
        int ring = id / 4;
        vec2 corner = gim_rotate_2d(float(id) * 0.5 * gim_pi) * vec2(0.75);
        vec3 center = vec3(corner, -mix(NEAR, far_distance(), 0.17 + 0.34 * float(ring)));
        place(on_show(center + 0.25 * iPosition), iNormal, palette(ring));
    } else if (iMesh == 2 && id == 0) {
        place(on_show(frustum_point(iPosition)), vec3(0), CHALK);
    } else if (iMesh == 2) {
        // A dim outline of the whole pyramid from the eye. Where the two coincide, it goes behind.
        vec3 point = frustum_point(vec3(iPosition.xy, 1)) * (0.5 + 0.5 * iPosition.z);
        place(EYE + point, vec3(0), 0.25 * BLUE);
        gl_Position.z += 1e-3;
    } else if (iMesh == 3) {
        vec3 origin;
        mat3 axes;
        axes_on_show(origin, axes);
        place_axes(origin, axes, id);
    } else {
        place(EYE + vec3(0, 0, 0.2) + vec3(0.14, 0.14, 0.2) * iPosition, iNormal, CHALK);
    }
}
