// A feedback starter: each frame redraws the last, so a brush leaves swirling smoke. Drag to paint.
#iChannel0 "self"
#iChannel0::MinFilter "Linear"
#iChannel0::WrapMode "Clamp"

uniform float fade = 0.3;  // range 0 3
uniform float swirl = 0.3; // range 0 1

// 0 in the middle of the frame, and 1 at the top.
vec2 centered(vec2 pixel) {
    return (2.0 * pixel - iResolution.xy) / iResolution.y;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = centered(pixel);

    // Whatever was upwind a frame ago is here now, a little fainter. Scaling by iTimeDelta
    // keeps the smoke as quick at any frame rate.
    vec2 wind = swirl * (sin(4.0 * p.yx + vec2(1, -1) * iTime) + 0.5 * sin(9.0 * p.yx - iTime));
    vec2 upwind = pixel - 0.5 * iResolution.y * wind * iTimeDelta;
    vec3 smoke = texture(iChannel0, upwind / iResolution.xy).rgb * exp(-fade * iTimeDelta);

    // The brush follows the pointer while a button is down, and otherwise wanders.
    vec2 brush = vec2(1.2, 0.6) * sin(vec2(1.3, 2.1) * iTime);
    if (iMouse.z > 0.0)
        brush = centered(iMouse.xy);
    vec3 paint = 0.55 + 0.45 * cos(2.0 * iTime + vec3(0, 2, 4));
    color = vec4(mix(paint, smoke, smoothstep(0.06, 0.15, distance(p, brush))), 1);
}
