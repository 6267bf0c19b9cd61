// A stream of records from one invocation. GL 4.1 gives an invocation one output, so the host
// draws the pixel once to count the records, then once for each.
//
// A value is a header (site, role, scalar type, rows + 16 * columns), then a record a column.

uint gim_assertions, gim_failures;

#ifdef GIM_RECORDS

uniform int gim_wanted_record;
int gim_record_count;
uvec4 gim_record;

// In the order of gim_role in inspect/records.h.
const int gim_printed = 0, gim_actual = 1, gim_expected = 2, gim_tolerance = 3, gim_input = 4,
          gim_operand = 5, gim_result = 6;

void gim_emit(const uvec4 record) {
    if (gim_record_count == gim_wanted_record) gim_record = record;
    gim_record_count++;
}

void gim_put_matrix(const int site, const int role, const int rows, const int columns, const mat4 m) {
    gim_emit(uvec4(site, role, 0, rows + 16 * columns));
    gim_emit(floatBitsToUint(m[0]));
    if (columns > 1) gim_emit(floatBitsToUint(m[1]));
    if (columns > 2) gim_emit(floatBitsToUint(m[2]));
    if (columns > 3) gim_emit(floatBitsToUint(m[3]));
}

#define GIM_PRINTABLE(T) void gim_print(const int site, const T v) { gim_put(site, gim_printed, v); }

#define GIM_VECTOR(T, scalar, rows, bits)                         \
    void gim_put(const int site, const int role, const T v) {     \
        gim_emit(uvec4(site, role, scalar, rows + 16));           \
        gim_emit(bits);                                           \
    }                                                             \
    GIM_PRINTABLE(T)

#define GIM_VECTORS(T, V, scalar, to_bits)                        \
    GIM_VECTOR(T, scalar, 1, to_bits(V##4(v)))                    \
    GIM_VECTOR(V##2, scalar, 2, to_bits(v.xyyy))                  \
    GIM_VECTOR(V##3, scalar, 3, to_bits(v.xyzz))                  \
    GIM_VECTOR(V##4, scalar, 4, to_bits(v))

#define GIM_MATRIX(T, columns, rows)                              \
    void gim_put(const int site, const int role, const T v) {     \
        gim_put_matrix(site, role, rows, columns, mat4(v));       \
    }                                                             \
    GIM_PRINTABLE(T)

GIM_VECTORS(float, vec, 0, floatBitsToUint)
GIM_VECTORS(int, ivec, 1, uvec4)
GIM_VECTORS(uint, uvec, 2, uvec4)
GIM_VECTORS(bool, bvec, 3, uvec4)
GIM_MATRIX(mat2, 2, 2) GIM_MATRIX(mat2x3, 2, 3) GIM_MATRIX(mat2x4, 2, 4)
GIM_MATRIX(mat3x2, 3, 2) GIM_MATRIX(mat3, 3, 3) GIM_MATRIX(mat3x4, 3, 4)
GIM_MATRIX(mat4x2, 4, 2) GIM_MATRIX(mat4x3, 4, 3) GIM_MATRIX(mat4, 4, 4)

#endif
