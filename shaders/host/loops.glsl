// Called by instrumented loops, which all end once gim_loops_stopped is set.
uint gim_loop_turns;
bool gim_loops_stopped;

// Of the loops with no known bound, the site of the one that ran longest without a break.
uint gim_longest_loop, gim_longest_run;

// `run` counts the turns since this loop was entered. Returns the new count.
uint gim_loop_turn(const uint site, const uint run) {
    gim_loop_turns++;
    gim_loops_stopped = gim_loop_turns > GIM_LOOP_CAP;
#ifdef GIM_COST
    if (site != 0u && run >= gim_longest_run) {
        gim_longest_run = run;
        gim_longest_loop = site;
    }
#endif
    return run + 1u;
}
