// A monospaced font of strokes, so it is smooth at any size. text.glsl sets words in it.
// A letter is 8 units wide and stands on y = 0. Small letters are 10 high, and capitals 14.

// A stroke is a line between two points, or some quarters of the rounded box that they span.
const int NE = 1, NW = 2, SE = 4, SW = 8;
const int NORTH = NE | NW, SOUTH = SE | SW, EAST = NE | SE, WEST = NW | SW, RING = NORTH | SOUTH;
#define ARC(x0, y0, x1, y1, quarters) \
    ((x0 + 16) | (y0 + 16) << 6 | (x1 + 16) << 12 | (y1 + 16) << 18 | (quarters) << 24)
#define LINE(x0, y0, x1, y1) ARC(x0, y0, x1, y1, 0)

// Each character's place in GLYPHS. A lone underscore is the space.
const int _ = 0, _0 = 1, _1 = 2, _2 = 3, _3 = 4, _4 = 5, _5 = 6, _6 = 7, _7 = 8, _8 = 9, _9 = 10;
const int _A = 11, _B = 12, _C = 13, _D = 14, _E = 15, _F = 16, _G = 17, _H = 18, _I = 19, _J = 20,
          _K = 21, _L = 22, _M = 23, _N = 24, _O = 25, _P = 26, _Q = 27, _R = 28, _S = 29, _T = 30,
          _U = 31, _V = 32, _W = 33, _X = 34, _Y = 35, _Z = 36;
const int _a = 37, _b = 38, _c = 39, _d = 40, _e = 41, _f = 42, _g = 43, _h = 44, _i = 45, _j = 46,
          _k = 47, _l = 48, _m = 49, _n = 50, _o = 51, _p = 52, _q = 53, _r = 54, _s = 55, _t = 56,
          _u = 57, _v = 58, _w = 59, _x = 60, _y = 61, _z = 62;
const int _STOP = 63, _COMMA = 64, _DOT = 65, _MINUS = 66, _PLUS = 67, _EQUALS = 68, _TIMES = 69,
          _SLASH = 70, _ARROW = 71;

