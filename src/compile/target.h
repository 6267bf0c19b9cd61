/* What one driver needs from the compiler. render/quirks.c says which driver needs what. */
#pragma once

#include <stdbool.h>

/* The workarounds that a driver needs to compute the right values. Zero is a driver with none. */
typedef struct {
    bool hides_zero_divisors; /* it gives garbage for a division by what it knows to be zero */
    bool limits_nesting;      /* it miscomputes branches that are nested deeply */
    bool tests_loops_at_top;  /* it miscomputes a loop that does not start with a test */
    bool wraps_main;          /* all its programs need host/driver/wrapper_head.glsl and its tail */
    bool is_webgl;            /* it takes GLSL ES 3.00, in place of 4.10 */
} gim_target;

/* The speed passes that help on a driver. Zero is none. */
typedef struct {
    bool hoists; /* move invariant work out of loops */
    bool pairs;  /* shade two pixels in each invocation */
} gim_tuning;

/* llvmpipe's workarounds, which are all that there are. */
#define GIM_TARGET_LLVMPIPE                                                                        \
    {                                                                                              \
        .hides_zero_divisors = true, .limits_nesting = true, .tests_loops_at_top = true,           \
        .wraps_main = true                                                                         \
    }

/* For callers that have no driver to ask: a shader that translates for this target translates for
 * every other. */
static inline gim_target gim_target_strictest(void) {
    return (gim_target)GIM_TARGET_LLVMPIPE;
}

static inline bool gim_target_equal(gim_target a, gim_target b) {
    return a.hides_zero_divisors == b.hides_zero_divisors && a.limits_nesting == b.limits_nesting &&
           a.tests_loops_at_top == b.tests_loops_at_top && a.wraps_main == b.wraps_main &&
           a.is_webgl == b.is_webgl;
}

static inline bool gim_tuning_is_on(gim_tuning tuning) {
    return tuning.hoists || tuning.pairs;
}
