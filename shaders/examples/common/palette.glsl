// Colours in linear light, and the direction of the lamp.
const vec3 CORAL = vec3(0.95, 0.2, 0.1), GOLD = vec3(1, 0.6, 0.08), TEAL = vec3(0.03, 0.6, 0.6);
const vec3 BLUE = vec3(0.12, 0.3, 1), CHALK = vec3(0.85, 0.85, 0.8), SLATE = vec3(0.2, 0.23, 0.33);
const vec3 LAMP = vec3(-0.36, 0.8, 0.48);

vec3 palette(int n) {
    return vec3[](CORAL, TEAL, GOLD, BLUE, CHALK)[n % 5];
}

// Red, green and blue, for x, y and z.
vec3 axis_color(int axis) {
    return mat3(1, 0.16, 0.2, 0.25, 0.85, 0.15, 0.2, 0.42, 1)[axis];
}
