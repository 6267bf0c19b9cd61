/* The table of drivers' quirks, by the strings that real drivers give. */
#include "unit.h"

#include "render/quirks.h"

static const char LLVMPIPE[] = "llvmpipe (LLVM 15.0.6, 256 bits)";
static const char MESA_22[] = "4.5 (Core Profile) Mesa 22.3.6";
static const char MESA_26[] = "4.5 (Core Profile) Mesa 26.0.1";

static void assert_has_no_quirks(const char *renderer, const char *version) {
    gim_quirks quirks = gim_quirks_of_driver(renderer, version);
    assert_false(quirks.is_software);
    assert_false(quirks.cuts_loops);
    assert_false(quirks.counts_cut_loops);
    assert_false(quirks.compiles_loops_slowly);
    assert_false(quirks.compiles_twice);
    assert_true(gim_target_equal(quirks.target, (gim_target){0}));
    assert_false(gim_tuning_is_on(quirks.tuning));
}

static void a_gpu_has_none_even_with_mesa_and_llvm(void **state) {
    assert_has_no_quirks("NVIDIA GeForce RTX 3060/PCIe/SSE2", "4.1.0 NVIDIA 535.183.01");
    assert_has_no_quirks("AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)", MESA_22);
    assert_has_no_quirks("Apple M1", "4.1 Metal - 88");
    assert_has_no_quirks("", "");
}

static void zink_on_lavapipe_shares_only_llvmpipes_faults(void **state) {
    gim_quirks quirks = gim_quirks_of_driver("zink (llvmpipe (LLVM 15.0.6, 256 bits))", MESA_22);
    assert_true(quirks.counts_cut_loops);
    assert_false(quirks.cuts_loops);
    assert_false(quirks.compiles_loops_slowly);
    assert_false(quirks.compiles_twice);
    assert_false(gim_tuning_is_on(quirks.tuning));
    assert_has_no_quirks("zink (SwiftShader Device (Subzero))", MESA_22);
}

static void every_llvmpipe_gets_all_workarounds_and_speed_passes(void **state) {
    const char *const versions[] = {MESA_22, MESA_26};
    for (int i = 0; i < 2; i++) {
        gim_quirks quirks = gim_quirks_of_driver(LLVMPIPE, versions[i]);
        assert_true(quirks.is_software);
        assert_true(quirks.counts_cut_loops);
        assert_true(gim_target_equal(quirks.target, gim_target_strictest()));
        assert_true(quirks.tuning.hoists);
        assert_true(quirks.tuning.pairs);
    }
}

static void only_mesa_22_is_trusted_to_cut_loops(void **state) {
    gim_quirks older = gim_quirks_of_driver(LLVMPIPE, MESA_22);
    assert_true(older.cuts_loops);
    assert_true(older.compiles_loops_slowly);
    gim_quirks newer = gim_quirks_of_driver(LLVMPIPE, MESA_26);
    assert_false(newer.cuts_loops);
    assert_false(newer.compiles_loops_slowly);
}

static void softpipe_needs_only_shallow_branches(void **state) {
    gim_quirks quirks = gim_quirks_of_driver("softpipe", MESA_22);
    assert_true(quirks.is_software);
    assert_false(quirks.cuts_loops);
    assert_true(gim_target_equal(quirks.target, (gim_target){.limits_nesting = true}));
    assert_false(gim_tuning_is_on(quirks.tuning));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_has_none_even_with_mesa_and_llvm),
        cmocka_unit_test(zink_on_lavapipe_shares_only_llvmpipes_faults),
        cmocka_unit_test(every_llvmpipe_gets_all_workarounds_and_speed_passes),
        cmocka_unit_test(only_mesa_22_is_trusted_to_cut_loops),
        cmocka_unit_test(softpipe_needs_only_shallow_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
