/* Reading a stream of records from a real context. */
#include "unit.h"

#include <glib/gstdio.h>

#include "formats/format.h"
#include "render/records.h"

enum { FRAME_SIDE = 16, PRINTS = 700 };

/* Reads at most `max` records from the pixel. */
static GArray *read_source(gim_gpu *gpu, const char *source, int x, int y, int max,
                           bool *cut_short) {
    g_autoptr(gim_project) project = NULL;
    assert_true(gim_project_load(&(gim_shader_desc){.source = source}, NULL, &project, NULL));
    const gim_pass *pass = gim_project_image(project);
    gim_variant variant = {.instrument = &GIM_INSTRUMENT_RECORDS, .target = gpu->quirks.target};
    g_autoptr(gim_assembly) assembly = gim_assemble(pass, &variant, NULL);
    gim_translation *none = NULL;
    gim_program *program = gim_program_get(gpu, assembly, &none, NULL);
    assert_non_null(program);
    assert_true(gim_program_use(program, NULL));
    gim_region frame = {.frame_width = FRAME_SIDE, .frame_height = FRAME_SIDE};
    GArray *records =
        gim_records_read(program, pass, gim_region_pixel(frame, x, y), max, cut_short);
    gim_program_release(program, assembly);
    return records;
}

static GArray *read_prints(gim_gpu *gpu, const char *body, int x, int y, int max, bool *cut_short) {
    g_autofree char *source = g_strdup_printf("void mainImage(out vec4 o, vec2 p) { %s }", body);
    return read_source(gpu, source, x, y, max, cut_short);
}

/* The derivative of a square is the sum of the two coordinates in the pixel's 2x2 block, so it
 * shows which neighbours were used. */
static double derivative_of_square(int coordinate) {
    int first = coordinate - coordinate % 2;
    return (first + 0.5) + (first + 1.5);
}

static void check_long_stream(gim_gpu *gpu, int x, int y) {
    g_autofree char *body =
        g_strdup_printf("for (int i = 0; i < %d; i++) { vec2 s = p * p * float(i);"
                        " gim_print(vec4(p + float(i), dFdx(s.x), dFdy(s.y))); }",
                        PRINTS);
    bool cut_short = true;
    g_autoptr(GArray) records = read_prints(gpu, body, x, y, GIM_MAX_RECORDS, &cut_short);
    assert_false(cut_short);
    assert_int_equal(records->len, PRINTS);
    for (int i = 0; i < PRINTS; i++) {
        const gim_record *record = &g_array_index(records, gim_record, i);
        assert_int_equal(record->role, GIM_ROLE_PRINTED);
        assert_near(record->value.data[0], x + 0.5 + i, 0);
        assert_near(record->value.data[1], y + 0.5 + i, 0);
        assert_near(record->value.data[2], derivative_of_square(x) * i, 0);
        assert_near(record->value.data[3], derivative_of_square(y) * i, 0);
    }
}

static void a_long_stream_has_the_frames_derivatives(void **state) {
    check_long_stream(*state, 0, 0);
    check_long_stream(*state, 5, 8);
    check_long_stream(*state, 10, 3);
    check_long_stream(*state, 15, 15);
}

static void each_record_sees_the_same_varyings(void **state) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "stage.vert.glsl", NULL);
    const char *vertex =
        "out vec2 uv; void main() { uv = iTexCoord; gl_Position = vec4(iPosition, 1); }";
    assert_true(g_file_set_contents(path, vertex, -1, NULL));
    g_autofree char *source = g_strdup_printf(
        "#iVertex \"%s\"\nin vec2 uv; void mainImage(out vec4 o, vec2 p) {"
        " for (int i = 0; i < %d; i++) gim_print(vec4(uv.x, dFdy(uv.y), p.y, i)); }",
        path, PRINTS);
    bool cut_short = true;
    g_autoptr(GArray) records = read_source(*state, source, 5, 10, GIM_MAX_RECORDS, &cut_short);
    g_remove(path);
    g_rmdir(folder);
    assert_false(cut_short);
    assert_int_equal(records->len, PRINTS);
    for (int i = 0; i < PRINTS; i++) {
        const double *printed = g_array_index(records, gim_record, i).value.data;
        assert_near(printed[0], 5.5 / FRAME_SIDE, 1e-3);
        assert_near(printed[1], 1.0 / FRAME_SIDE, 1e-3);
        assert_near(printed[2], 10.5, 0);
        assert_near(printed[3], i, 0);
    }
}

static void a_value_that_the_limit_cuts_is_left_out(void **state) {
    /* The integer takes two records, and the matrix four. */
    const char *body = "gim_print(-7); gim_print(mat3x2(1, 2, 3, 4, 5, p.x));";
    bool cut_short = false;
    g_autoptr(GArray) part = read_prints(*state, body, 2, 0, 5, &cut_short);
    assert_true(cut_short);
    assert_int_equal(part->len, 1);
    assert_near(g_array_index(part, gim_record, 0).value.data[0], -7, 0);

    g_autoptr(GArray) whole = read_prints(*state, body, 2, 0, 6, &cut_short);
    assert_false(cut_short);
    assert_int_equal(whole->len, 2);
    const gim_value *matrix = &g_array_index(whole, gim_record, 1).value;
    assert_int_equal(matrix->columns, 3);
    assert_int_equal(matrix->rows, 2);
    assert_near(matrix->data[5], 2.5, 0);
}

static void a_discarded_pixel_has_no_records(void **state) {
    bool cut_short = true;
    g_autoptr(GArray) records =
        read_prints(*state, "gim_print(p); if (p.x > 1.) discard;", 1, 0, 9, &cut_short);
    assert_false(cut_short);
    assert_int_equal(records->len, 0);
}

static int open_gpu(void **state) {
    *state = gim_gpu_headless(-1, NULL);
    return *state ? 0 : -1;
}

static int close_gpu(void **state) {
    gim_gpu_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_stream_has_the_frames_derivatives),
        cmocka_unit_test(each_record_sees_the_same_varyings),
        cmocka_unit_test(a_value_that_the_limit_cuts_is_left_out),
        cmocka_unit_test(a_discarded_pixel_has_no_records),
    };
    return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
