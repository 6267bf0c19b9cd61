// A stream with one bit for each visit, lowest first. Its count is of the visits.
#include <host/instrument/stream.glsl>
#include <host/instrument/cases.glsl>

void gim_visit() {}

void gim_print(const int site, const bool holds) {
    int bit = gim_record_count - GIM_BITS_PER_RECORD * gim_wanted_record;
    uvec4 is_its_word = uvec4(equal(ivec4(bit >> 5), ivec4(0, 1, 2, 3)));
    gim_record |= is_its_word * (uint(holds) << (bit & 31));
    gim_record_count++;
}

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report)
#include <host/instrument/expect.glsl>
#endif
