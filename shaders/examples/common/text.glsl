// Labels. Each box asks whether the pixel is inside it, and its words then pick the one character
// that the pixel is in. So a pixel draws one glyph, however much text there is:
//
//     text_begin(fragCoord, 20.0);
//     if (label(position, vec2(0, 1), 5, GOLD)) word(_h, _e, _l, _l, _o);
//     color = text_over(color);
#include <gimbal/camera.glsl>
#include "font.glsl"

// A character's cell in the font's units, and where the glyph's origin is in it.
const vec2 CELL = vec2(13, 24), CELL_ORIGIN = vec2(2.5, 6.5);

vec2 text_pixel;
vec2 text_size;      // of a cell, in pixels
vec2 text_place;     // of the pixel in its box, in cells from the top left
vec3 text_color;
int text_column;     // of the pixel, counted from the next character to be written
int text_character;

// Sizes the text so that the frame holds that many lines, or more if it is narrower than 4:3.
void text_begin(vec2 fragCoord, float lines) {
    text_pixel = fragCoord;
    text_size = CELL / CELL.y * min(iResolution.y, 0.75 * iResolution.x) / lines;
    text_place = vec2(0);
    text_color = vec3(0);
    text_character = _;
}

// Opens a box of columns and rows, centred `offset` cells from `anchor`, a pixel. It hides any
// earlier box. Write in it only if this returns true.
bool text_box(vec2 anchor, vec2 offset, vec2 cells, vec3 color) {
    vec2 from_center = (text_pixel - anchor) / text_size - offset;
    bool inside = all(lessThan(abs(from_center), 0.5 * cells));
    if (inside) {
        text_place = 0.5 * cells + vec2(1, -1) * from_center;
        text_color = color;
        text_column = int(text_place.x);
        text_character = _;
    }
    return inside;
}

// A box of one row that follows a point of the world, unless that is behind the host's camera.
bool label(vec3 position, vec2 offset, int columns, vec3 color) {
    vec4 clip = iProjection * (iView * vec4(position, 1));
    vec2 anchor = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-6)) * iResolution.xy;
    return text_box(anchor, offset, vec2(columns, clip.w > 0.0), color);
}

// Writes up to four characters, packed a byte each.
void letters(int count, int characters) {
    int character = characters >> 8 * (text_column & 3) & 255;
    text_character = uint(text_column) < uint(count) ? character : text_character;
    text_column -= count;
}

// Each of these writes a word, and the space after it. `text_column++` takes the space back.
void word(int a) { letters(2, a); }
void word(int a, int b) { letters(3, a | b << 8); }
void word(int a, int b, int c) { letters(4, a | b << 8 | c << 16); }
void word(int a, int b, int c, int d) {
    letters(4, a | b << 8 | c << 16 | d << 24);
    text_column--;
}
void word(int a, int b, int c, int d, int e) {
    letters(4, a | b << 8 | c << 16 | d << 24);
    word(e);
}
void word(int a, int b, int c, int d, int e, int f) {
    letters(4, a | b << 8 | c << 16 | d << 24);
    word(e, f);
}
void word(int a, int b, int c, int d, int e, int f, int g) {
    letters(4, a | b << 8 | c << 16 | d << 24);
    word(e, f, g);
}

// For 0 to 7. Unlike pow(), it is exact.
float power_of_ten(int n) {
    return ((n & 1) != 0 ? 1e1 : 1.0) * ((n & 2) != 0 ? 1e2 : 1.0) * ((n & 4) != 0 ? 1e4 : 1.0);
}

// Writes a value with two decimals, at the right of 5 to 7 columns. One that does not fit is
// crossed out.
void number(float value, int columns) {
    float hundredths = round(100.0 * abs(value));
    bool negative = value < 0.0 && hundredths > 0.0;
    int from_right = columns - 1 - text_column;
    int place = from_right - int(from_right > 2);
    float leading = (hundredths + 0.5) / power_of_ten(place);

    int character = _0 + int(leading - 10.0 * floor(0.1 * leading));
    if (place > 2 && leading < 1.0)
        character = negative && (place == 3 || leading > 0.1) ? _MINUS : _;
    if (from_right == 2)
        character = _STOP;
    if (hundredths >= power_of_ten(columns - 1 - int(negative)))
        character = _TIMES;

    if (text_column >= 0 && text_column < columns)
        text_character = character;
    text_column -= columns;
}

// Draws the pixel's character, with a dark edge so that it can be read over anything.
vec3 text_over(vec3 behind) {
    vec2 p = vec2(fract(text_place.x), 1.0 - fract(text_place.y)) * CELL - CELL_ORIGIN;
    float d = glyph_distance(p, text_character);
    float ink = clamp(0.7 + (0.95 - d) * text_size.y / CELL.y, 0.0, 1.0);
    return mix(behind * mix(0.15, 1.0, smoothstep(1.5, 2.5, d)), text_color, ink * ink);
}
