// Shows a texture over the whole viewport, with NaN in magenta and infinity in cyan.
uniform sampler2D source;
uniform vec2 size;
out vec4 color;

void main() {
    vec4 c = texelFetch(source, ivec2(gl_FragCoord.xy * vec2(textureSize(source, 0)) / size), 0);
    uvec4 bits = floatBitsToUint(c) & 0x7fffffffu;
    uint worst = max(max(bits.x, bits.y), max(bits.z, bits.w));
    const uint infinity = 0x7f800000u;
    color = c;
    if (worst == infinity) color = vec4(0, 1, 1, 1);
    if (worst > infinity) color = vec4(1, 0, 1, 1);
}
