/* NaN tracing names the same operations whether or not the driver keeps a NaN's payload. */
#include "unit.h"

#include <gimbal/gimbal.h>

#include "faulty_driver.h"

static const char *provide_vertex_stage(void *unused, const char *path) {
    if (!g_str_has_suffix(path, "nan.vert.glsl"))
        return NULL;
    return "flat out float bad;"
           "void main() { bad = sqrt(-1. - iTime); gl_Position = vec4(iPosition, 1); }";
}

/* `expected` has a line for each origin: its line, its message, and its count of pixels. */
static void check_origins(const char *fault, const char *source, const char *expected) {
    gim_context *context = gim_context_create(-1, NULL);
    assert_non_null(context);
    set_driver_fault(fault);
    gim_shader_options options = {.provider = {.read = provide_vertex_stage}};
    gim_shader *shader = gim_shader_open(context, &(gim_shader_desc){.source = source}, &options);
    assert_true(gim_shader_set_size(shader, 4, 2, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    gim_nan_report *report = gim_shader_find_nan(shader, &(gim_area){0}, NULL);
    assert_non_null(report);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < report->finding_count; i++) {
        const gim_diagnostic *diagnostic = &report->findings[i].diagnostic;
        if (diagnostic->severity == GIM_SEVERITY_ERROR)
            g_string_append_printf(found, "%d: %s (%d)\n", diagnostic->range.line,
                                   diagnostic->message, report->findings[i].pixels);
    }
    assert_string_equal(found->str, expected);
    gim_result_free(report);
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
}

static void check_on_each_driver(const char *source, const char *expected) {
    check_origins("", source, expected);
    check_origins(LOSES_PAYLOADS("0x7fc00000u"), source, expected);
    check_origins(LOSES_PAYLOADS("0x7fffffffu"), source, expected);
}

static void the_simulated_driver_does_lose_payloads(void **state) {
    gim_context *context = gim_context_create(-1, NULL);
    assert_non_null(context);
    set_driver_fault(LOSES_PAYLOADS("0x7fffffffu"));
    gim_shader *shader = gim_shader_load(context, &(gim_shader_desc){0}, NULL);
    gim_value bits;
    assert_true(gim_shader_eval(
        shader, "floatBitsToUint(uintBitsToFloat(0x7fc00005u + uint(iFrame)))", &bits, NULL));
    assert_true(bits.data[0] != 0x7fc00005);
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
}

static void harmless_nans_before_and_after_are_not_blamed(void **state) {
    const char *source = "struct S { float v[2]; };\n"
                         "void root(float x, out S s) { s.v[1] = sqrt(x); }\n"
                         "void mainImage(out vec4 o, vec2 p) {\n"
                         "  float before = sqrt(-p.x); S s; root(p.x - 2., s);\n"
                         "  float after = sqrt(-p.y); vec2 v = vec2(1, s.v[1]);\n"
                         "  for (int i = 0; i < 3 + iFrame; i++) v = mat2(2, 1, 1, 2) * v.yx;\n"
                         "  o = vec4(v, isnan(before), isnan(after)); }";
    check_on_each_driver(source, "2: sqrt(-1.5) makes NaN (4)\n");
}

static void each_pixel_has_its_own_origin(void **state) {
    const char *source = "void mainImage(out vec4 o, vec2 p) {\n"
                         "  float a = sqrt(-p.x);\n"
                         "  float b = sqrt(-3. * p.y);\n"
                         "  o.x = 2. * (p.x < 1. ? a : b); }";
    check_on_each_driver(source, "2: sqrt(-0.5) makes NaN (2)\n"
                                 "3: sqrt(-1.5) makes NaN (6)\n");
}

static void a_nan_still_steers_the_shader(void **state) {
    const char *source = "void mainImage(out vec4 o, vec2 p) {\n"
                         "  float a = sqrt(-p.x);\n"
                         "  if (floatBitsToUint(a) << 1 > 0xff000000u) o.x = sqrt(-3. * p.y); }";
    check_on_each_driver(source, "3: sqrt(-1.5) makes NaN (8)\n");
}

static void an_input_is_blamed_only_when_it_is_the_cause(void **state) {
    const char *source = "#iVertex \"nan.vert.glsl\"\n"
                         "flat in float bad; void mainImage(out vec4 o, vec2 p) {\n"
                         "  o.y = float(isnan(sqrt(-p.x))); o.x = p.x < 1. ? bad : bad + p.y; }";
    check_on_each_driver(source,
                         "0: a constant or an input that is not finite reaches the colour (2)\n"
                         "3: nan + 0.5 makes NaN (6)\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulated_driver_does_lose_payloads),
        cmocka_unit_test(harmless_nans_before_and_after_are_not_blamed),
        cmocka_unit_test(each_pixel_has_its_own_origin),
        cmocka_unit_test(a_nan_still_steers_the_shader),
        cmocka_unit_test(an_input_is_blamed_only_when_it_is_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
