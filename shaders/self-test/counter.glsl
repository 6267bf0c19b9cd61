// Adds to its own last frame. The sums need all the bits of a float, and leave the range 0 to 1.
#iChannel0 "self"

void mainImage(out vec4 color, in vec2 pixel) {
    color = texelFetch(iChannel0, ivec2(pixel), 0) + vec4(floor(pixel), -1, 524289);
}
