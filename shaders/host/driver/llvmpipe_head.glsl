// Two remedies for llvmpipe, which llvmpipe_tail.glsl applies around the shader's own main.
// render/program.c switches each on, and sets gim_two to 2, which the compiler cannot know.
//
// GIM_CUT_LOOPS: some versions give an invocation a budget of loop iterations, and once it is spent let
// each later loop run just once. A loop of two iterations at the very end shows whether it was.
//
// GIM_ONE_COPY: a shader that cannot discard is compiled twice, once for whole tiles. A discard
// that never happens saves that time, for a program that draws few pixels.
#if defined(GIM_CUT_LOOPS) || defined(GIM_ONE_COPY)
uniform int gim_two;
#define main gim_inner_main
#endif

#ifdef GIM_CUT_LOOPS
layout(binding = 0) uniform atomic_uint gim_cut_count;

void gim_check_loops() {
    int iterations = 0;
    do iterations++; while (iterations < gim_two);
    if (iterations < gim_two) atomicCounterIncrement(gim_cut_count);
}

#define discard { gim_check_loops(); discard; }
#endif
