// A stream of values from one pixel, laid out as compile/instrument/records.h says.
#include <host/instrument/stream.glsl>

// The role in which a property test's entry records its arguments.
const int gim_input = GIM_ROLE_INPUT;

void gim_put_matrix(const int site, const int role, const int rows, const int columns, const mat4 m) {
    gim_emit(uvec4(site, role, GIM_FLOAT, rows + GIM_COLUMN_FACTOR * columns));
    gim_emit(floatBitsToUint(m[0]));
    if (columns > 1) gim_emit(floatBitsToUint(m[1]));
    if (columns > 2) gim_emit(floatBitsToUint(m[2]));
    if (columns > 3) gim_emit(floatBitsToUint(m[3]));
}

// Marks an argument of gim_print, as compile/instrument/prints.h says.
bool gim_printing(const int before) { return true; }

#define GIM_VECTOR(T, scalar, rows, bits)                         \
    void gim_put(const int site, const int role, const T v) {     \
        const int size = rows + GIM_COLUMN_FACTOR;                \
        gim_emit(uvec4(site, role, scalar, size));                \
        gim_emit(bits);                                           \
    }

#define GIM_VECTORS(T, V, scalar, to_bits)                        \
    GIM_VECTOR(T, scalar, 1, to_bits(V##4(v)))                    \
    GIM_VECTOR(V##2, scalar, 2, to_bits(v.xyyy))                  \
    GIM_VECTOR(V##3, scalar, 3, to_bits(v.xyzz))                  \
    GIM_VECTOR(V##4, scalar, 4, to_bits(v))

#define GIM_MATRIX(T, columns, rows)                              \
    void gim_put(const int site, const int role, const T v) {     \
        gim_put_matrix(site, role, rows, columns, mat4(v));       \
    }

GIM_VECTORS(float, vec, GIM_FLOAT, floatBitsToUint)
GIM_VECTORS(int, ivec, GIM_INT, uvec4)
GIM_VECTORS(uint, uvec, GIM_UINT, uvec4)
GIM_VECTORS(bool, bvec, GIM_BOOL, uvec4)
GIM_MATRIX(mat2, 2, 2) GIM_MATRIX(mat2x3, 2, 3) GIM_MATRIX(mat2x4, 2, 4)
GIM_MATRIX(mat3x2, 3, 2) GIM_MATRIX(mat3, 3, 3) GIM_MATRIX(mat3x4, 3, 4)
GIM_MATRIX(mat4x2, 4, 2) GIM_MATRIX(mat4x3, 4, 3) GIM_MATRIX(mat4, 4, 4)

#include <host/instrument/cases.glsl>

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report) if (!(holds)) { report; }
#include <host/instrument/expect.glsl>
#endif

#define GIM_KEEP_PUTS(A, B, C) gim_put(0, 0, A(0)); gim_put(0, 0, B(0)); gim_put(0, 0, C(0));

void gim_keep_records() {
    gim_put(0, 0, 0.0);
    GIM_KEEP_PUTS(int, uint, bool)
    GIM_KEEP_PUTS(vec2, vec3, vec4) GIM_KEEP_PUTS(ivec2, ivec3, ivec4)
    GIM_KEEP_PUTS(uvec2, uvec3, uvec4) GIM_KEEP_PUTS(bvec2, bvec3, bvec4)
    GIM_KEEP_PUTS(mat2, mat2x3, mat2x4) GIM_KEEP_PUTS(mat3x2, mat3, mat3x4)
    GIM_KEEP_PUTS(mat4x2, mat4x3, mat4)
}
