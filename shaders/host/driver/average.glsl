// Averages samples in linear light. With a weight it gives one sample's share, to be added to a sum;
// with a weight of 0 it turns that sum back into a colour.
uniform sampler2D source;
uniform float weight;
uniform bool is_linear, has_alpha;
out vec4 color;

vec3 decode(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 encode(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

void main() {
    vec4 c = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    if (is_linear) {
        color = weight > 0.0 ? c * weight : c;
    } else if (weight > 0.0) {
        c = clamp(mix(c, vec4(0), isnan(c)), 0.0, 1.0);
        color = vec4(decode(c.rgb), 1) * (has_alpha ? c.a : 1.0) * weight;
    } else {
        color = vec4(encode(c.rgb / max(c.a, 1e-12)), c.a);
    }
}
