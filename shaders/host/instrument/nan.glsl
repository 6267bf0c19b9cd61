// Called around each floating-point operation by the NaN pass.
//
// A NaN is tagged with the number of the operation that made it. Copies, variables and selections
// keep the tag, and gim_nan_result passes it through arithmetic. So the NaN in a pixel names its
// own origin, whatever harmless NaNs came and went before it.
//
// The tag is the NaN's payload, which is quick, but GLSL does not promise to keep one. With
// GIM_FINITE_TAGS, a tagged NaN is stored as a tiny finite number instead, which every driver
// copies exactly, and gim_nan_untag makes it NaN again for each instruction that computes with it.

// Undefined calls are reported one a draw, in the order of their numbers, starting after this one.
uniform uint gim_undefined_after;
uint gim_first_undefined, gim_first_infinity;

// Whether the watched operation in hand overflowed, made a NaN or was undefined.
bool gim_noteworthy;
// Set to watch for a NaN that an operation passes on, in place of one that it makes.
uniform int gim_watches_passed_nan;

const uint gim_infinity_bits = uint(GIM_INFINITY_BITS);
const uint gim_nan_bits = uint(GIM_NAN_BITS);

uint gim_largest(const uvec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
uvec4 gim_magnitude_bits(const vec4 v) { return floatBitsToUint(v) & uint(GIM_MAGNITUDE_BITS); }

#ifdef GIM_FINITE_TAGS

// The numbers just above the smallest normal float are set aside for tags.
const uint gim_tag_base = 0x00800000u;

uvec4 gim_tags(const vec4 value) {
    uvec4 offset = floatBitsToUint(value) - gim_tag_base;
    return offset * uvec4(lessThanEqual(offset, uvec4(GIM_MAX_TAG)));
}

vec4 gim_nan_untag(const vec4 value) {
    return mix(value, vec4(uintBitsToFloat(gim_nan_bits)), bvec4(gim_tags(value)));
}

// The bits, without sign, of the least finite component, as if tags were payloads. A true NaN has
// no tag, so it ranks with infinity, and the first operation to use it takes the blame.
uint gim_worst_bits(const vec4 value) {
    uint tag = gim_largest(gim_tags(value));
    uint magnitude = min(gim_largest(gim_magnitude_bits(value)), gim_infinity_bits);
    return tag == 0u ? magnitude : gim_nan_bits + tag;
}

vec4 gim_tag(const vec4 value, const bvec4 is_nan, const uint nan_bits) {
    vec4 clear_of_tags = mix(value, vec4(uintBitsToFloat(gim_tag_base)), bvec4(gim_tags(value)));
    return mix(clear_of_tags, vec4(uintBitsToFloat(nan_bits - gim_nan_bits + gim_tag_base)), is_nan);
}

#else

// A NaN with no tag stays so, since it may be an input or may have lost one.
uint gim_worst_bits(const vec4 value) { return gim_largest(gim_magnitude_bits(value)); }

vec4 gim_tag(const vec4 value, const bvec4 is_nan, const uint nan_bits) {
    return mix(value, vec4(uintBitsToFloat(nan_bits)), is_nan);
}

#endif

uint gim_nan_operand(const uint worst, const vec4 value) {
    return max(worst, gim_worst_bits(value));
}

vec4 gim_nan_result(const uint site, const uint worst, const vec4 value) {
    uvec4 bits = gim_magnitude_bits(value);
    bvec4 is_nan = greaterThan(bits, uvec4(gim_infinity_bits));
    bool inherited = worst > gim_infinity_bits;
    bool overflowed = any(equal(bits, uvec4(gim_infinity_bits)));
    overflowed = overflowed && worst < gim_infinity_bits;
    gim_first_infinity = overflowed && gim_first_infinity == 0u ? site : gim_first_infinity;
#ifdef GIM_WATCH
    bool has_watched_nan = any(is_nan) && inherited == bool(gim_watches_passed_nan);
    gim_noteworthy = gim_noteworthy || overflowed || has_watched_nan;
#endif
    return gim_tag(value, is_nan, inherited ? worst : gim_nan_bits + site);
}

// `condition` is a constant, so the compiler keeps only one of the tests.
void gim_nan_check(const uint site, const uint condition, const vec4 a, const vec4 b, const vec4 c) {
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
uvec4 gim_nan_summary(const vec4 color) {
    return uvec4(gim_worst_bits(color), gim_first_infinity, gim_first_undefined, 0);
}

#ifdef GIM_WATCH
void gim_nan_watch() { gim_noteworthy = false; }

void gim_nan_show(const uint site, const uint role, const uint rows, const uint columns,
                    const vec4 a, const vec4 b, const vec4 c, const vec4 d) {
    if (gim_noteworthy)
        gim_put_matrix(int(site), int(role), int(rows), int(columns), mat4(a, b, c, d));
}
#endif

void gim_keep_nan() {
    gim_nan_result(0u, gim_nan_operand(0u, vec4(0)), vec4(0));
    gim_nan_check(0u, 0u, vec4(0), vec4(0), vec4(0));
#ifdef GIM_FINITE_TAGS
    gim_nan_untag(vec4(0));
#endif
#ifdef GIM_WATCH
    gim_nan_watch();
    gim_nan_show(0u, 0u, 0u, 0u, vec4(0), vec4(0), vec4(0), vec4(0));
#endif
}
