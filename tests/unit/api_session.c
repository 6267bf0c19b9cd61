/* Drawing and looking into a shader through the public API. */
#include "context_fixture.h"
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

static gim_shader *adjust_to(gim_context *context, const char *source) {
    gim_shader *edited = open_source(context, source);
    gim_playback *playback = gim_shader_copy_playback(edited);
    gim_shader *adjusted = gim_shader_adjust(edited, context, playback, NULL);
    gim_playback_destroy(&playback);
    gim_shader_destroy(&edited);
    return adjusted;
}

static gim_shader *compile_adjustable(gim_context *context, const char *source) {
    gim_shader *first = open_source(context, source);
    gim_shader *adjustable = gim_shader_clone_adjustable(first, context, NULL);
    gim_shader_destroy(&first);
    assert_true(gim_shader_compile(adjustable, NULL));
    return adjustable;
}

typedef struct {
    const char *source; /* with a %s for the number */
    const char *before, *after;
    double red; /* after the edit */
} number_edit;

static const number_edit ADJUSTABLE_EDITS[] = {
    {.source = IMAGE("float z; o.x = z + %s;"), .before = "1.", .after = "-2.5", .red = -2.5},
    {.source = IMAGE("o.x = iResolution.x %s;"), .before = "+ 1", .after = "- 3", .red = 1},
    {.source = IMAGE("o.x = iResolution.x - %s;"), .before = "1u", .after = "3u", .red = 1},
    {.source = "#define K %s\n" IMAGE("o.x = K * K;"), .before = "2.", .after = "3.", .red = 9},
    {.source = "const float a = %s, b = a * 2.;" IMAGE("o = vec4(b);"),
     .before = "1.",
     .after = "4.",
     .red = 8},
    {.source = "const mat2 m = mat2(1, 2, %s, 4);" IMAGE("o.xy = m * vec2(0, iResolution.x);"),
     .before = "3",
     .after = "5",
     .red = 20},
    {.source = "const int N = 2; const float t[N] = float[](1., %s);" IMAGE("o.x = t[iFrame + 1];"),
     .before = "2.",
     .after = "7.",
     .red = 7},
    {.source = IMAGE("for (int i = 0; i < %s; i++) o.x++;"),
     .before = "40",
     .after = "60",
     .red = 60},
    {.source = IMAGE("for (int i = %s; i < 40; i++) o.x++;"),
     .before = "0",
     .after = "5",
     .red = 35},
    {.source = IMAGE("switch (iFrame) { case 0: o.x = %s; }"),
     .before = "1.",
     .after = "2.",
     .red = 2},
    {.source =
         "uniform float k = 2.;" IMAGE("o = k * %s + textureOffset(iChannel0, p, ivec2(1)) * 0.;"),
     .before = "1.",
     .after = "3.",
     .red = 6},
};

static const number_edit COMPILED_EDITS[] = {
    {.source = IMAGE("float a[%s]; o.x = a[iFrame];"), .before = "2", .after = "3"},
    {.source = IMAGE("switch (iFrame) { case %s: o.x = 1.; }"), .before = "0", .after = "1"},
    {.source = IMAGE("o = textureOffset(iChannel0, p, ivec2(%s));"), .before = "0", .after = "1"},
    {.source = "uniform float k = %s;" IMAGE("o.x = k;"), .before = "1.", .after = "2."},
    {.source = IMAGE("o.x = float(iFrame / %s);"), .before = "2", .after = "2."},
    {.source = IMAGE("for (int i = 0; i < %s; i++) o.x++;"), .before = "2", .after = "6"},
    {.source = IMAGE("if (%s > 1) o.x = 1.;"), .before = "1", .after = "2"},
};

static char *with_number(const char *source, const char *number) {
    GString *text = g_string_new(source);
    g_string_replace(text, "%s", number, 1);
    return g_string_free(text, false);
}

static void a_number_edit_needs_no_compile(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(ADJUSTABLE_EDITS); i++) {
        const number_edit *edit = &ADJUSTABLE_EDITS[i];
        g_autofree char *before = with_number(edit->source, edit->before);
        g_autofree char *after = with_number(edit->source, edit->after);
        assert_null(adjust_to(*state, after));
        gim_shader *adjustable = compile_adjustable(*state, before);
        gim_shader *adjusted = adjust_to(*state, after);
        if (!adjusted)
            fail_msg("needed a compile: %s", after);
        assert_true(gim_shader_differs_only_in_numbers(adjustable, adjusted));
        assert_near(draw_red(adjusted, 0), edit->red, 0);
        gim_shader_destroy(&adjusted);
        gim_shader_destroy(&adjustable);
    }
}

static void a_number_that_must_be_constant_needs_a_compile(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMPILED_EDITS); i++) {
        const number_edit *edit = &COMPILED_EDITS[i];
        g_autofree char *before = with_number(edit->source, edit->before);
        g_autofree char *after = with_number(edit->source, edit->after);
        gim_shader *adjustable = compile_adjustable(*state, before);
        if (adjust_to(*state, after))
            fail_msg("was adjusted: %s", after);
        gim_shader_destroy(&adjustable);
    }
}

static void numbers_beyond_the_uniform_stay_constant(void **state) {
    enum { TERMS = 800 };
    /* The driver never sees a function that is not called, and would be slow with this one. */
    g_autoptr(GString) source = g_string_new("void fill(inout vec4 o) {");
    for (int i = 0; i < TERMS; i++)
        g_string_append(source, "o -= vec4(1);");
    g_string_append(source, "}" IMAGE("o.x = -7.;"));
    gim_shader *adjustable = compile_adjustable(*state, source->str);
    assert_true(gim_shader_set_size(adjustable, SIDE, SIDE, NULL));
    assert_near(draw_red(adjustable, 0), -7, 0);
    gim_shader_destroy(&adjustable);
}

static void other_edits_are_not_number_edits(void **state) {
    const char *const sources[] = {IMAGE("o.x = 1.; /* 2. */"), IMAGE("o.y = 2.;"),
                                   IMAGE("o.x = 2. * p.x;"), "#include \"absent.glsl\""};
    gim_shader *first = open_source(*state, IMAGE("o.x = 1.;"));
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        gim_shader *edited = gim_shader_open(NULL, &(gim_shader_desc){.source = sources[i]}, NULL);
        assert_false(gim_shader_differs_only_in_numbers(first, edited));
        gim_shader_destroy(&edited);
    }
    gim_shader_destroy(&first);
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
        cmocka_unit_test(a_number_edit_needs_no_compile),
        cmocka_unit_test(a_number_that_must_be_constant_needs_a_compile),
        cmocka_unit_test(numbers_beyond_the_uniform_stay_constant),
        cmocka_unit_test(other_edits_are_not_number_edits),
        cmocka_unit_test(an_expression_sees_a_picture_that_feeds_itself),
        cmocka_unit_test(a_deferred_context_opens_when_first_needed),
        cmocka_unit_test(two_threads_draw_at_once),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
