/// Vectors and angles, with an answer where GLSL's own functions leave it undefined.

/// Half a turn.
const float gim_pi = 3.14159265358979;

/// `1 / x`, or 0 when `x` is within 1e-20 of zero.
float gim_reciprocal(float x) {
    return abs(x) > 1e-20 ? 1.0 / x : 0.0;
}

/// `v` at unit length, or `fallback` when `v` is shorter than 1e-15.
vec3 gim_normalize(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-30 ? v * inversesqrt(squared) : fallback;
}

/// The unit vector perpendicular to `v` that is nearest to +X, or nearest to +Y when `v` is within
/// about 26° of the X axis. +X for a zero vector.
vec3 gim_perpendicular(vec3 v) {
    vec3 n = gim_normalize(v, vec3(0));
    vec3 axis = abs(n.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    return normalize(axis - dot(axis, n) * n);
}

/// The angle of the point (x, y), in −π..π. 0 at the origin.
float gim_atan2(float y, float x) {
    return abs(x) + abs(y) > 1e-30 ? atan(y, x) : 0.0;
}

/// The angle between two vectors, in 0..π; 0 if either is zero. Unlike the arc cosine of a dot
/// product, it stays accurate near 0 and π.
float gim_angle_between(vec3 a, vec3 b) {
    return gim_atan2(length(cross(a, b)), dot(a, b));
}

/// The same direction as an angle in −π..π. Wrap an angle that grows with time: a GPU's sine and
/// cosine lose accuracy on large arguments.
float gim_wrap_angle(float angle) {
    return angle - 2.0 * gim_pi * floor(angle / (2.0 * gim_pi) + 0.5);
}

/// The Catmull-Rom curve that leaves `from` at `t` = 0 and reaches `to` at 1. `before` and `after`
/// are their neighbours on the path.
vec3 gim_spline(vec3 before, vec3 from, vec3 to, vec3 after, float t) {
    vec3 chord = to - from, leaving = 0.5 * (to - before), arriving = 0.5 * (after - from);
    return from + t * (chord + (1.0 - t) * mix(leaving - chord, chord - arriving, t));
}
