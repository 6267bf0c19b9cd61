#include "compile/llvmpipe/llvmpipe.h"

#include "compile/llvmpipe/passes.h"
#include "compile/spirv/size.h"
#include "compile/spirv/ssa.h"

/* Instructions. Beyond this, the speed passes take longer than they save. */
enum { MAX_TUNED_SIZE = 60000 };

static gim_tuned_module tune(const gim_module *module, gim_tuning tuning) {
    gim_tuned_module nothing = {0};
    if (!gim_module_has(module, SpvOpLoopMerge) || gim_inlined_size(module) > MAX_TUNED_SIZE)
        return nothing;
    g_autoptr(gim_module) copy = gim_inline_to_ssa(module);
    if (!copy)
        return nothing;
    gim_regroup_matrix_products(copy);
    gim_module_observe(copy, "inline");

    bool hoisted = false;
    if (tuning.hoists) {
        hoisted = gim_hoist_invariants(copy);
        gim_module_observe(copy, "hoist");
    }
    bool paired = false;
    if (tuning.pairs) {
        paired = gim_pair_pixels(copy);
        gim_module_observe(copy, "pair");
    }
    if (!hoisted && !paired)
        return nothing;
    return (gim_tuned_module){.module = g_steal_pointer(&copy), .paired = paired};
}

gim_driver_passes gim_llvmpipe_passes(gim_target target, gim_tuning tuning) {
    gim_driver_passes passes = {0};
    if (target.hides_zero_divisors)
        passes.after_compiling = gim_hide_zero_divisors;
    if (target.limits_nesting)
        passes.after_zeroing = gim_limit_nesting;
    if (target.tests_loops_at_top)
        passes.after_survey = gim_test_loops_at_top;
    if (gim_tuning_is_on(tuning))
        passes.tune = tune;
    return passes;
}
