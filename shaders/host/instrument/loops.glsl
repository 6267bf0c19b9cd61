// Called by counted loops, which all end once gim_loops_stopped is set.
uint gim_loop_iterations;
bool gim_loops_stopped;

// Of the loops with no known bound, the site of the one that ran longest without a break.
uint gim_longest_loop, gim_longest_run;

// `run` counts the iterations since this loop was entered. Returns the new count.
uint gim_count_iteration(const uint site, const uint run) {
    gim_loop_iterations++;
    gim_loops_stopped = gim_loop_iterations > uint(GIM_LOOP_CAP);
#ifdef GIM_FIND_LONGEST_LOOP
    if (site != 0u && run >= gim_longest_run) {
        gim_longest_run = run;
        gim_longest_loop = site;
    }
#endif
    return run + 1u;
}
