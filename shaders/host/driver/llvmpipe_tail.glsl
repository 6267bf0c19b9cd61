// See llvmpipe_head.glsl.
#ifdef GIM_LLVMPIPE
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
