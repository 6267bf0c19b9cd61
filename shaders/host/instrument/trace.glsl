// Called around each floating-point operation by the trace pass.
//
// A NaN carries, in its payload, the number of the operation that made it. Copies, variables and
// selections keep those bits, and gim_trace_result passes them through arithmetic. So the NaN in a
// pixel names its own origin, whatever harmless NaNs came and went before it.

// Undefined calls are reported one a draw, in the order of their numbers, starting after this one.
uniform uint gim_undefined_after;
uint gim_first_undefined, gim_first_infinity;

// Whether the watched operation in hand overflowed, made a NaN or was undefined.
bool gim_noteworthy;

const uint gim_infinity_bits = uint(GIM_INFINITY_BITS);
const uint gim_nan_bits = uint(GIM_NAN_BITS);
const uint gim_tag_mask = 0x1fffffu;

// The bits, without sign, of the least finite value so far. An untagged NaN ranks with infinity,
// so the first operation to use it takes the blame.
uint gim_trace_operand(const uint worst, const vec4 value) {
    uvec4 bits = floatBitsToUint(value) & uint(GIM_MAGNITUDE_BITS);
    uint top = max(max(bits.x, bits.y), max(bits.z, bits.w));
    return max(worst, top > gim_nan_bits + gim_tag_mask ? gim_infinity_bits : top);
}

vec4 gim_trace_result(const uint site, const uint worst, const vec4 value) {
    uvec4 bits = floatBitsToUint(value) & uint(GIM_MAGNITUDE_BITS);
    bvec4 is_nan = greaterThan(bits, uvec4(gim_infinity_bits));
    bool inherited = worst > gim_nan_bits;
    bool overflowed = any(equal(bits, uvec4(gim_infinity_bits)));
    overflowed = overflowed && worst < gim_infinity_bits;
    gim_first_infinity = overflowed && gim_first_infinity == 0u ? site : gim_first_infinity;
#ifdef GIM_WATCH
    gim_noteworthy = gim_noteworthy || overflowed || (any(is_nan) && !inherited);
#endif
    return mix(value, vec4(uintBitsToFloat(inherited ? worst : gim_nan_bits + site)), is_nan);
}

// `condition` is a constant, so the compiler keeps only one of the tests.
void gim_trace_check(const uint site, const uint condition, const vec4 a, const vec4 b, const vec4 c) {
    const vec4 zero = vec4(0);
    bool undefined = false;
    if (condition == uint(GIM_IF_BAD_POWER))
        undefined = any(lessThan(a, zero)) ||
                    dot(vec4(equal(a, zero)), vec4(lessThanEqual(b, zero))) > 0.0;
    if (condition == uint(GIM_IF_ZERO_VECTOR)) undefined = a == zero;
    if (condition == uint(GIM_IF_BAD_EDGES)) undefined = any(greaterThanEqual(a, b));
    if (condition == uint(GIM_IF_NEGATIVE)) undefined = any(lessThan(a, zero));
    if (condition == uint(GIM_IF_NOT_POSITIVE)) undefined = any(lessThanEqual(a, zero));
    if (condition == uint(GIM_IF_BEYOND_ONE)) undefined = any(greaterThan(abs(a), vec4(1)));
    if (condition == uint(GIM_IF_ORIGIN)) undefined = any(equal(abs(a) + abs(b), zero));
    if (condition == uint(GIM_IF_BAD_BOUNDS)) undefined = any(greaterThan(b, c));
    gim_noteworthy = gim_noteworthy || undefined;
    // 0 means none so far, and subtracting 1 makes it the largest number.
    if (undefined && site > gim_undefined_after && site - 1u < gim_first_undefined - 1u)
        gim_first_undefined = site;
}

// The worst component's bits, the first overflow, and the first undefined call.
uvec4 gim_trace_summary(const vec4 color) {
    uvec4 bits = floatBitsToUint(color) & uint(GIM_MAGNITUDE_BITS);
    uint top = max(max(bits.x, bits.y), max(bits.z, bits.w));
    return uvec4(top, gim_first_infinity, gim_first_undefined, 0);
}

#ifdef GIM_WATCH
void gim_trace_watch() { gim_noteworthy = false; }

void gim_trace_show(const uint site, const uint role, const uint rows, const uint columns,
                    const vec4 a, const vec4 b, const vec4 c, const vec4 d) {
    if (gim_noteworthy)
        gim_put_matrix(int(site), int(role), int(rows), int(columns), mat4(a, b, c, d));
}
#endif

void gim_keep_trace() {
    gim_trace_result(0u, gim_trace_operand(0u, vec4(0)), vec4(0));
    gim_trace_check(0u, 0u, vec4(0), vec4(0), vec4(0));
#ifdef GIM_WATCH
    gim_trace_watch();
    gim_trace_show(0u, 0u, 0u, 0u, vec4(0), vec4(0), vec4(0), vec4(0));
#endif
}
