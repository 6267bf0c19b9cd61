// Keeps an expression's value from the first visit, laid out as compile/instrument/value.h says.

uniform bool gim_wants_fourth;

// There has been a visit or a discard, so no later visit counts.
bool gim_is_settled;
bool gim_is_first_visit;
uint gim_value_type;
uvec4 gim_value_bits;

void gim_visit() {
    gim_is_first_visit = !gim_is_settled;
    gim_is_settled = true;
}

void gim_keep_value(const int scalar, const int rows, const int columns, const uvec4 bits) {
    if (!gim_is_first_visit) return;
    gim_value_type = uint((scalar * GIM_TYPE_BASE + columns) * GIM_TYPE_BASE + rows);
    gim_value_bits = bits;
}

uvec4 gim_value_output() {
    return uvec4(gim_wants_fourth ? gim_value_bits.www : gim_value_bits.xyz, gim_value_type);
}

#define GIM_KEEPS(T, scalar, rows, columns, bits)                 \
    T gim_print(const int site, const T v) { gim_keep_value(scalar, rows, columns, bits); return v; }

#define GIM_KEEPS_VECTORS(T, V, scalar, to_bits)                  \
    GIM_KEEPS(T, scalar, 1, 1, to_bits(V##4(v)))                  \
    GIM_KEEPS(V##2, scalar, 2, 1, to_bits(v.xyyy))                \
    GIM_KEEPS(V##3, scalar, 3, 1, to_bits(v.xyzz))                \
    GIM_KEEPS(V##4, scalar, 4, 1, to_bits(v))

// Of a matrix there is only the type, by which to refuse it.
#define GIM_KEEPS_MATRICES(M, columns)                            \
    GIM_KEEPS(M##x2, GIM_FLOAT, 2, columns, uvec4(0))             \
    GIM_KEEPS(M##x3, GIM_FLOAT, 3, columns, uvec4(0))             \
    GIM_KEEPS(M##x4, GIM_FLOAT, 4, columns, uvec4(0))

GIM_KEEPS_VECTORS(float, vec, GIM_FLOAT, floatBitsToUint)
GIM_KEEPS_VECTORS(int, ivec, GIM_INT, uvec4)
GIM_KEEPS_VECTORS(uint, uvec, GIM_UINT, uvec4)
GIM_KEEPS_VECTORS(bool, bvec, GIM_BOOL, uvec4)
GIM_KEEPS_MATRICES(mat2, 2) GIM_KEEPS_MATRICES(mat3, 3) GIM_KEEPS_MATRICES(mat4, 4)
