// Some versions of llvmpipe give an invocation a budget of loop turns, and once it is spent let each
// later loop run just once. A loop of two turns at the very end therefore shows whether it was.
#ifdef GIM_CUT_LOOPS
layout(binding = 0) uniform atomic_uint gim_cut_count;
uniform int gim_two;

void gim_check_loops() {
    int turns = 0;
    do turns++; while (turns < gim_two);
    if (turns < gim_two) atomicCounterIncrement(gim_cut_count);
}

#define main gim_unchecked_main
#define discard { gim_check_loops(); discard; }
#endif
