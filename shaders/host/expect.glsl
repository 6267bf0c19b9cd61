// Assertions. The token pass gives each call its site.

// By its bits, because a driver may assume that x == x.
bool gim_is_number(const float v) { return (floatBitsToUint(v) & 0x7fffffffu) <= 0x7f800000u; }
bool gim_is_number(const vec2 v) { return gim_is_number(v.x) && gim_is_number(v.y); }
bool gim_is_number(const vec3 v) { return gim_is_number(v.xy) && gim_is_number(v.z); }
bool gim_is_number(const vec4 v) { return gim_is_number(v.xy) && gim_is_number(v.zw); }

#ifdef GIM_RECORDS
#define GIM_JUDGE(holds, report) if (!(holds)) { report; }
#else
#define GIM_JUDGE(holds, report) gim_assertions++; gim_failures += uint(!(holds));
#endif
#define GIM_REPORT gim_put(site, gim_actual, a); gim_put(site, gim_expected, b)

#define GIM_EXPECT_TRUE(T, holds) \
    void gim_expect(const int site, const T a) { GIM_JUDGE(holds, gim_put(site, gim_actual, a)) }

#define GIM_EXPECT_EQUAL(T, holds) \
    void gim_expect_eq(const int site, const T a, const T b) { GIM_JUDGE(holds, GIM_REPORT) }

#define GIM_EXPECT_NEAR(T)                                                                  \
    GIM_EXPECT_EQUAL(T, gim_is_number(a) && a == b)                                         \
    void gim_expect_near(const int site, const T a, const T b, const float tolerance) {     \
        GIM_JUDGE(gim_near(a, b, tolerance), GIM_REPORT; gim_put(site, gim_tolerance, tolerance)) \
    }

#define GIM_FLOATS(T, within)                                                               \
    bool gim_near(const T a, const T b, const float tolerance) {                            \
        bool close = within, number = gim_is_number(a);                                     \
        return close && number;                                                             \
    }                                                                                       \
    GIM_EXPECT_NEAR(T)

#define GIM_MATRICES(T, last)                                                               \
    bool gim_is_number(const T m) {                                                         \
        return gim_is_number(abs(m[0]) + abs(m[1]) + abs(m[last - 1]) + abs(m[last]));      \
    }                                                                                       \
    GIM_FLOATS(T, gim_near(a[0], b[0], tolerance) && gim_near(a[1], b[1], tolerance) &&     \
                  gim_near(a[last - 1], b[last - 1], tolerance) && gim_near(a[last], b[last], tolerance))

#define GIM_EXACT(T, V) \
    GIM_EXPECT_EQUAL(T, a == b) GIM_EXPECT_EQUAL(V##2, a == b) \
    GIM_EXPECT_EQUAL(V##3, a == b) GIM_EXPECT_EQUAL(V##4, a == b)

GIM_EXPECT_TRUE(bool, a)
GIM_EXPECT_TRUE(bvec2, all(a))
GIM_EXPECT_TRUE(bvec3, all(a))
GIM_EXPECT_TRUE(bvec4, all(a))
GIM_EXACT(bool, bvec)
GIM_EXACT(int, ivec)
GIM_EXACT(uint, uvec)
GIM_FLOATS(float, abs(a - b) <= tolerance)
GIM_FLOATS(vec2, all(lessThanEqual(abs(a - b), vec2(tolerance))))
GIM_FLOATS(vec3, all(lessThanEqual(abs(a - b), vec3(tolerance))))
GIM_FLOATS(vec4, all(lessThanEqual(abs(a - b), vec4(tolerance))))
GIM_MATRICES(mat2, 1) GIM_MATRICES(mat2x3, 1) GIM_MATRICES(mat2x4, 1)
GIM_MATRICES(mat3x2, 2) GIM_MATRICES(mat3, 2) GIM_MATRICES(mat3x4, 2)
GIM_MATRICES(mat4x2, 3) GIM_MATRICES(mat4x3, 3) GIM_MATRICES(mat4, 3)
