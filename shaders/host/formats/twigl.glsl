// What twigl's geeker and geekest modes provide. TWIGL_NAME is defined for each name that the file
// uses and does not declare.

#ifdef TWIGL_r
uniform vec2 r;
#endif
#ifdef TWIGL_m
uniform vec2 m;
#endif
#ifdef TWIGL_t
uniform float t;
#endif
#ifdef TWIGL_f
uniform float f;
#endif
#ifdef TWIGL_s
// The level of twigl's sound.
uniform float s = 0.0;
#endif
#ifdef TWIGL_b
uniform sampler2D b;
#endif
#ifdef TWIGL_b0
uniform sampler2D b0;
#endif
#ifdef TWIGL_b1
uniform sampler2D b1;
#endif
#ifdef TWIGL_o
out vec4 o;
#endif
#ifdef TWIGL_o0
out vec4 o0;
#endif
#ifdef TWIGL_o1
layout(location = 1) out vec4 o1;
#endif
#ifdef TWIGL_FC
#define FC gl_FragCoord
#endif
#ifdef TWIGL_PI
const float PI = radians(180.0);
#endif
#ifdef TWIGL_PI2
const float PI2 = radians(360.0);
#endif

#ifdef TWIGL_hsv
// Each primary is full within a sixth of a turn of its own hue, and gone at a third.
vec3 hsv(float hue, float saturation, float value) {
    vec3 turns_away = abs(fract(hue - vec3(0, 1, 2) / 3.0 + 0.5) - 0.5);
    return value * (1.0 - saturation * clamp(6.0 * turns_away - 1.0, 0.0, 1.0));
}
#endif

#ifdef TWIGL_rotate2D
// Anticlockwise.
mat2 rotate2D(float angle) {
    vec2 x_axis = vec2(cos(angle), sin(angle));
    return mat2(x_axis, -x_axis.y, x_axis.x);
}
#endif

#ifdef TWIGL_rotate3D
// Rodrigues' formula.
mat3 rotate3D(float angle, vec3 axis) {
    vec3 n = normalize(axis);
    mat3 crossed = mat3(0, n.z, -n.y, -n.z, 0, n.x, n.y, -n.x, 0);
    return mat3(cos(angle)) + sin(angle) * crossed + (1.0 - cos(angle)) * outerProduct(n, n);
}
#endif

// The well-known sine hash, and the same with smaller factors.
#if defined(TWIGL_fsnoise) || defined(TWIGL_fsnoiseDigits)
float twigl_sine_hash(float phase, float gain) { return fract(gain * sin(phase)); }
#endif
#ifdef TWIGL_fsnoise
float fsnoise(vec2 p) { return twigl_sine_hash(dot(p, vec2(12.9898, 78.233)), 43758.5453); }
#endif
#ifdef TWIGL_fsnoiseDigits
float fsnoiseDigits(vec2 p) { return twigl_sine_hash(dot(p, vec2(0.129898, 0.78233)), 437.585453); }
#endif

#if defined(TWIGL_snoise2D) || defined(TWIGL_snoise3D) || defined(TWIGL_snoise4D)
// Simplex noise, as McEwan, Sheets, Gustavson and Richardson define it in "Efficient computational
// noise in GLSL" (2012). The components past the number of dimensions are zero.

// The arithmetic is in 32-bit floats, whose rounding settles ties, so its order matters.
float twigl_modulo_289(float x) { return x - 289.0 * floor(x * (1.0 / 289.0)); }

// The polynomial 34x^2 + x permutes the integers modulo 289.
float twigl_lattice_hash(vec4 cell, vec4 steps, int dimensions) {
    float hash = 0.0;
    for (int axis = dimensions - 1; axis >= 0; axis--) {
        float x = hash + twigl_modulo_289(cell[axis]) + steps[axis];
        hash = twigl_modulo_289((34.0 * x + 1.0) * x);
    }
    return hash;
}

// The hash chooses a point of a grid, which is folded onto the surface of a cross-polytope.
vec4 twigl_gradient(float hash, int dimensions) {
    if (dimensions == 2) {
        float x = 2.0 * fract(hash * (1.0 / 41.0)) - 1.0;
        return vec4(x - floor(x + 0.5), abs(x) - 0.5, 0, 0);
    }
    if (dimensions == 3) {
        vec2 digits = floor(mod(vec2(hash / 7.0, hash) + 0.01, 7.0));
        vec2 xy = digits * (2.0 / 7.0) + (0.5 / 7.0 - 1.0);
        float z = 1.0 - abs(xy.x) - abs(xy.y);
        return vec4(z > 0.0 ? xy : xy - sign(xy), z, 0);
    }
    vec3 xyz = floor(7.0 * fract(hash * (1.0 / vec3(294, 49, 7)))) / 7.0 - 1.0;
    float w = 1.5 + xyz.x + xyz.y + xyz.z;
    return vec4(w < 0.0 ? xyz + 1.0 : xyz, w);
}

// Sums the corners of the simplex that holds `p`. Each reaches as far as the root of `reach`.
float twigl_simplex(vec4 p, int dimensions, float reach) {
    float n = float(dimensions);
    vec4 axes = step(vec4(1, 2, 3, 4), vec4(n));
    float skew = (sqrt(n + 1.0) - 1.0) / n;
    float unskew = (1.0 - inversesqrt(n + 1.0)) / n;
    vec4 cell = floor(p + skew * dot(p, axes)) * axes;
    vec4 within = p - cell + unskew * dot(cell, axes) * axes;

    // The corners are reached by stepping along the axes, the one with the largest offset first.
    vec4 order = vec4(0);
    for (int i = 0; i < dimensions; i++)
        for (int j = i + 1; j < dimensions; j++) {
            float is_ahead = step(within[j], within[i]);
            order[j] += is_ahead;
            order[i] += 1.0 - is_ahead;
        }

    float sum = 0.0;
    for (int corner = 0; corner <= dimensions; corner++) {
        vec4 steps = step(order + 1.0, vec4(corner)) * axes;
        vec4 offset = within - steps + unskew * float(corner) * axes;
        vec4 gradient = twigl_gradient(twigl_lattice_hash(cell, steps, dimensions), dimensions);
        // The definition normalises by a linear estimate of the inverse square root.
        gradient *= 1.792842914 - 0.853734721 * dot(gradient, gradient);
        float weight = max(reach - dot(offset, offset), 0.0);
        weight *= weight;
        sum += weight * weight * dot(gradient, offset);
    }
    return sum;
}
#endif

#ifdef TWIGL_snoise2D
float snoise2D(vec2 p) { return 130.0 * twigl_simplex(vec4(p, 0, 0), 2, 0.5); }
#endif
#ifdef TWIGL_snoise3D
float snoise3D(vec3 p) { return 42.0 * twigl_simplex(vec4(p, 0), 3, 0.6); }
#endif
#ifdef TWIGL_snoise4D
float snoise4D(vec4 p) { return 49.0 * twigl_simplex(p, 4, 0.6); }
#endif
