// Comes before a gl-transitions file.

uniform float progress;
uniform sampler2D from, to;

vec4 getFromColor(vec2 uv) { return textureLod(from, uv, 0.0); }
vec4 getToColor(vec2 uv) { return textureLod(to, uv, 0.0); }
