// Counts the runs of statements. A draw reads the counters from gim_first_counter on, as many as fit
// in GIM_COUNTER_WORDS words at gim_counter_bits each. The last word holds their sum, which shows
// whether one has overflowed.
uniform uint gim_first_counter, gim_counter_bits;

uvec4 gim_counts = uvec4(0);
bool gim_is_discarded = false;

// The instrument's pass changes the argument from the number of a statement to that of its counter.
void gim_step(const int counter) {
    uint offset = (uint(counter) - gim_first_counter) * gim_counter_bits;
    uint word = offset >> 5;
    uvec3 field = uvec3(equal(uvec3(word), uvec3(0, 1, 2))) << (offset & 31u);
    gim_counts += uvec4(field, word < uint(GIM_COUNTER_WORDS)) * uint(!gim_is_discarded);
}

#include <host/instrument/cases.glsl>

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report)
#include <host/instrument/expect.glsl>
#endif
