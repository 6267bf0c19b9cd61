/* Drawing and looking into a shader through the public API. */
#include "unit.h"

#include <gimbal/gimbal.h>
#include <glib.h>

enum { SIDE = 4, VALUES = 4 * SIDE * SIDE };

#define IMAGE(body) "void mainImage(out vec4 o, vec2 p) {" body "}"

/* Its buffer adds the parameter k to itself in each frame. */
static const char SUM[] =
    "#iChannel0 \"sum.glsl\"\n" IMAGE("o = gim_print(texture(iChannel0, p));");

static const char *read_sum(void *self, const char *path) {
    static const char BUFFER[] =
        "#iChannel0 \"self\"\nuniform float k = 1.;\n" IMAGE("o = texture(iChannel0, p) + k;");
    return g_str_has_suffix(path, "sum.glsl") ? BUFFER : NULL;
}

static int open_context(void **state) {
    *state = gim_context_open(&(gim_context_desc){0}, NULL);
    return *state == NULL;
}

static int close_context(void **state) {
    gim_context *context = *state;
    gim_context_destroy(&context);
    return 0;
}

static gim_shader *open_source(gim_context *context, const char *source) {
    gim_shader *shader = gim_shader_open(context, &(gim_shader_desc){.source = source},
                                         &(gim_shader_options){.provider.read = read_sum});
    assert_true(gim_shader_set_size(shader, SIDE, SIDE, NULL));
    return shader;
}

static float red_of(gim_shader *shader) {
    float pixels[VALUES];
    assert_true(gim_shader_read_floats(shader, NULL, pixels, VALUES, NULL));
    return pixels[0];
}

