// Shows a model that has no shader, lit from over the camera's shoulder.
#include <gimbal/host.glsl>

in vec3 vPosition;
in vec3 vNormal;
in vec2 vTexCoord;
in vec4 vColor;

uniform sampler2D iBaseColor;

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 base = vColor.rgb * texture(iBaseColor, vTexCoord).rgb;
    float light = 1.0;
    // Points and lines may have no normal.
    if (vNormal != vec3(0)) {
        vec3 normal = normalize(mat3(iView) * vNormal);
        // Both sides of a surface are lit. The winding cannot tell them apart in a mirrored node.
        vec3 to_eye = normalize(-(iView * vec4(vPosition, 1)).xyz);
        if (dot(normal, to_eye) < -0.2) normal = -normal;
        float direct = max(dot(normal, normalize(vec3(-0.4, 0.6, 0.7))), 0.0);
        light = 0.08 + 0.04 * normal.y + 0.72 * direct;
    }
    color = vec4(base * pow(light, 1.0 / 2.2), 1);
}
