// A test starter: checks a distance function on the GPU. Break it, and see what `gimbal test` says.

// The distance from `p` to the segment between `a` and `b`. To test a shader of your own, delete
// this and #include its file.
float segment(vec2 p, vec2 a, vec2 b) {
    vec2 along = b - a;
    float t = dot(p - a, along) / max(dot(along, along), 1e-12);
    return distance(p, a + clamp(t, 0.0, 1.0) * along);
}

// A test is a void function whose name starts with test_.
void test_known_distances() {
    vec2 a = vec2(0, 0), b = vec2(4, 0);
    expect_near(segment(vec2(1, 2), a, b), 2.0, 1e-5); // beside it
    expect_near(segment(vec2(7, 4), a, b), 5.0, 1e-5); // past its end: try it with no clamp()
}

// One with arguments runs on 4096 inputs, and a failure prints the input.
void test_no_farther_than_either_end(vec2 p, vec2 a, vec2 b) {
    expect(segment(p, a, b) <= min(distance(p, a), distance(p, b)) + 1e-4);
}

void test_the_same_from_both_ends(vec2 p, vec2 a, vec2 b) {
    expect_near(segment(p, a, b), segment(p, b, a), 1e-4);
}
