/* The built-in functions that turn floats into bits and back. */
#include <cglm/util.h>

#include "compile/constants/builtins.h"

enum {
    HALF_SIGN_BIT = 0x8000,
    HALF_FRACTION_BITS = 10,
    HALF_MIN_EXPONENT = -14,
    HALF_OVERFLOW = 65536, /* the number whose encoding would be that of infinity */
};

static uint32_t float_bits(double number) {
    union {
        float real;
        uint32_t bits;
    } word = {.real = (float)number};
    return word.bits;
}

static double float_bits_to_int(double x) {
    return gim_scalar_from_bits(GIM_INT, float_bits(x));
}

static double float_bits_to_uint(double x) {
    return float_bits(x);
}

static double bits_to_float(double integer) {
    return gim_scalar_from_bits(GIM_FLOAT, (uint32_t)(int64_t)integer);
}

static uint32_t to_snorm(float x) {
    return (uint16_t)(int)roundf(glm_clamp(x, -1, 1) * INT16_MAX);
}

static float from_snorm(uint32_t bits) {
    return fmaxf((float)(int16_t)bits / INT16_MAX, -1);
}

static uint32_t to_unorm(float x) {
    return (uint32_t)roundf(glm_clamp(x, 0, 1) * UINT16_MAX);
}

static float from_unorm(uint32_t bits) {
    return (float)bits / UINT16_MAX;
}

/* Rounds to the nearest 16-bit float, and ties to the even one. */
static uint32_t to_half(float x) {
    float magnitude = fminf(fabsf(x), HALF_OVERFLOW);
    bool is_subnormal = magnitude < ldexpf(1, HALF_MIN_EXPONENT);
    int exponent = is_subnormal ? HALF_MIN_EXPONENT : ilogbf(magnitude);
    uint32_t significand = (uint32_t)rintf(ldexpf(magnitude, HALF_FRACTION_BITS - exponent));
    /* The exponent field is one too small, until a normal number's leading bit is added to it. */
    uint32_t bits = ((uint32_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand;
    return signbit(x) ? bits | HALF_SIGN_BIT : bits;
}

/* The first component of a vec2 goes in the low 16 bits of a uint, and the second in the high. */
static bool pack(uint32_t (*encode)(float), const gim_value *vector, gim_value *result) {
    if (vector->rows != 2)
        return false;
    uint32_t low = encode((float)vector->data[0]);
    uint32_t high = encode((float)vector->data[1]);
    *result = gim_scalar_value(GIM_UINT, (high << 16) | low);
    return true;
}

static bool unpack(float (*decode)(uint32_t), const gim_value *packed, gim_value *result) {
    if (!gim_value_is_scalar(packed))
        return false;
    uint32_t bits = (uint32_t)packed->data[0];
    *result = (gim_value){.scalar = GIM_FLOAT, .rows = 2, .columns = 1};
    result->data[0] = decode(bits & UINT16_MAX);
    result->data[1] = decode(bits >> 16);
    return true;
}

static bool pack_snorm(const gim_value *vector, gim_value *result) {
    return pack(to_snorm, vector, result);
}

static bool pack_unorm(const gim_value *vector, gim_value *result) {
    return pack(to_unorm, vector, result);
}

static bool pack_half(const gim_value *vector, gim_value *result) {
    return pack(to_half, vector, result);
}

static bool unpack_snorm(const gim_value *packed, gim_value *result) {
    return unpack(from_snorm, packed, result);
}

static bool unpack_unorm(const gim_value *packed, gim_value *result) {
    return unpack(from_unorm, packed, result);
}

static bool unpack_half(const gim_value *packed, gim_value *result) {
    return unpack(gim_half_value, packed, result);
}

const gim_builtin gim_packing_builtins[] = {
    {.name = "floatBitsToInt", .arity = 1, .gives = GIM_GIVES_INTS, .exact1 = float_bits_to_int},
    {.name = "floatBitsToUint", .arity = 1, .gives = GIM_GIVES_UINTS, .exact1 = float_bits_to_uint},
    {.name = "intBitsToFloat",
     .arity = 1,
     .takes = GIM_TAKES_INTS,
     .gives = GIM_GIVES_FLOATS,
     .exact1 = bits_to_float},
    {.name = "uintBitsToFloat",
     .arity = 1,
     .takes = GIM_TAKES_UINTS,
     .gives = GIM_GIVES_FLOATS,
     .exact1 = bits_to_float},
    {.name = "packSnorm2x16", .arity = 1, .whole = pack_snorm},
    {.name = "packUnorm2x16", .arity = 1, .whole = pack_unorm},
    {.name = "packHalf2x16", .arity = 1, .whole = pack_half},
    {.name = "unpackSnorm2x16", .arity = 1, .takes = GIM_TAKES_UINTS, .whole = unpack_snorm},
    {.name = "unpackUnorm2x16", .arity = 1, .takes = GIM_TAKES_UINTS, .whole = unpack_unorm},
    {.name = "unpackHalf2x16", .arity = 1, .takes = GIM_TAKES_UINTS, .whole = unpack_half},
    {0},
};
