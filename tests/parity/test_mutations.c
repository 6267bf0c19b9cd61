/* Shows that the suite can fail: puts one mistake at a time into a copy of the library. */
#include <glib/gstdio.h>

#include "answers.h"
#include "compare.h"
#include "library.h"
#include "testing.h"

typedef struct {
    const char *name;
    const char *file;
    const char *right; /* text that occurs once in `file` */
    const char *wrong; /* what replaces it */
    const char *function;
    /* If true, only the degenerate inputs reach the mistake, and they must catch it. Otherwise the
     * seeded inputs and the trap called `name` must each catch it. */
    bool degenerate;
} mutation;

static const mutation MUTATIONS[] = {
    {
        .name = "reversed Y rotation",
        .file = "rotate.glsl",
        .right = "vec3(c, 0, -s), vec3(0, 1, 0), vec3(s, 0, c)",
        .wrong = "vec3(c, 0, s), vec3(0, 1, 0), vec3(-s, 0, c)",
        .function = "gim_rotate_y",
    },
    {
        .name = "transposed axis-angle",
        .file = "rotate.glsl",
        .right = "sin(angle) * crossing",
        .wrong = "sin(angle) * transpose(crossing)",
        .function = "gim_rotate_axis",
    },
    /* The first element's product of three sines is added instead of subtracted. */
    {
        .name = "Euler matrix that is no rotation",
        .file = "euler.glsl",
        .right = "gim_rotate_z(angles.z) * gim_rotate_x(angles.x) * gim_rotate_y(angles.y)",
        .wrong = "gim_rotate_z(angles.z) * gim_rotate_x(angles.x) * gim_rotate_y(angles.y) + "
                 "mat3(2.0 * sin(angles.x) * sin(angles.y) * sin(angles.z), vec4(0), vec4(0))",
        .function = "gim_euler_zxy",
    },
    {
        .name = "rows given as columns",
        .file = "transform.glsl",
        .right =
            "mat4(vec4(linear[0], 0), vec4(linear[1], 0), vec4(linear[2], 0), vec4(offset, 1))",
        .wrong = "transpose(mat4(linear[0], 0, linear[1], 0, linear[2], 0, offset, 1))",
        .function = "gim_affine",
    },
    {
        .name = "sphere hit behind the eye",
        .file = "intersect.glsl",
        .right = "offset = ray.origin - center",
        .wrong = "offset = center - ray.origin",
        .function = "gim_ray_sphere",
    },
    {
        .name = "NaN from a zero axis",
        .file = "rotate.glsl",
        .right = "gim_normalize(axis, vec3(0))",
        .wrong = "normalize(axis)",
        .function = "gim_rotate_axis",
        .degenerate = true,
    },
};

static void check_is_caught(const mutation *mistake, const char *library) {
    g_autoptr(GString) report = g_string_new(NULL);
    const entry *row = table_find(mistake->function);
    gim_shader *shader = compare_compile(library, (const char *[]){mistake->function, NULL});
    assert_int_equal(compare_seeded(shader, row, report), mistake->degenerate);
    if (mistake->degenerate)
        assert_false(compare_degenerate(shader, row, report));
    else
        assert_true(answers_check(library, mistake->name, report) > 0);
    gim_shader_destroy(&shader);
    g_print("caught, as it should be:\n%s", report->str);
}

/* Only the patched file is copied; the rest comes from the library built into the engine. */
static void mistake_is_caught(void **state) {
    const mutation *mistake = *state;
    g_autofree char *original = g_build_filename(LIBRARY_DIR, "gimbal", mistake->file, NULL);
    g_autofree char *text = library_read(original);
    g_autoptr(GString) source = g_string_new(text);
    assert_int_equal(g_string_replace(source, mistake->right, mistake->wrong, 0), 1);

    g_autofree char *library = g_dir_make_tmp("gimbal-mutation-XXXXXX", NULL);
    assert_non_null(library);
    g_autofree char *folder = g_build_filename(library, "gimbal", NULL);
    g_autofree char *patched = g_build_filename(folder, mistake->file, NULL);
    assert_int_equal(g_mkdir(folder, 0700), 0);
    assert_true(g_file_set_contents(patched, source->str, -1, NULL));
    check_is_caught(mistake, library);
    assert_int_equal(g_remove(patched), 0);
    assert_int_equal(g_rmdir(folder), 0);
    assert_int_equal(g_rmdir(library), 0);
}

static void nan_and_infinity_are_never_within_tolerance(void **state) {
    const value zero = {0};
    const value not_a_number = {.raw[3] = NAN};
    const value infinite = {.raw[3] = INFINITY};
    assert_true(isinf(value_error(&not_a_number, &zero)));
    assert_true(isinf(value_error(&zero, &not_a_number)));
    assert_true(isinf(value_error(&infinite, &infinite)));
}

static void a_new_function_is_noticed(void **state) {
    g_auto(GStrv) found = library_functions("/// Like gim_scale(v).\n"
                                            "const vec3 gim_constant = vec3(1);\n"
                                            "highp float gim_new(float x) {\n"
                                            "    return gim_reciprocal(x);\n}\n");
    assert_int_equal(g_strv_length(found), 1);
    assert_string_equal(found[0], "gim_new");
    assert_null(table_find(found[0]));
}

int main(void) {
    struct CMUnitTest tests[2 + G_N_ELEMENTS(MUTATIONS)] = {
        cmocka_unit_test(nan_and_infinity_are_never_within_tolerance),
        cmocka_unit_test(a_new_function_is_noticed),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(MUTATIONS); i++)
        tests[2 + i] = (struct CMUnitTest){.name = MUTATIONS[i].name,
                                           .test_func = mistake_is_caught,
                                           .initial_state = (void *)&MUTATIONS[i]};
    return cmocka_run_group_tests(tests, gpu_setup, gpu_teardown);
}
