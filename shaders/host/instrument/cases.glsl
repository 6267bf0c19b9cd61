// The inputs of property tests. Each case is a square of pixels, gim_case_side a side.
uniform int gim_test;
uniform uint gim_case_side;
uniform uint gim_seed;
uniform vec2 gim_range;

uint gim_draws;

// Depends only on the seed, the case and how many numbers came before.
uint gim_random_bits() {
    uvec2 place = uvec2(gim_frag_coord.xy) / gim_case_side;
    uint number = place.x + place.y * (uint(gim_frame_size.x) / gim_case_side);
    uint bits = gim_seed * 0x9e3779b9u + number;
    gim_draws++;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du + gim_draws * 0x85ebca6bu;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    return bits ^ (bits >> 15);
}

// Faults gather at special values, so one draw in sixteen is 0, 1, -1 or an end of the range.
float gim_random_float() {
    uint bits = gim_random_bits();
    uint pick = bits & 255u;
    float even = gim_range.x + (gim_range.y - gim_range.x) * (float(bits >> 8) / 16777216.0);
    float special = gim_range.y;
    special = pick < 14u ? gim_range.x : special;
    special = pick < 12u ? -1.0 : special;
    special = pick < 10u ? 1.0 : special;
    special = pick < 8u ? 0.0 : special;
    return clamp(pick < 16u ? special : even, gim_range.x, gim_range.y);
}

int gim_random_int() {
    return int(clamp(floor(gim_random_float() + 0.5), ceil(gim_range.x), floor(gim_range.y)));
}
uint gim_random_uint() { return gim_random_bits(); }
bool gim_random_bool() { return gim_random_bits() >= 0x80000000u; }
