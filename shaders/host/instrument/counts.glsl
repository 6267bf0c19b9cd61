// Counts the runs of statements. A draw reads the counters from gim_first_counter on, as many as fit
// in GIM_COUNTER_WORDS words at gim_counter_bits each. The last word holds their sum, which shows
// whether one has overflowed.
uniform uint gim_first_counter, gim_counter_bits;

uvec4 gim_counts = uvec4(0);

// The instrument's pass replaces the calls of this with additions to variables of its own.
void gim_step(const int statement) {}

void gim_pack_counter(const uint counter, const uint runs) {
    uint offset = (counter - gim_first_counter) * gim_counter_bits;
    uint word = offset >> 5;
    uvec3 field = uvec3(equal(uvec3(word), uvec3(0, 1, 2))) << (offset & 31u);
    gim_counts += uvec4(field, word < uint(GIM_COUNTER_WORDS)) * runs;
}

// The pass replaces the call of this with one of gim_pack_counter for each counter.
void gim_pack_counters() {}

uvec4 gim_counts_output() {
    gim_pack_counters();
    return gim_counts;
}

#include <host/instrument/cases.glsl>

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report)
#include <host/instrument/expect.glsl>
#endif
