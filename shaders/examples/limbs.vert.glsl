#include "common/mesh.vert.glsl"

uniform float curl = 0.33; // range 0 0.6

const int LINKS = 8;
const vec3 X = vec3(1, 0, 0), Y = vec3(0, 1, 0), Z = vec3(0, 0, 1);

// The head, then the whites and the pupils of the eyes.
void place_head(mat4 body, int part) {
    float side = part % 2 == 0 ? 0.3 : -0.3;
    if (part == 0)
        place_solid(body * gim_trs(vec3(0, 0.45, 0), mat3(1), vec3(0.72, 0.82, 0.72)), CORAL);
    else if (part < 3)
        place_solid(body * gim_trs(vec3(side, 0.34, 0.54), mat3(1), vec3(0.19)), 1.3 * CHALK);
    else
        place_solid(body * gim_trs(vec3(side, 0.35, 0.66), mat3(1), vec3(0.1)), vec3(0.01));
}

// Each joint sits at the end of the link before it, and inherits every bend above it.
void place_link(mat4 body, int arm, int link) {
    float heading = (float(arm) + 0.5) * gim_pi / 4.0, size = 0.3;
    mat4 pose = gim_joint(body, vec3(0), gim_quat_euler_yxz(vec3(0.75, heading, 0)));
    for (int i = 0; i <= link; i++) {
        float wave = 1.6 * iTime + 2.0 * heading - 0.6 * float(i);
        vec4 lift = gim_quat_axis_angle(X, -curl * (0.2 * float(i) + 0.5 * sin(wave)));
        vec4 sway = gim_quat_axis_angle(Y, 0.18 * cos(wave));
        pose = gim_joint(pose, 1.5 * size * Z, gim_quat_mul(sway, lift));
        size *= 0.88;
    }
    vec3 color = mix(CORAL, GOLD, float(link) / float(LINKS - 1));
    mat4 model = pose * gim_trs(0.6 * size * Z, mat3(1), size * vec3(0.9, 0.9, 1.4));

    // The cube mesh, rounded, is smooth enough this small and far lighter than the sphere.
    place_shape(model, normalize(iPosition), normalize(iPosition), color);
}

void main() {
    mat4 body = gim_pose(vec3(0, 1.68 + 0.08 * sin(1.6 * iTime), 0),
                         gim_quat_axis_angle(Z, 0.08 * sin(0.8 * iTime)));
    if (iMesh == 0)
        place_room();
    else if (iMesh == 1)
        place_head(body, solid_index());
    else
        place_link(body, solid_index() / LINKS, solid_index() % LINKS);
}
