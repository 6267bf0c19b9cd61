// Just enough lettering for the examples' labels. A glyph is six rows of five bits, top row first.
const int _ = 0, _A = 0x1d18fe31, _B = 0x3d1f463e, _C = 0x1f08420f, _D = 0x3d18c63e,
    _E = 0x3f0f421f, _F = 0x3f0f4210, _H = 0x231fc631, _I = 0x1c42108e, _J = 0x0210862e,
    _L = 0x2108421f, _M = 0x23bac631, _N = 0x239ace31, _O = 0x1d18c62e, _P = 0x3d18fa10,
    _R = 0x3d18fa51, _S = 0x1f07043e, _T = 0x3e421084, _U = 0x2318c62e, _V = 0x2318c544,
    _W = 0x2318d771, _Y = 0x23151084, _MINUS = 0x00003800, _DOT = 0x00000004;
const int DIGITS[10] = int[](0x19294a4c, 0x08c2108e, 0x1921111e, 0x3826085c, 0x25297842, 0x3d0e085c,
    0x190e4a4c, 0x3c221108, 0x19264a4c, 0x1929384c);

// A pixel's place in a grid of characters that is `lines` high, from the top left of the frame.
vec2 text_grid(vec2 fragCoord, float lines) {
    return vec2(1.5 * fragCoord.x, iResolution.y - fragCoord.y) * lines / iResolution.y;
}

// Each of these gives 1 on the ink and 0 off it. `p` is in characters from the text's top left.
float glyph(vec2 p, int bits) {
    ivec2 cell = ivec2(fract(p) * vec2(6, 9));
    return cell.x < 5 && cell.y < 6 ? float(bits >> (29 - cell.x - 5 * cell.y) & 1) : 0.0;
}

float word(vec2 p, int letters[6]) {
    bool inside = p.x >= 0.0 && p.x < 6.0 && floor(p.y) == 0.0;
    return inside ? glyph(p, letters[int(p.x)]) : 0.0;
}

// A sign, one digit and two decimals.
float number(vec2 p, float value) {
    int n = min(int(round(100.0 * abs(value))), 999);
    return word(p, int[](value < -0.005 ? _MINUS : _, DIGITS[n / 100], _DOT, DIGITS[n / 10 % 10],
                         DIGITS[n % 10], _));
}
