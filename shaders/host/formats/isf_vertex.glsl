// Starts an ISF vertex shader.

#define vv_vertShaderInit isf_vertShaderInit

out vec2 isf_FragNormCoord;

// The vertices must be the frame's corners, since files clamp what they compute from them. So the
// full-screen triangle is cut to the lower left half, and its second instance covers the rest.
void isf_vertShaderInit() {
    vec2 corner = min(iPosition.xy, 1.0) * (gl_InstanceID == 0 ? 1.0 : -1.0);
    gl_Position = vec4(corner, 0, 1);
    isf_FragNormCoord = 0.5 * corner + 0.5;
}
