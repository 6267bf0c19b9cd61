/* The public C API. */
#include "unit.h"

#include <gimbal/gimbal.h>
#include <glib.h>
#include <stdio.h>

static int open_context(void **state) {
    *state = gim_context_create(-1, NULL);
    return *state == NULL;
}

static int close_context(void **state) {
    gim_context *context = *state;
    gim_context_destroy(&context);
    return context != NULL;
}

static gim_shader *load(void **state, const char *source) {
    gim_shader *shader = gim_shader_load(*state, &(gim_shader_desc){.source = source}, NULL);
    assert_non_null(shader);
    assert_true(gim_shader_set_size(shader, 2, 2, NULL));
    return shader;
}

static void settings_reach_pixels_and_uniforms(void **state) {
    gim_shader *shader =
        load(state, "uniform vec2 k; uniform vec3 iEye; void mainImage(out vec4 o, vec2 p) {"
                    " o = vec4(p.y * k.y, iTime, iMouse.w, iEye.x); }");
    float floats[16];
    uint8_t bytes[16];
    double eye[3];
    assert_true(gim_shader_set_time(shader, 0.2, NULL));
    assert_true(gim_shader_set_mouse(shader, (double[]){1, 2, 3, -4}, NULL));
    assert_true(gim_shader_set_orbit(shader, 90, 0, 5, (double[]){1, 2, 3}, NULL));
    assert_true(gim_shader_set_parameter(shader, "k", (double[]){0, 2}, 2, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    assert_true(gim_shader_read_bytes(shader, NULL, bytes, 16, NULL));
    assert_true(gim_shader_read_floats(shader, NULL, floats, 16, NULL));
    assert_int_equal(bytes[1], 51);
    for (int i = 0; i < 4; i++)
        assert_near(floats[12 + i], ((double[]){3, 0.2, -4, 6})[i], 1e-5);
    assert_int_equal(gim_shader_read_uniform(shader, "iEye", eye, 3, NULL), 3);
    assert_near(eye[2], 3, 1e-5);
    gim_shader_destroy(&shader);
    assert_null(shader);
}

static void state_runs_forward_and_starts_again_going_back(void **state) {
    gim_shader *shader =
        load(state, "#iChannel0 \"self\"\n"
                    "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p) + 1.; }");
    static const double SECONDS[] = {1, 2, 0.5, 0.5};
    for (int i = 0; i < 4; i++) {
        float pixels[16] = {0};
        assert_true(gim_shader_set_time(shader, SECONDS[i], NULL) &&
                    gim_shader_draw(shader, NULL) &&
                    gim_shader_read_floats(shader, NULL, pixels, 16, NULL));
        assert_near(pixels[0], 60 * SECONDS[i] + 1, 0);
    }
    gim_shader_destroy(&shader);
}

static void reading_and_evaluating_keep_the_history(void **state) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *buffer = g_build_filename(folder, "sum.glsl", NULL);
    assert_true(
        g_file_set_contents(buffer,
                            "#iChannel0 \"self\"\nuniform float k = 1.;\n"
                            "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p) + k; }",
                            -1, NULL));
    g_autofree char *source = g_strdup_printf(
        "#iChannel0 \"%s\"\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }",
        buffer);
    gim_shader *shader = load(state, source);
    assert_int_equal(remove(buffer), 0);
    assert_int_equal(remove(folder), 0);
    float pixels[16];
    assert_true(gim_shader_draw(shader, NULL));
    assert_true(gim_shader_set_parameter(shader, "k", (double[]){10}, 1, NULL));
    assert_true(gim_shader_set_option(shader, "frame", "2", NULL));
    assert_true(gim_shader_draw(shader, NULL));
    gim_value value;
    assert_true(gim_shader_eval(shader, "texture(iChannel0, vec2(0)).x", &value, NULL));
    assert_near(value.data[0], 21, 0);
    assert_true(gim_shader_read_floats(shader, NULL, pixels, 16, NULL));
    assert_near(pixels[0], 21, 0);
    gim_shader_destroy(&shader);
}

static void a_refused_orbit_leaves_the_camera(void **state) {
    gim_shader *shader =
        load(state, "uniform vec3 iEye; void mainImage(out vec4 o, vec2 p) { o.xyz = iEye; }");
    double eye[3];
    assert_true(gim_shader_set_orbit(shader, 0, 0, 2, NULL, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    assert_false(gim_shader_set_orbit(shader, 90, 0, 5, (double[]){1e30, 0, 0}, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    assert_int_equal(gim_shader_read_uniform(shader, "iEye", eye, 3, NULL), 3);
    assert_near(eye[2], 2, 1e-5);
    gim_shader_destroy(&shader);
}

static void failures_have_their_cause_and_change_nothing(void **state) {
    gim_error err;
    assert_null(gim_shader_load(
        *state, &(gim_shader_desc){.path = "a.glsl", .source = "void main() {\nx; }"}, &err));
    assert_int_equal(err.status, GIM_ERR_SHADER);
    assert_string_equal(err.path, "a.glsl");
    assert_int_equal(err.line, 2);
    assert_null(gim_shader_load(*state, &(gim_shader_desc){.path = "/no/such/file"}, &err));
    assert_int_equal(err.status, GIM_ERR_FILE);

    gim_shader *shader = load(state, "uniform int n = 3; void mainImage(out vec4 o, vec2 p) {}");
    uint8_t bytes[16];
    gim_value value;
    assert_false(gim_shader_set_option(shader, "set", "n=1,2", &err));
    assert_int_equal(err.status, GIM_ERR_USAGE);
    assert_false(gim_shader_read_bytes(shader, NULL, bytes, 16, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    assert_false(gim_shader_read_bytes(shader, NULL, bytes, 15, NULL));
    assert_int_equal(gim_shader_read_uniform(shader, "n", NULL, 0, NULL), -1);
    assert_true(gim_shader_eval(shader, "n * 2", &value, NULL));
    assert_int_equal(value.scalar, GIM_INT);
    assert_near(value.data[0], 6, 0);
    gim_shader_destroy(&shader);
}

static void two_contexts_take_turns(void **state) {
    void *other = gim_context_create(-1, NULL);
    const char *source = "void mainImage(out vec4 o, vec2 p) { o += iTime; }";
    gim_shader *shaders[] = {load(state, source), load(&other, source)};
    for (int i = 0; i < 2; i++)
        assert_true(gim_shader_set_time(shaders[i], i + 1, NULL) &&
                    gim_shader_draw(shaders[i], NULL));
    for (int i = 0; i < 2; i++) {
        float pixels[16];
        assert_true(gim_shader_read_floats(shaders[i], NULL, pixels, 16, NULL));
        assert_near(pixels[0], i + 1, 0);
        gim_shader_destroy(&shaders[i]);
    }
    close_context(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_reach_pixels_and_uniforms),
        cmocka_unit_test(state_runs_forward_and_starts_again_going_back),
        cmocka_unit_test(reading_and_evaluating_keep_the_history),
        cmocka_unit_test(a_refused_orbit_leaves_the_camera),
        cmocka_unit_test(failures_have_their_cause_and_change_nothing),
        cmocka_unit_test(two_contexts_take_turns),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
