// See wrapper_head.glsl.
#ifdef GIM_WRAPS
#undef main
#undef discard

#ifdef GIM_COUNTS
void gim_report_loops() {
    if (gim_reporting == GIM_REPORT_NOTHING) return;
#ifdef GIM_COUNT_CUTS
    int iterations = 0;
    do iterations++; while (iterations < gim_two);
    if (iterations < gim_two) atomicCounterIncrement(gim_counters[GIM_COUNTER_CUTS]);
#endif
#ifdef GIM_COUNT_STOPS
    if (gim_loop_iterations == 0u || !gim_loops_stopped) return;
    if (atomicCounterIncrement(gim_counters[GIM_COUNTER_STOPS]) != 0u) return;
    // The first to be stopped names its loop. A counter can only count, so that takes two digits.
    atomicCounterIncrement(gim_counters[GIM_COUNTER_FAILED]);
    uint loop = 2u * gim_longest_loop + uint(GIM_IS_VERTEX);
    for (uint i = 0u; i < loop / uint(GIM_COUNTER_BASE); i++)
        atomicCounterIncrement(gim_counters[GIM_COUNTER_HIGH]);
    for (uint i = 0u; i < loop % uint(GIM_COUNTER_BASE); i++)
        atomicCounterIncrement(gim_counters[GIM_COUNTER_LOW]);
#endif
}
#endif

void main() {
#ifdef GIM_COUNT_STOPS
    // Once the draw has failed, the rest of it runs no loops, so that it ends soon.
    if (gim_reporting != GIM_REPORT_NOTHING)
        gim_loops_stopped = atomicCounter(gim_counters[GIM_COUNTER_FAILED]) == 1u;
#endif
    gim_inner_main();
#ifdef GIM_COUNTS
    gim_report_loops();
#endif
#ifdef GIM_DISCARD_STOPS
    if (gim_reporting == GIM_REPORT_STOPS && gim_loops_stopped) discard;
    if (gim_reporting == GIM_REPORT_ONLY_STOPS && !gim_loops_stopped) discard;
#endif
#ifdef GIM_ONE_COPY
    if (gim_two < 0) discard;
#endif
}
#endif
