#include "render/quirks.h"

#include "base/base.h"

/* The first row applies whose `renderer` is a glob pattern for the driver's, and whose `version`
 * occurs in the driver's. */
static const struct {
    const char *renderer;
    const char *version;
    gim_quirks quirks;
} DRIVERS[] = {
    {.renderer = "llvmpipe*",
     .version = "Mesa 22.",
     .quirks = {.is_software = true,
                .cuts_loops = true,
                .counts_cut_loops = true,
                .compiles_loops_slowly = true,
                .compiles_twice = true,
                .target = GIM_TARGET_LLVMPIPE,
                .tuning = {.hoists = true, .pairs = true}}},
    {.renderer = "llvmpipe*",
     .version = "",
     .quirks = {.is_software = true,
                .counts_cut_loops = true,
                .compiles_twice = true,
                .target = GIM_TARGET_LLVMPIPE,
                .tuning = {.hoists = true, .pairs = true}}},
    /* Zink on lavapipe has another compiler in front of llvmpipe's back end, which still has its
     * faults. The speed passes have not been measured there. */
    {.renderer = "zink*llvmpipe*",
     .version = "",
     .quirks = {.is_software = true, .counts_cut_loops = true, .target = GIM_TARGET_LLVMPIPE}},
    {.renderer = "softpipe*",
     .version = "",
     .quirks = {.is_software = true, .target = {.limits_nesting = true}}},
};

gim_quirks gim_quirks_of_driver(const char *renderer, const char *version) {
    for (int i = 0; i < GIM_COUNT(DRIVERS); i++)
        if (g_pattern_match_simple(DRIVERS[i].renderer, renderer) &&
            strstr(version, DRIVERS[i].version))
            return DRIVERS[i].quirks;
    return (gim_quirks){0};
}
