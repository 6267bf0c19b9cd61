// See llvmpipe_head.glsl.
#if defined(GIM_CUT_LOOPS) || defined(GIM_ONE_COPY)
#undef main
#undef discard
void main() {
    gim_inner_main();
#ifdef GIM_CUT_LOOPS
    gim_check_loops();
#endif
#ifdef GIM_ONE_COPY
    if (gim_two < 0) discard;
#endif
}
#endif