// Up to four strokes each.
const ivec4 GLYPHS[] = ivec4[](
    ivec4(0), // space
    ivec4(ARC(0, 0, 8, 14, RING), 0, 0, 0), // 0
    ivec4(LINE(1, 11, 4, 14), LINE(4, 14, 4, 0), LINE(1, 0, 7, 0), 0), // 1
    ivec4(ARC(0, 6, 8, 14, NORTH | SE), ARC(0, -6, 8, 6, NW), LINE(0, 0, 8, 0), 0), // 2
    ivec4(ARC(0, 7, 8, 14, NORTH | SE), ARC(0, 0, 8, 7, SOUTH | NE), 0, 0), // 3
    ivec4(LINE(6, 0, 6, 14), LINE(6, 14, -1, 4), LINE(-1, 4, 8, 4), 0), // 4
    ivec4(LINE(7, 14, 1, 14), LINE(1, 14, 0, 8), ARC(-8, 0, 8, 8, EAST), 0), // 5
    ivec4(ARC(0, 0, 8, 9, RING), ARC(0, -4, 12, 14, NW), 0, 0), // 6
    ivec4(LINE(0, 14, 8, 14), LINE(8, 14, 3, 0), 0, 0), // 7
    ivec4(ARC(0, 0, 8, 8, RING), ARC(1, 8, 7, 14, RING), 0, 0), // 8
    ivec4(ARC(0, 5, 8, 14, RING), ARC(-4, 0, 8, 18, SE), 0, 0), // 9
    ivec4(LINE(0, 0, 4, 14), LINE(4, 14, 8, 0), LINE(1, 4, 7, 4), 0), // A
    ivec4(LINE(0, 0, 0, 14), ARC(-7, 8, 7, 14, EAST), ARC(-8, 0, 8, 8, EAST), 0), // B
    ivec4(ARC(0, 0, 16, 14, WEST), 0, 0, 0), // C
    ivec4(LINE(0, 0, 0, 14), ARC(-8, 0, 8, 14, EAST), 0, 0), // D
    ivec4(LINE(0, 0, 0, 14), LINE(0, 14, 8, 14), LINE(0, 7, 6, 7), LINE(0, 0, 8, 0)), // E
    ivec4(LINE(0, 0, 0, 14), LINE(0, 14, 8, 14), LINE(0, 7, 6, 7), 0), // F
    ivec4(ARC(0, 0, 14, 14, NW), ARC(0, 0, 8, 14, SOUTH), LINE(5, 7, 8, 7), 0), // G
    ivec4(LINE(0, 0, 0, 14), LINE(8, 0, 8, 14), LINE(0, 7, 8, 7), 0), // H
    ivec4(LINE(4, 0, 4, 14), LINE(1, 14, 7, 14), LINE(1, 0, 7, 0), 0), // I
    ivec4(ARC(-7, 0, 7, 28, SE), LINE(2, 14, 7, 14), 0, 0), // J
    ivec4(LINE(0, 0, 0, 14), LINE(0, 5, 8, 14), LINE(3, 8, 8, 0), 0), // K
    ivec4(LINE(0, 0, 0, 14), LINE(0, 0, 8, 0), 0, 0), // L
    ivec4(LINE(-1, 0, 0, 14), LINE(0, 14, 4, 5), LINE(4, 5, 8, 14), LINE(8, 14, 9, 0)), // M
    ivec4(LINE(0, 0, 0, 14), LINE(0, 14, 8, 0), LINE(8, 0, 8, 14), 0), // N
    ivec4(ARC(-1, 0, 9, 14, RING), 0, 0, 0), // O
    ivec4(LINE(0, 0, 0, 14), ARC(-8, 6, 8, 14, EAST), 0, 0), // P
    ivec4(ARC(-1, 0, 9, 14, RING), LINE(5, 3, 9, -2), 0, 0), // Q
    ivec4(LINE(0, 0, 0, 14), ARC(-8, 6, 8, 14, EAST), LINE(4, 6, 8, 0), 0), // R
    ivec4(ARC(0, 7, 8, 14, NORTH | SW), ARC(0, 0, 8, 7, SOUTH | NE), 0, 0), // S
    ivec4(LINE(4, 0, 4, 14), LINE(-1, 14, 9, 14), 0, 0), // T
    ivec4(ARC(0, 0, 8, 28, SOUTH), 0, 0, 0), // U
    ivec4(LINE(0, 14, 4, 0), LINE(4, 0, 8, 14), 0, 0), // V
    ivec4(LINE(-1, 14, 1, 0), LINE(1, 0, 4, 9), LINE(4, 9, 7, 0), LINE(7, 0, 9, 14)), // W
    ivec4(LINE(0, 0, 8, 14), LINE(0, 14, 8, 0), 0, 0), // X
    ivec4(LINE(0, 14, 4, 6), LINE(8, 14, 4, 6), LINE(4, 6, 4, 0), 0), // Y
    ivec4(LINE(0, 14, 8, 14), LINE(8, 14, 0, 0), LINE(0, 0, 8, 0), 0), // Z
    ivec4(ARC(-6, -10, 8, 10, NE), ARC(0, 0, 16, 6, WEST), 0, 0), // a
    ivec4(LINE(0, 0, 0, 14), ARC(0, 0, 8, 10, RING), 0, 0), // b
    ivec4(ARC(0, 0, 14, 10, WEST), 0, 0, 0), // c
    ivec4(LINE(8, 0, 8, 14), ARC(0, 0, 8, 10, RING), 0, 0), // d
    ivec4(ARC(0, 0, 8, 10, NORTH), LINE(0, 5, 8, 5), ARC(0, 0, 14, 10, SW), 0), // e
    ivec4(ARC(3, -14, 13, 14, NW), LINE(0, 9, 7, 9), 0, 0), // f
    ivec4(ARC(0, 1, 8, 10, RING), ARC(-6, -4, 8, 24, SE), 0, 0), // g
    ivec4(LINE(0, 0, 0, 14), ARC(0, -10, 8, 10, NORTH), 0, 0), // h
    ivec4(LINE(1, 10, 4, 10), LINE(4, 10, 4, 0), LINE(1, 0, 7, 0), LINE(4, 14, 4, 15)), // i
    ivec4(LINE(2, 10, 6, 10), ARC(-4, -4, 6, 24, SE), LINE(6, 14, 6, 15), 0), // j
    ivec4(LINE(1, 0, 1, 14), LINE(1, 3, 8, 10), LINE(4, 6, 8, 0), 0), // k
    ivec4(LINE(1, 14, 4, 14), ARC(4, 0, 12, 28, SW), 0, 0), // l
    ivec4(LINE(-1, 0, -1, 10), ARC(-1, -10, 4, 10, NORTH), ARC(4, -10, 9, 10, NORTH), 0), // m
    ivec4(LINE(0, 0, 0, 10), ARC(0, -10, 8, 10, NORTH), 0, 0), // n
    ivec4(ARC(0, 0, 8, 10, RING), 0, 0, 0), // o
    ivec4(LINE(0, -4, 0, 10), ARC(0, 0, 8, 10, RING), 0, 0), // p
    ivec4(LINE(8, -4, 8, 10), ARC(0, 0, 8, 10, RING), 0, 0), // q
    ivec4(LINE(1, 0, 1, 10), ARC(1, 0, 15, 10, NW), 0, 0), // r
    ivec4(ARC(0, 5, 8, 10, WEST), LINE(4, 10, 7, 10), ARC(0, 0, 8, 5, EAST), LINE(4, 0, 0, 0)), // s
    ivec4(ARC(3, 0, 13, 26, SW), LINE(0, 10, 8, 10), 0, 0), // t
    ivec4(ARC(0, 0, 8, 20, SOUTH), LINE(8, 0, 8, 10), 0, 0), // u
    ivec4(LINE(0, 10, 4, 0), LINE(4, 0, 8, 10), 0, 0), // v
    ivec4(LINE(-1, 10, 1, 0), LINE(1, 0, 4, 8), LINE(4, 8, 7, 0), LINE(7, 0, 9, 10)), // w
    ivec4(LINE(0, 0, 8, 10), LINE(0, 10, 8, 0), 0, 0), // x
    ivec4(LINE(0, 10, 4, 0), LINE(8, 10, 3, -3), LINE(3, -3, 1, -4), 0), // y
    ivec4(LINE(0, 10, 8, 10), LINE(8, 10, 0, 0), LINE(0, 0, 8, 0), 0), // z
    ivec4(ARC(3, 0, 4, 1, RING), 0, 0, 0), // .
    ivec4(LINE(4, 1, 3, -3), 0, 0, 0), // ,
    ivec4(ARC(3, 6, 5, 8, RING), LINE(4, 7, 4, 7), 0, 0), // dot
    ivec4(LINE(1, 6, 7, 6), 0, 0, 0), // -
    ivec4(LINE(0, 6, 8, 6), LINE(4, 2, 4, 10), 0, 0), // +
    ivec4(LINE(0, 4, 8, 4), LINE(0, 9, 8, 9), 0, 0), // =
    ivec4(LINE(1, 3, 7, 9), LINE(1, 9, 7, 3), 0, 0), // times
    ivec4(LINE(1, -2, 7, 15), 0, 0, 0), // /
    ivec4(LINE(-1, 6, 9, 6), LINE(5, 10, 9, 6), LINE(5, 2, 9, 6), 0)); // arrow

