// What a test's verdict is made from.
uint gim_assertions, gim_failures;

#include <host/instrument/cases.glsl>

#ifdef GIM_EXPECT
#define GIM_JUDGE(holds, report) gim_assertions++; gim_failures += uint(!(holds));
#include <host/instrument/expect.glsl>
#endif
