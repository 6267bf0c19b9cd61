// The vertex stage of a pass that draws meshes and has none of its own.
#include <gimbal/host.glsl>

// The position and the normal are in the world's space.
out vec3 vPosition;
out vec3 vNormal;
out vec2 vTexCoord;
out vec4 vColor;

void main() {
    vec4 world = iModel * vec4(iPosition, 1);
    vPosition = world.xyz;
    // iModel scales alike along each axis.
    vec3 normal = mat3(iModel) * iNormal;
    vNormal = normal == vec3(0) ? normal : normalize(normal);
    vTexCoord = iTexCoord;
    vColor = iColor;
    gl_Position = iProjection * iView * world;
}
