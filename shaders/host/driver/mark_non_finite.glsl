// Shows a texture over the whole viewport, with NaN in magenta and infinity in cyan.
uniform sampler2D source;
uniform vec2 size;
out vec4 color;

void main() {
    vec4 c = texelFetch(source, ivec2(gl_FragCoord.xy * vec2(textureSize(source, 0)) / size), 0);
    uvec4 bits = floatBitsToUint(c) & 0x7fffffffu;
    uint worst = max(max(bits.x, bits.y), max(bits.z, bits.w));
    color = worst > 0x7f800000u ? vec4(1, 0, 1, 1) : worst == 0x7f800000u ? vec4(0, 1, 1, 1) : c;
}
