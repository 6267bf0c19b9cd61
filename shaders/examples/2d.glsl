// A 2D starter in ten lines: rings of colour round a flower. Change a number, and save.
uniform float petals = 5.0; // range 1 12 step 1

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y; // 0 in the middle, and 1 at the top
    float d = length(p) * (1.0 + 0.2 * cos(petals * atan(p.y, p.x) + iTime)); // grows outwards
    vec3 rainbow = 0.55 + 0.45 * cos(3.0 * d - iTime + vec3(0, 1.2, 2.6));
    float rings = smoothstep(-0.6, 0.6, cos(26.0 * d - 2.0 * iTime));
    color = vec4(rainbow * mix(0.25, 1.0, rings) * exp(-0.35 * d * d), 1);
}
