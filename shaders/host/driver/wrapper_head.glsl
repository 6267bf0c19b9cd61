// With wrapper_tail.glsl, this puts code before and after the shader's own main. render/program.c
// switches each part on, and sets gim_two to 2, which the compiler cannot know.
//
// GIM_COUNT_CUTS: some versions of llvmpipe give an invocation a budget of loop iterations, and once
// it is spent let each later loop run just once. A loop of two iterations at the very end shows
// whether it was.
//
// GIM_COUNT_STOPS: reports a loop that instrument/loops.glsl has stopped, through atomic counters.
//
// GIM_DISCARD_STOPS: the same for a driver with no counters, through an occlusion query.
//
// GIM_ONE_COPY: llvmpipe compiles a shader that cannot discard twice, once for whole tiles. A discard
// that never happens saves that time, for a program that draws few pixels.
#if defined(GIM_COUNT_CUTS) || defined(GIM_COUNT_STOPS)
#define GIM_COUNTS
layout(binding = 0) uniform atomic_uint gim_counters[GIM_COUNTER_COUNT];
void gim_report_loops();
#define discard { gim_report_loops(); discard; }
#endif

#ifdef GIM_DISCARD_STOPS
#define discard { if (gim_reporting != GIM_REPORT_ONLY_STOPS || !gim_loops_stopped) discard; }
#endif

#if defined(GIM_COUNTS) || defined(GIM_DISCARD_STOPS) || defined(GIM_ONE_COPY)
#define GIM_WRAPS
uniform int gim_two, gim_reporting;
#define main gim_inner_main
#endif
