/* Every function of the GLSL library, on the GPU, against cglm or double-precision C. */
#include "answers.h"
#include "compare.h"
#include "library.h"
#include "testing.h"

/* The report can be longer than cmocka's buffer for a message. */
static void conclude(GString *report, int failed) {
    g_print("%s", report->str);
    g_string_free(report, true);
    assert_int_equal(failed, 0);
}

static void table_and_library_name_the_same_functions(void **state) {
    g_auto(GStrv) files = library_files();
    int rows = 0;
    while (TABLE[rows].name)
        rows++;
    int defined = 0;
    for (char **file = files; *file; file++) {
        g_autofree char *source = library_read(*file);
        g_auto(GStrv) functions = library_functions(source);
        for (char **function = functions; *function; function++) {
            if (g_ascii_strncasecmp(*function, "gim_", 4) != 0 || !table_find(*function))
                fail_msg("%s in %s needs the gim_ prefix and a row in table.inc", *function, *file);
            defined++;
        }
    }
    /* This catches a row with no function, and an overload, which would share a row. */
    assert_int_equal(defined, rows);
}

static void functions_match_their_references_and_stay_finite(void **state) {
    g_auto(GStrv) files = library_files();
    GString *report = g_string_new(NULL);
    int failed = 0;
    for (char **file = files; *file; file++) {
        g_autofree char *source = library_read(*file);
        g_auto(GStrv) functions = library_functions(source);
        gim_shader *shader = compare_compile(LIBRARY_DIR, (const char *const *)functions);
        for (char **function = functions; *function; function++) {
            const entry *row = table_find(*function);
            assert_non_null(row);
            if (!compare_seeded(shader, row, report))
                failed++;
            if (!compare_degenerate(shader, row, report))
                failed++;
        }
        gim_shader_destroy(&shader);
    }
    conclude(report, failed);
}

static void traps_are_avoided(void **state) {
    GString *report = g_string_new(NULL);
    conclude(report, answers_check(LIBRARY_DIR, NULL, report));
}

/* traps.c checks the GLSL library against the same three matrices. */
static void cglm_reproduces_the_turntable_matrices(void **state) {
    const double published[][VALUE_FLOATS] = {TURNTABLE_PROJECTION, TURNTABLE_VIEW,
                                              TURNTABLE_PRODUCT};
    value made[3] = {0};
    glm_perspective(glm_rad(45), 16.0F / 9, 0.1F, 3, made[0].m4);
    glm_translate_make(made[1].m4, (vec3){0, 0, -1.5F});
    glm_rotate(made[1].m4, 1, GLM_YUP);
    glm_mat4_mul(made[0].m4, made[1].m4, made[2].m4);
    for (int i = 0; i < 3; i++) {
        glm_mat4_transpose(made[i].m4);
        value want = value_of(published[i]);
        assert_true(value_error(&made[i], &want) < 2e-6);
    }
}

static void each_file_compiles_alone_and_is_in_all(void **state) {
    g_auto(GStrv) files = library_files();
    g_autofree char *all = library_read(LIBRARY_DIR "/gimbal/all.glsl");
    for (char **file = files; *file; file++) {
        g_autofree char *include = g_strdup_printf("#include <gimbal%s>", strrchr(*file, '/'));
        g_autofree char *source =
            g_strconcat(include, "\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1); }\n", NULL);
        gim_shader *shader = gpu_load(LIBRARY_DIR, &(gim_shader_desc){.source = source}, 1, 1);
        float pixel[4];
        gpu_draw(shader, pixel, G_N_ELEMENTS(pixel));
        gim_shader_destroy(&shader);
        assert_non_null(strstr(all, include));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(table_and_library_name_the_same_functions),
        cmocka_unit_test(functions_match_their_references_and_stay_finite),
        cmocka_unit_test(traps_are_avoided),
        cmocka_unit_test(cglm_reproduces_the_turntable_matrices),
        cmocka_unit_test(each_file_compiles_alone_and_is_in_all),
    };
    return cmocka_run_group_tests(tests, gpu_setup, gpu_teardown);
}
