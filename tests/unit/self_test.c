/* The self-test finds each kind of fault in a driver, and lets pass what GLSL allows. */
#include "unit.h"

#include <gimbal/gimbal.h>

#include "faulty_driver.h"

static void note_failure(void *failed, gim_test_result *result) {
    if (result->failure_count)
        g_string_append_printf(failed, "[%s]", result->name);
    gim_result_free(result);
}

/* The names of the tests that fail, each in brackets. */
static char *failures_with(const char *fault, gim_precision *precision) {
    gim_context *context = gim_context_create(-1, NULL);
    assert_non_null(context);
    set_driver_fault(fault);
    GString *failed = g_string_new(NULL);
    gim_self_test_desc desc = {.finished = note_failure, .self = failed};
    assert_true(gim_self_test(context, &desc, precision, NULL));
    gim_context_destroy(&context);
    print_message("# failed: %s\n", failed->str);
    return g_string_free(failed, false);
}

static void a_coarse_sine_and_lost_payloads_pass(void **state) {
    gim_precision precision;
    g_autofree char *failed = failures_with(
        "#define sin(x) (sin(x) * 0.9997)\n" LOSES_PAYLOADS("0x7fffffffu"), &precision);
    assert_string_equal(failed, "");
    assert_true(precision.functions[0].error > 2.9e-4);
    assert_true(precision.tolerance_factor > 100);
}

static void each_fault_fails_its_own_tests(void **state) {
    gim_precision precision;
    g_autofree char *failed = failures_with("#define sin(x) (sin(x) * 0.9)\n"
                                            "#define sqrt(x) sqrt(abs(x))\n"
                                            "#define textureLod(s, p, lod) textureLod(s, p, 0.0)\n",
                                            &precision);
    assert_non_null(strstr(failed, "[precision]"));
    assert_non_null(strstr(failed, "[test_rotations]"));
    assert_non_null(strstr(failed, "[NaN tracing]"));
    assert_non_null(strstr(failed, "[test_a_buffers_last_mipmap_is_its_mean]"));
    assert_null(strstr(failed, "[read-back]"));
    assert_null(strstr(failed, "[test_intersections]"));
}

int main(void) {
    /* As docs/api.md advises. Zink would otherwise never finish compiling the failed tests. */
    g_setenv("ZINK_INLINE_UNIFORMS", "false", false);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_sine_and_lost_payloads_pass),
        cmocka_unit_test(each_fault_fails_its_own_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