static float draw_red(gim_shader *shader, int frame) {
    assert_true(gim_shader_set_frame(shader, frame, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    return red_of(shader);
}

static void set_k(gim_shader *shader, double k) {
    assert_true(gim_shader_set_parameter(shader, "k", &k, 1, NULL));
}

static void every_host_uniform_is_fed_with_its_stated_type(void **state) {
    for (size_t i = 0; gim_host_uniform_at(i); i++) {
        const gim_host_uniform_info *info = gim_host_uniform_at(i);
        static const char *const ONLY_ELSEWHERE[] = {"iMesh", "iTimeOffset", "iSampleOffset", NULL};
        if (g_strv_contains(ONLY_ELSEWHERE, info->name))
            continue;
        const char *type = info->type.scalar == GIM_INT ? "int" : "float";
        g_autofree char *shape =
            g_strdup_printf(info->type.columns > 1 ? "mat%d" : "vec%d", info->type.rows);
        g_autofree char *declaration =
            g_strdup_printf("uniform %s %s;", info->type.rows > 1 ? shape : type, info->name);
        g_autofree char *source = g_strdup_printf("%s" IMAGE("o.x = float(%s%s);"),
                                                  info->needs_declaration ? declaration : "",
                                                  info->name, info->type.length ? "[3]" : "");
        gim_shader *shader = open_source(*state, source);
        assert_true(gim_shader_draw(shader, NULL));
        assert_null(gim_shader_parameter(shader, 0));
        assert_int_equal(gim_shader_read_uniform(shader, info->name, NULL, 0, NULL),
                         info->type.rows * info->type.columns * MAX(info->type.length, 1));
        gim_shader_destroy(&shader);
    }
}

static void seeking_runs_the_buffers_and_draws_no_picture(void **state) {
    gim_shader *shader = open_source(*state, SUM);
    assert_true(gim_shader_seek(shader, 5, NULL));
    assert_int_equal(gim_shader_playback(shader).frame, 5);
    assert_true(gim_shader_pass(shader, 0).has_picture);
    assert_false(gim_shader_pass(shader, 1).has_picture);
    assert_true(gim_shader_draw_frame(shader, NULL, NULL));
    assert_near(red_of(shader), 6, 0);
    gim_shader_rewind(shader);
    gim_shader_step(shader);
    assert_true(gim_shader_draw_frame(shader, NULL, NULL));
    assert_near(red_of(shader), 1, 0);
    gim_shader_destroy(&shader);
}

static void look_at_everything(gim_shader *shader) {
    gim_value value;
    gim_area image = {.pass = 1};
    assert_true(gim_shader_eval(shader, "texture(iChannel0, vec2(0)).x", &value, NULL));
    gim_probe *probe = gim_shader_probe(shader, &image, 10, NULL);
    gim_nan_report *nans = gim_shader_find_nan(shader, &(gim_area){.pass = 0}, NULL);
    gim_uniform_report *uniforms = gim_shader_read_uniforms(shader, 0, NULL);
    assert_true(probe && nans && uniforms && gim_shader_map_cost(shader, 0, NULL));
    assert_false(gim_shader_has_non_finite(shader, 1));
    gim_result_free(probe);
    gim_result_free(nans);
    gim_result_free(uniforms);
}

/* The sum depends on which k each frame had, so any frame that a read ran or reran would show. */
static void reads_change_nothing(void **state) {
    for (int looks = 0; looks < 2; looks++) {
        gim_shader *shader = open_source(*state, SUM);
        assert_near(draw_red(shader, 1), 2, 0);
        if (looks)
            look_at_everything(shader);
        set_k(shader, 10);
        assert_true(gim_shader_set_frame(shader, 3, NULL));
        if (looks)
            look_at_everything(shader);
        set_k(shader, 100);
        assert_near(draw_red(shader, 3), 202, 0);
        gim_shader_destroy(&shader);
    }
}

static void bytes_are_the_same_before_and_after_floats_are_read(void **state) {
    gim_shader *shader =
        open_source(*state, IMAGE("o = vec4(p.x + 4. * floor(p.y), 127.5, .5, 254.5) / 255.;"));
    uint8_t before[VALUES], after[VALUES];
    assert_true(gim_shader_draw(shader, NULL));
    assert_true(gim_shader_read_bytes(shader, NULL, before, VALUES, NULL));
    for (int frame = 0; frame < 2; frame++)
        assert_near(draw_red(shader, frame), 0.5 / 255, 1e-8);
    assert_true(gim_shader_read_bytes(shader, NULL, after, VALUES, NULL));
    assert_memory_equal(before, after, VALUES);
    gim_shader_destroy(&shader);
}

static void a_refused_draw_keeps_the_buffers(void **state) {
    gim_shader *shader = open_source(*state, SUM);
    gim_error err;
    assert_near(draw_red(shader, 1), 2, 0);
    set_k(shader, 10);
    assert_true(gim_shader_set_size(shader, 60000, 60000, NULL));
    assert_false(gim_shader_draw(shader, &err));
    assert_int_equal(err.code, GIM_CODE_LIMIT);
    assert_false(gim_shader_seek(shader, -1, NULL));
    assert_true(gim_shader_set_size(shader, SIDE, SIDE, NULL));
    assert_near(draw_red(shader, 2), 12, 0);
    gim_shader_destroy(&shader);
}

static void a_probe_sees_the_inputs_of_the_frame_that_was_drawn(void **state) {
    gim_shader *shader =
        open_source(*state, "uniform float k = 2.;\n" IMAGE("\no.x = gim_print(k * p.x);"));
    gim_area pixel = {.x = 3, .y = 1};
    assert_null(gim_shader_probe(shader, &pixel, 10, NULL));
    assert_true(gim_shader_draw(shader, NULL));
    set_k(shader, 100);
    gim_probe *probe = gim_shader_probe(shader, &pixel, 10, NULL);
    assert_near(probe->color.data[0], 7, 0);
    assert_int_equal(probe->print_count, 1);
    assert_string_equal(probe->prints[0].expression, "k * p.x");
    assert_int_equal(probe->prints[0].range.line, 3);
    assert_near(probe->prints[0].value.data[0], 7, 0);
    gim_result_free(probe);
    assert_null(gim_shader_probe(shader, &(gim_area){.x = SIDE}, 10, NULL));
    assert_null(gim_shader_probe(shader, &(gim_area){.pass = 1}, 10, NULL));
    gim_shader_destroy(&shader);
}

static void sent_events_reach_the_next_frame(void **state) {
    gim_shader *shader = open_source(
        *state, "#iKeyboard\n" IMAGE("o.x = iMouse.w + (isKeyPressed(Key_A) ? 100. : 0.);"));
    assert_near(draw_red(shader, 0), 0, 0);
    assert_true(gim_shader_send(
        shader, &(gim_event){.kind = GIM_EVENT_PRESS, .pointer = {.x = 1, .y = 2}}, NULL));
    assert_true(
        gim_shader_send(shader, &(gim_event){.kind = GIM_EVENT_KEY_DOWN, .key = 'A'}, NULL));
    assert_near(draw_red(shader, 1), 102, 0);
    assert_near(draw_red(shader, 2), -2, 0);
    assert_true(gim_shader_key_is_down(shader, 'A'));
    gim_shader_destroy(&shader);
}

static void a_texture_from_memory_feeds_a_sampler_by_name(void **state) {
    gim_shader *shader = open_source(
        *state,
        "#iChannel1 \"missing.png\"\nuniform sampler2D noise; uniform samplerCube sky;\n" IMAGE(
            "o.x = texelFetch(noise, ivec2(0, 1), 0).x + texture(iChannel1, p).x * "
            "iChannelResolution[1].y + texture(sky, p.xyy).x;"));
    gim_pixels column = {.width = 1, .height = 2, .floats = (float[8]){5, 0, 0, 0, 70}};
    gim_pixels white = {.width = 1, .height = 2, .bytes = (uint8_t[8]){255, 0, 0, 0, 255}};
    gim_error err;
    assert_false(gim_shader_compile(shader, &err));
    assert_int_equal(err.code, GIM_CODE_MISSING_MEDIA);
    assert_true(gim_shader_set_texture(shader, "iChannel1", &white, NULL));
    assert_near(draw_red(shader, 0), 2, 1e-6);
    assert_true(gim_shader_set_texture(shader, "noise", &column, NULL));
    assert_near(draw_red(shader, 0), 72, 1e-5);
    assert_true(gim_shader_set_texture(shader, "noise", &white, NULL));
    assert_near(draw_red(shader, 0), 3, 1e-6);

    assert_false(gim_shader_set_texture(shader, "nose", &column, &err));
    assert_int_equal(err.code, GIM_CODE_UNKNOWN_NAME);
    assert_false(gim_shader_set_texture(shader, "sky", &column, &err));
    assert_int_equal(err.code, GIM_CODE_INTERFACE);
    assert_false(
        gim_shader_set_texture(shader, "noise", &(gim_pixels){.width = 1, .height = 1}, NULL));
    assert_near(red_of(shader), 3, 1e-6);
    gim_shader_destroy(&shader);
}

static void an_edit_inherits_the_buffers_and_the_parameters(void **state) {
    gim_shader *old = open_source(*state, SUM);
    set_k(old, 10);
    assert_near(draw_red(old, 2), 30, 0);
    gim_shader *edited =
        open_source(*state, "#iChannel0 \"sum.glsl\"\n" IMAGE("o = -texture(iChannel0, p);"));
    assert_true(gim_shader_warm_up(edited, NULL, NULL, NULL));
    assert_true(gim_shader_inherit(edited, old, GIM_INHERIT_EDIT, NULL));
    gim_shader_destroy(&old);
    gim_shader_step(edited);
    assert_true(gim_shader_draw_frame(edited, NULL, NULL));
    assert_near(red_of(edited), -40, 0);
    gim_shader_destroy(&edited);
}

static void an_expression_sees_a_picture_that_feeds_itself(void **state) {
    gim_shader *shader =
        open_source(*state, "#iChannel0 \"self\"\n" IMAGE("o = texture(iChannel0, p) + 1.;"));
    gim_value value;
    assert_true(gim_shader_set_frame(shader, 3, NULL));
    assert_true(gim_shader_eval(shader, "texture(iChannel0, vec2(0)).x", &value, NULL));
    assert_near(value.data[0], 3, 0);
    gim_shader_destroy(&shader);
}

static void a_deferred_context_opens_when_first_needed(void **state) {
    gim_context *context = gim_context_open(&(gim_context_desc){.is_deferred = true}, NULL);
    gim_shader *shader = open_source(context, IMAGE("o.x = 3.;"));
    assert_true(gim_shader_check(shader, NULL));
    assert_null(gim_context_info(context));
    assert_near(draw_red(shader, 0), 3, 0);
    assert_non_null(gim_context_info(context));
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);

    gim_error err;
    shader = open_source(NULL, IMAGE(""));
    assert_false(gim_shader_draw(shader, &err));
    assert_int_equal(err.status, GIM_ERR_USAGE);
    gim_shader_destroy(&shader);
}

static void *draw_in_own_context(void *unused) {
    gim_context *context = gim_context_create(-1, NULL);
    gim_shader *shader = gim_shader_open(context, &(gim_shader_desc){.source = SUM},
                                         &(gim_shader_options){.provider.read = read_sum});
    float pixels[VALUES] = {0};
    bool drawn = gim_shader_set_size(shader, SIDE, SIDE, NULL) &&
                 gim_shader_set_frame(shader, 40, NULL) && gim_shader_draw(shader, NULL) &&
                 gim_shader_read_floats(shader, NULL, pixels, VALUES, NULL);
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
    return GINT_TO_POINTER(drawn ? (int)pixels[0] : -1);
}

static void two_threads_draw_at_once(void **state) {
    GThread *first = g_thread_new(NULL, draw_in_own_context, NULL);
    GThread *second = g_thread_new(NULL, draw_in_own_context, NULL);
    assert_int_equal(GPOINTER_TO_INT(g_thread_join(first)), 41);
    assert_int_equal(GPOINTER_TO_INT(g_thread_join(second)), 41);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_host_uniform_is_fed_with_its_stated_type),
        cmocka_unit_test(seeking_runs_the_buffers_and_draws_no_picture),
        cmocka_unit_test(reads_change_nothing),
        cmocka_unit_test(bytes_are_the_same_before_and_after_floats_are_read),
        cmocka_unit_test(a_refused_draw_keeps_the_buffers),
        cmocka_unit_test(a_probe_sees_the_inputs_of_the_frame_that_was_drawn),
        cmocka_unit_test(sent_events_reach_the_next_frame),
        cmocka_unit_test(a_texture_from_memory_feeds_a_sampler_by_name),
        cmocka_unit_test(an_edit_inherits_the_buffers_and_the_parameters),
        cmocka_unit_test(an_expression_sees_a_picture_that_feeds_itself),
        cmocka_unit_test(a_deferred_context_opens_when_first_needed),
        cmocka_unit_test(two_threads_draw_at_once),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
