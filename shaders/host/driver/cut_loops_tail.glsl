// See cut_loops_head.glsl.
#ifdef GIM_CUT_LOOPS
#undef main
void main() {
    gim_unchecked_main();
    gim_check_loops();
}
#endif