float line_distance(vec2 p, vec2 from, vec2 to) {
    vec2 along = to - from;
    float t = clamp(dot(p - from, along) / (dot(along, along) + 1e-6), 0.0, 1.0);
    return distance(p, from + t * along);
}

float arc_distance(vec2 p, vec2 low, vec2 high, int quarters) {
    vec2 half_size = 0.5 * (high - low);
    p -= low + half_size;
    int quarter = int(p.x < 0.0) + 2 * int(p.y < 0.0);
    p = abs(p);

    float radius = min(min(half_size.x, half_size.y), 4.5);
    vec2 q = p - half_size + radius;
    if ((quarters >> quarter & 1) != 0)
        return abs(length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius);

    // In a quarter that is left out, the nearest ink is the end of the one beside, above or below.
    bool has_beside = (quarters >> (quarter ^ 1) & 1) != 0;
    bool has_stacked = (quarters >> (quarter ^ 2) & 1) != 0;
    return min(has_beside ? distance(p, vec2(0, half_size.y)) : 99.0,
               has_stacked ? distance(p, vec2(half_size.x, 0)) : 99.0);
}

// How far `p` is from the middle of the character's nearest stroke.
float glyph_distance(vec2 p, int character) {
    float nearest = 99.0;
    ivec4 strokes = GLYPHS[character];
    for (int i = 0; i < 4 && strokes.x != 0; i++) {
        vec4 ends = vec4(ivec4(strokes.x) >> ivec4(0, 6, 12, 18) & 63) - 16.0;
        int quarters = strokes.x >> 24;
        nearest = min(nearest, quarters == 0 ? line_distance(p, ends.xy, ends.zw)
                                             : arc_distance(p, ends.xy, ends.zw, quarters));
        strokes = strokes.yzwx;
    }
    return nearest;
}
