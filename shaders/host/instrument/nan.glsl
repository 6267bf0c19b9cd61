// Called around each floating-point operation by the NaN pass.
//
// A NaN is tagged with the number of the operation that made it. Copies, variables and selections
// keep the tag, and gim_nan_result passes it through arithmetic. So the NaN in a pixel names its
// own origin, whatever harmless NaNs came and went before it.
//
// The tag is the NaN's payload, which is quick, but GLSL does not promise to keep one. With
// GIM_FINITE_TAGS, a tagged NaN is stored as a tiny finite number instead, which every driver
// copies exactly, and gim_nan_untag makes it NaN again for each instruction that computes with it.
//
// The functions here are inlined thousands of times, and Mesa's compiler is slow with nested calls
// and with ?:. So they use macros and arithmetic instead.

const uint gim_infinity_bits = uint(GIM_INFINITY_BITS);
const uint gim_nan_bits = uint(GIM_NAN_BITS);

#define GIM_LARGEST(v) max(max(v.x, v.y), max(v.z, v.w))
#define GIM_MAGNITUDES(value) (floatBitsToUint(value) & uint(GIM_MAGNITUDE_BITS))
// All ones in each component that is greater than the limit. Both must be below 2 ^ 31.
#define GIM_ABOVE(v, limit) uvec4(ivec4((limit) - (v)) >> 31)
// The value, with these bits in the components that the mask has.
#define GIM_REPLACE(value, mask, bits) \
    uintBitsToFloat(floatBitsToUint(value) ^ ((floatBitsToUint(value) ^ (bits)) & (mask)))

#ifdef GIM_FINITE_TAGS

// The numbers just above the smallest normal float are set aside for tags.
const uint gim_tag_base = 0x00800000u;

#define GIM_IS_TAG(value) \
    uvec4(lessThan(floatBitsToUint(value) - (gim_tag_base + 1u), uvec4(GIM_MAX_TAG)))
#define GIM_TAG_MASK(value) (0u - GIM_IS_TAG(value))

vec4 gim_nan_untag(const vec4 value) {
    return GIM_REPLACE(value, GIM_TAG_MASK(value), gim_nan_bits);
}

// The bits, without sign, that the components would have if tags were payloads. A true NaN has no
// tag, so it ranks with infinity, and the first operation to use it takes the blame.
#define GIM_RANKS(value) max(min(GIM_MAGNITUDES(value), gim_infinity_bits), \
    (floatBitsToUint(value) + (gim_nan_bits - gim_tag_base)) & GIM_TAG_MASK(value))

vec4 gim_tag(const vec4 value, const uvec4 mask, const uint nan_bits) {
    vec4 clear_of_tags = GIM_REPLACE(value, GIM_TAG_MASK(value), gim_tag_base);
    return GIM_REPLACE(clear_of_tags, mask, nan_bits - gim_nan_bits + gim_tag_base);
}
#define GIM_TAG gim_tag

#else

// A NaN with no tag stays so, since it may be an input or may have lost one.
#define GIM_RANKS GIM_MAGNITUDES
#define GIM_TAG GIM_REPLACE

#endif

// The bits of the least finite component among the operands so far, and these two.
uint gim_nan_operands(const uint worst, const vec4 a, const vec4 b) {
    uvec4 ranks = max(GIM_RANKS(a), GIM_RANKS(b));
    return max(worst, GIM_LARGEST(ranks));
}

#define GIM_OVERFLOWED(worst, magnitudes) \
    (uint(any(equal(magnitudes, uvec4(gim_infinity_bits)))) & uint(worst < gim_infinity_bits))

uint gim_first_infinity;

vec4 gim_nan_result(const uint number, const uint worst, const vec4 value) {
    uvec4 magnitudes = GIM_MAGNITUDES(value);
    gim_first_infinity |= number * (GIM_OVERFLOWED(worst, magnitudes) & uint(gim_first_infinity == 0u));
    uint own = gim_nan_bits + number;
    uint own_or_inherited = own + (worst - own) * uint(worst > gim_infinity_bits);
    return GIM_TAG(value, GIM_ABOVE(magnitudes, gim_infinity_bits), own_or_inherited);
}

// The conditions under which GLSL leaves a call undefined.
#define GIM_TEST(name) bool name(const vec4 a, const vec4 b, const vec4 c)
GIM_TEST(gim_is_bad_power) {
    vec4 has_no_limit = vec4(equal(a, vec4(0))) * vec4(lessThanEqual(b, vec4(0)));
    return vec4(lessThan(a, vec4(0))) + has_no_limit != vec4(0);
}
GIM_TEST(gim_is_zero_vector) { return a == vec4(0); }
GIM_TEST(gim_is_bad_edges) { return any(greaterThanEqual(a, b)); }
GIM_TEST(gim_is_negative) { return any(lessThan(a, vec4(0))); }
GIM_TEST(gim_is_not_positive) { return any(lessThanEqual(a, vec4(0))); }
GIM_TEST(gim_is_beyond_one) { return any(greaterThan(abs(a), vec4(1))); }
GIM_TEST(gim_is_origin) { return any(equal(abs(a) + abs(b), vec4(0))); }
GIM_TEST(gim_is_bad_bounds) { return any(greaterThan(b, c)); }

// Undefined calls are reported one a draw, in the order of their numbers, starting after this one.
uniform uint gim_undefined_after;
uint gim_first_undefined;

void gim_note_undefined(const uint number, const bool is_undefined) {
    uint call = number * (uint(is_undefined) & uint(number > gim_undefined_after));
    // 0 means none, and subtracting 1 makes it the largest number.
    gim_first_undefined = min(gim_first_undefined - 1u, call - 1u) + 1u;
}

// The worst component's bits, the first overflow, and the first undefined call.
uvec4 gim_nan_summary(const vec4 color) {
    return uvec4(gim_nan_operands(0u, color, color), gim_first_infinity, gim_first_undefined, 0);
}

void gim_keep_nan() {
    const vec4 v = vec4(0);
    gim_nan_result(0u, 0u, v);
    gim_nan_operands(0u, v, v);
    gim_note_undefined(0u, false);
    gim_is_bad_power(v, v, v); gim_is_zero_vector(v, v, v); gim_is_bad_edges(v, v, v);
    gim_is_negative(v, v, v); gim_is_not_positive(v, v, v); gim_is_beyond_one(v, v, v);
    gim_is_origin(v, v, v); gim_is_bad_bounds(v, v, v);
#ifdef GIM_FINITE_TAGS
    gim_nan_untag(v);
#endif
}
