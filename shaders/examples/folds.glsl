// 2D rotation three ways: between noise octaves, between fractal folds, and to aim a colour fringe.
#include <gimbal/rotate.glsl>
#include <gimbal/viewport.glsl>

uniform float octave_turn = 0.65; // range 0 1.57
uniform float fold_turn = 0.5;    // range 0 1.57
uniform float fringe = 0.004;     // range 0 0.03

// Integer arithmetic, so that every GPU draws the same clouds.
float lattice(vec2 corner) {
    uvec2 n = uvec2(ivec2(corner) + 4096) * uvec2(0x9e3779b1u, 0x85ebca77u);
    uint bits = (n.x ^ n.y ^ n.x >> 15) * 0xc2b2ae3du;
    return float(bits >> 16) / 65535.0;
}

float value_noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(lattice(cell), lattice(cell + vec2(1, 0)), f.x),
               mix(lattice(cell + vec2(0, 1)), lattice(cell + 1.0), f.x), f.y);
}

// Turning each octave hides the lattice. Set octave_turn to 0 to see it.
float clouds(vec2 p) {
    mat2 next = 2.0 * gim_rotate_2d(octave_turn);
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < 6; i++, weight *= 0.55) {
        sum += weight * value_noise(p + 0.1 * iTime);
        p = next * p;
    }
    return sum;
}

// Mirror, shift, turn and shrink, drawing a ring at every level. `pixel` is a pixel's width.
float lace(vec2 p, float pixel) {
    mat2 turn = gim_rotate_2d(fold_turn + 0.15 * sin(0.3 * iTime));
    float light = 0.0;
    for (int i = 0; i < 6; i++) {
        float to_ring = abs(length(p) - 0.42) / pixel;
        light += 1.0 / (1.0 + 1.2 * to_ring * to_ring);
        p = 1.5 * turn * (abs(p) - vec2(0.46, 0.2));
        pixel *= 1.5;
    }
    return light;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = gim_image_plane(fragCoord, iResolution.xy);
    float pixel = 2.0 / min(iResolution.y, 540.0), mist = clouds(1.6 * uv);
    vec3 color = mix(vec3(0.003, 0.006, 0.025), vec3(0.04, 0.12, 0.3), smoothstep(0.35, 0.8, mist));
    color += vec3(0.5, 0.12, 0.1) * smoothstep(0.6, 1.0, mist);

    vec2 shift = gim_rotate_2d(0.5 * iTime) * vec2(fringe, 0);
    vec3 light = vec3(lace(uv + shift, pixel), lace(uv, pixel), lace(uv - shift, pixel));
    color += vec3(0.9, 0.62, 0.4) * light;
    fragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1);
}
