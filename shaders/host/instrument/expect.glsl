// Assertions. The token pass gives each call its site. The file that includes this one defines
// GIM_JUDGE(holds, report), where `report` is the statements that record the values.
//
// A driver may assume that no value is NaN, and so turn "not less" into "at least". Floats are
// therefore judged by their bits.

int gim_magnitude(const float v) { return floatBitsToInt(v) & GIM_MAGNITUDE_BITS; }
bool gim_is_number(const float v) { return gim_magnitude(v) <= GIM_INFINITY_BITS; }

bool gim_equal(const float a, const float b) {
    return all(bvec3(gim_is_number(a), gim_is_number(b), a == b));
}

bool gim_near(const float a, const float b, const float tolerance) {
    int largest = max(max(gim_magnitude(a), gim_magnitude(b)), gim_magnitude(tolerance));
    bool are_numbers = largest <= GIM_INFINITY_BITS;
    bool is_within = gim_magnitude(a - b) <= floatBitsToInt(tolerance);
    return are_numbers && is_within;
}

// A float cannot hold every integer, so the distance is compared as one.
bool gim_is_within(const uint distance, const float tolerance) {
    bool is_valid = floatBitsToUint(tolerance) <= uint(GIM_INFINITY_BITS);
    return is_valid && (tolerance >= 4294967296.0 || distance <= uint(tolerance));
}
bool gim_near(const int a, const int b, const float tolerance) {
    return gim_is_within(uint(max(a, b)) - uint(min(a, b)), tolerance);
}
bool gim_near(const uint a, const uint b, const float tolerance) {
    return gim_is_within(max(a, b) - min(a, b), tolerance);
}
bool gim_near(const uint a, const int b, const float tolerance) {
    return b < 0 ? gim_near(float(a), float(b), tolerance) : gim_near(a, uint(b), tolerance);
}
bool gim_near(const int a, const uint b, const float tolerance) { return gim_near(b, a, tolerance); }

float gim_as_tolerance(const float tolerance) { return tolerance; }

#define GIM_REPORT gim_put(site, GIM_ROLE_ACTUAL, a); gim_put(site, GIM_ROLE_EXPECTED, b)

#define GIM_EXPECT_TRUE(T, holds) \
    void gim_expect(const int site, const T a) { GIM_JUDGE(holds, gim_put(site, GIM_ROLE_ACTUAL, a)) }

#define GIM_EXPECT_EQUAL(T, holds) \
    void gim_expect_eq(const int site, const T a, const T b) { GIM_JUDGE(holds, GIM_REPORT) }

#define GIM_EXPECT_NEAR(A, B)                                                                     \
    void gim_expect_near(const int site, const A a, const B b, const float tolerance) {           \
        GIM_JUDGE(gim_near(a, b, tolerance),                                                      \
                  GIM_REPORT; gim_put(site, GIM_ROLE_TOLERANCE, tolerance))                       \
    }

// These take a function of an index, and hold if it does for each part of a vector or matrix.
#define GIM_ALL2(of) all(bvec2(of(0), of(1)))
#define GIM_ALL3(of) all(bvec3(of(0), of(1), of(2)))
#define GIM_ALL4(of) all(bvec4(of(0), of(1), of(2), of(3)))
#define GIM_PART_EQUAL(i) gim_equal(a[i], b[i])
#define GIM_PART_NEAR(i) gim_near(a[i], b[i], tolerance)

#define GIM_NEAR(T, parts)                                                                          \
    bool gim_near(const T a, const T b, const float tolerance) { return GIM_ALL##parts(GIM_PART_NEAR); } \
    GIM_EXPECT_NEAR(T, T)

#define GIM_FLOATS(T, parts)                                                         \
    bool gim_equal(const T a, const T b) { return GIM_ALL##parts(GIM_PART_EQUAL); }  \
    GIM_EXPECT_EQUAL(T, gim_equal(a, b))                                             \
    GIM_NEAR(T, parts)

#define GIM_EXACT(T, V) \
    GIM_EXPECT_EQUAL(T, a == b) GIM_EXPECT_EQUAL(V##2, a == b) \
    GIM_EXPECT_EQUAL(V##3, a == b) GIM_EXPECT_EQUAL(V##4, a == b)

#define GIM_INTEGERS(T, V) \
    GIM_EXACT(T, V) GIM_EXPECT_NEAR(T, T) GIM_NEAR(V##2, 2) GIM_NEAR(V##3, 3) GIM_NEAR(V##4, 4)

GIM_EXPECT_TRUE(bool, a)
GIM_EXPECT_TRUE(bvec2, all(a))
GIM_EXPECT_TRUE(bvec3, all(a))
GIM_EXPECT_TRUE(bvec4, all(a))
GIM_EXACT(bool, bvec)
GIM_INTEGERS(int, ivec)
GIM_INTEGERS(uint, uvec)
GIM_EXPECT_EQUAL(float, gim_equal(a, b))
GIM_EXPECT_NEAR(float, float) GIM_EXPECT_NEAR(int, uint) GIM_EXPECT_NEAR(uint, int)
GIM_FLOATS(vec2, 2) GIM_FLOATS(vec3, 3) GIM_FLOATS(vec4, 4)
GIM_FLOATS(mat2, 2) GIM_FLOATS(mat2x3, 2) GIM_FLOATS(mat2x4, 2)
GIM_FLOATS(mat3x2, 3) GIM_FLOATS(mat3, 3) GIM_FLOATS(mat3x4, 3)
GIM_FLOATS(mat4x2, 4) GIM_FLOATS(mat4x3, 4) GIM_FLOATS(mat4, 4)
