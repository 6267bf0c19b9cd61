// How far the walk through the spaces has come, from 0 to 4 and back, resting at each.
float walk() {
    float steps = 4.0 - abs(mod(0.4 * iTime, 8.0) - 4.0);
    return floor(steps) + smoothstep(0.25, 0.75, fract(steps));
}
