// Records the operands and result of a watched operation, whenever it is at fault.
#include <host/instrument/records.glsl>
#include <host/instrument/nan.glsl>

// Set to watch for a NaN that an operation passes on, in place of one that it makes.
uniform int gim_watches_passed_nan;

// `already` is the answer for the result's earlier columns, or whether the call is undefined.
bool gim_is_at_fault(const bool already, const uint worst, const vec4 column) {
    uvec4 magnitudes = GIM_MAGNITUDES(column);
    bool overflowed = bool(GIM_OVERFLOWED(worst, magnitudes));
    bool has_nan = GIM_LARGEST(magnitudes) > gim_infinity_bits;
    bool is_watched_kind = (worst > gim_infinity_bits) == bool(gim_watches_passed_nan);
    return already || overflowed || (has_nan && is_watched_kind);
}

void gim_record_if(const bool condition, const uint number, const uint role, const uint rows,
                   const uint columns, const vec4 a, const vec4 b, const vec4 c, const vec4 d) {
    if (condition)
        gim_put_matrix(int(number), int(role), int(rows), int(columns), mat4(a, b, c, d));
}

void gim_keep_operands() {
    const vec4 v = vec4(0);
    gim_keep_nan();
    gim_record_if(gim_is_at_fault(false, 0u, v), 0u, 0u, 0u, 0u, v, v, v, v);
}
