// The statements that one pixel runs, laid out as compile/instrument/step_table.h says.
#include <host/instrument/stream.glsl>
#include <host/instrument/cases.glsl>

// The pass replaces each call of this with code that reports.
void gim_step(const int statement) {}

uvec4 gim_steps_output(const vec4 color) {
    if (gim_wanted_record == GIM_ASK_FOR_COLOR) return floatBitsToUint(color);
    if (gim_wanted_record == GIM_ASK_FOR_LENGTH) return uvec4(gim_record_count, 1, gim_is_discarded, 0);
    return gim_record;
}

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report) if (!(holds)) gim_emit(uvec4(GIM_SITE_FAILED_ASSERTION));
#include <host/instrument/expect.glsl>
#endif
