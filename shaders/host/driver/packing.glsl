// GLSL ES 3.00 has these, and core GLSL only from 4.20.
#ifdef GL_ARB_shading_language_packing
#extension GL_ARB_shading_language_packing : enable
#endif

#ifndef GL_ARB_shading_language_packing
#define packHalf2x16 gim_pack_half
#define unpackHalf2x16 gim_unpack_half
#define packSnorm2x16 gim_pack_snorm
#define unpackSnorm2x16 gim_unpack_snorm

uint gim_half_bits(float value) {
    uint bits = floatBitsToUint(value), size = bits & 0x7fffffffu;
    uint rounded = (size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13;
    uint magnitude = size > 0x7f800000u ? 0x7e00u
                   : size < 0x38800000u ? uint(roundEven(abs(value) * 16777216.0))
                                        : min(rounded, 0x7c00u);
    return bits >> 16 & 0x8000u | magnitude;
}

float gim_half_value(uint bits) {
    uint size = bits & 0x7fffu;
    uint magnitude = size < 0x400u ? floatBitsToUint(float(size) / 16777216.0)
                                   : (size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u);
    return uintBitsToFloat((bits & 0x8000u) << 16 | magnitude);
}

uint gim_pack_half(vec2 v) { return gim_half_bits(v.x) | gim_half_bits(v.y) << 16; }
vec2 gim_unpack_half(uint bits) { return vec2(gim_half_value(bits), gim_half_value(bits >> 16)); }

uint gim_pack_snorm(vec2 v) {
    uvec2 bits = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)));
    return bits.x & 0xffffu | bits.y << 16;
}

vec2 gim_unpack_snorm(uint bits) {
    return max(vec2(ivec2(bits << 16, bits) >> 16) / 32767.0, -1.0);
}
#endif
