#include <gimbal/host.glsl>

flat out int mesh;

void main() {
    mesh = iMesh;
    gl_Position = iMesh == 0 ? vec4(iPosition.xy, 1, 1)
                             : iProjection * iView * iModel * vec4(iPosition, 1);
}
