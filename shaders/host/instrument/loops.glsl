// Called by counted loops, which all end once gim_loops_stopped is set. driver/wrapper_tail.glsl
// uses three of these globals, by name.
uint gim_loop_iterations;
bool gim_loops_stopped;

// Of the loops with no known bound, the site of the one that ran longest without a break.
uint gim_longest_loop, gim_longest_run;

// The stages have separate limits, since not every driver lets a vertex report that it was stopped.
#ifdef GIM_VERTEX
#define gim_max_iterations gim_max_vertex_iterations
#endif
uniform uint gim_max_iterations;

// `run` counts the iterations since this loop was entered. Returns the new count.
uint gim_count_iteration(const uint site, const uint run) {
    gim_loop_iterations++;
    gim_loops_stopped = gim_loop_iterations > gim_max_iterations;
    if (site != 0u && run >= gim_longest_run) {
        gim_longest_run = run;
        gim_longest_loop = site;
    }
    return run + 1u;
}
