// GLSL Sandbox's surface, neither panned nor zoomed: centred, and 1 high.

out vec2 surfacePosition;

void main() {
    gl_Position = vec4(iPosition, 1);
    surfacePosition = 0.5 * iPosition.xy * vec2(iResolution.x / iResolution.y, 1);
}
