/* The part of the public API that needs no OpenGL. No test here has a context. */
#include "unit.h"

#include <gimbal/page.h>
#include <gimbal/shader.h>
#include <glib.h>
#include <stdio.h>

static gim_shader *open_source(const char *source) {
    return gim_shader_open(NULL, &(gim_shader_desc){.path = "a.glsl", .source = source}, NULL);
}

/* Serves a NULL-terminated list of names and texts, whatever the folder. */
static const char *read_buffer(void *self, const char *path) {
    assert_true(g_path_is_absolute(path));
    g_autofree char *name = g_path_get_basename(path);
    for (const char **file = self; *file; file += 2)
        if (g_str_equal(file[0], name))
            return file[1];
    return NULL;
}

static gim_shader *open_buffers(const char **files) {
    gim_shader_options options = {.provider = {.read = read_buffer, .self = files}};
    return gim_shader_open(NULL, &(gim_shader_desc){.path = files[0]}, &options);
}

static void each_error_has_its_code_and_range(void **state) {
    static const struct {
        const char *source;
        gim_code code;
        int line, column, end_column;
    } CASES[] = {
        {.source = "void main() {\n  float a = missing; }",
         .code = GIM_CODE_SEMANTIC,
         .line = 2,
         .column = 13,
         .end_column = 20},
        {.source = "/* \u00e9 */ void main() { missing; }",
         .code = GIM_CODE_SEMANTIC,
         .line = 1,
         .column = 23,
         .end_column = 30},
        {.source = "#define M missing\nvoid main() { M; }",
         .code = GIM_CODE_SEMANTIC,
         .line = 2,
         .column = 15,
         .end_column = 16},
        {.source = "void main() { 1 + ; }",
         .code = GIM_CODE_SYNTAX,
         .line = 1,
         .column = 19,
         .end_column = 20},
        {.source = "#include \"none.glsl\"",
         .code = GIM_CODE_INCLUDE,
         .line = 1,
         .column = 10,
         .end_column = 21},
        {.source = "\n#error stop",
         .code = GIM_CODE_PREPROCESSOR,
         .line = 2,
         .column = 2,
         .end_column = 7},
        {.source = "#pragma gimbal camera --fov 500",
         .code = GIM_CODE_DIRECTIVE,
         .line = 1,
         .column = 1,
         .end_column = 32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        gim_shader *shader = open_source(CASES[i].source);
        gim_error err;
        assert_false(gim_shader_check(shader, &err));
        const gim_diagnostic *first = gim_shader_diagnostic(shader, 0);
        assert_string_equal(gim_code_name(first->code), gim_code_name(CASES[i].code));
        assert_int_equal(err.code, first->code);
        assert_int_equal(err.status, GIM_ERR_SHADER);
        assert_string_equal(first->range.path, "a.glsl");
        assert_int_equal(first->range.line, CASES[i].line);
        assert_int_equal(first->range.end_line, CASES[i].line);
        assert_int_equal(first->range.column, CASES[i].column);
        assert_int_equal(first->range.end_column, CASES[i].end_column);
        assert_null(gim_shader_diagnostic(shader, 1));
        gim_shader_destroy(&shader);
    }
}

static void every_code_has_a_name_of_its_own(void **state) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int code = GIM_CODE_NONE; code <= GIM_CODE_UNFED_SAMPLER; code++)
        assert_true(g_hash_table_add(names, (char *)gim_code_name(code)));
}

static void unsaved_files_are_checked_and_each_pass_reports(void **state) {
    const char *image = "#iChannel0 \"unsaved-buffer.glsl\"\n#iKeyboard 1\n#include "
                        "\"unsaved-lib.glsl\"\nvoid main() { twice(one); }";
    const char *files[] = {"unsaved-image.glsl",
                           image,
                           "unsaved-buffer.glsl",
                           "\xEF\xBB\xBFvoid main() {\r\nother; }",
                           "unsaved-lib.glsl",
                           "float twice(float x) { return 2. * x; }",
                           NULL};
    gim_shader *shader = open_buffers(files);
    assert_true(gim_shader_is_loaded(shader, NULL));
    assert_false(gim_shader_check(shader, NULL));
    assert_int_equal(gim_shader_diagnostic(shader, 0)->severity, GIM_SEVERITY_NOTE);
    assert_int_equal(gim_shader_diagnostic(shader, 0)->code, GIM_CODE_NO_EFFECT);
    assert_string_equal(gim_shader_diagnostic(shader, 1)->range.path, "unsaved-buffer.glsl");
    assert_int_equal(gim_shader_diagnostic(shader, 1)->range.line, 2);
    assert_non_null(strstr(gim_shader_diagnostic(shader, 2)->message, "'one'"));
    assert_true(g_strv_contains(gim_shader_files(shader)->dependencies, "unsaved-lib.glsl"));

    files[5] = "float twice(float x) { return x + x; }";
    gim_shader *edited = open_buffers(files);
    assert_string_not_equal(gim_shader_files(edited)->fingerprint,
                            gim_shader_files(shader)->fingerprint);
    gim_shader_destroy(&edited);
    gim_shader_destroy(&shader);
}

static void a_shader_that_did_not_load_refuses_with_its_error(void **state) {
    gim_shader *shader =
        gim_shader_open(NULL, &(gim_shader_desc){.path = "no-such-file.glsl"}, NULL);
    gim_error err;
    assert_false(gim_shader_set_time(shader, 1, &err));
    assert_int_equal(err.code, GIM_CODE_CANNOT_READ);
    assert_int_equal(gim_shader_pass_count(shader), 0);
    assert_int_equal(gim_shader_find_pass(shader, NULL, NULL), -1);
    assert_string_equal(gim_shader_files(shader)->dependencies[0], "no-such-file.glsl");
    gim_shader_destroy(&shader);
}

static void passes_are_listed_in_drawing_order_with_their_sizes(void **state) {
    const char *image = "#pragma gimbal cubemap sky.glsl\n#iChannel0 \"trail.glsl\"\nvoid "
                        "main() {} vec2 mainSound(float t) { return vec2(t); }";
    const char *files[] = {"image.glsl", image,
                           "sky.glsl",   "void mainCubemap(out vec4 o, vec2 p, vec3 a, vec3 b) {}",
                           "trail.glsl", "void main() {}",
                           NULL};
    gim_shader *shader = open_buffers(files);
    assert_true(gim_shader_set_size(shader, 30, 20, NULL));
    assert_int_equal(gim_shader_pass_count(shader), 4);
    assert_int_equal(gim_shader_pass(shader, 0).kind, GIM_PASS_SOUND);
    assert_string_equal(gim_shader_pass(shader, 1).name, "trail");
    assert_int_equal(gim_shader_pass(shader, 1).width, 30);
    assert_int_equal(gim_shader_pass(shader, 2).height, 1024);
    assert_int_equal(gim_shader_find_pass(shader, "SKY", NULL), 2);
    assert_int_equal(gim_shader_find_pass(shader, "Image", NULL), 3);
    assert_null(gim_shader_pass(shader, 4).name);
    gim_shader_destroy(&shader);
}

static void parameters_have_their_types_defaults_and_hints(void **state) {
    gim_shader *shader =
        open_source("#iUniform float speed = 2. in { -1.5, 4. } step .5\n"
                    "#iUniform color3 tint = vec3(1, .5, 0)\n"
                    "uniform ivec2 count; // range 1 9\n"
                    "uniform vec3 iEye;\n"
                    "void mainImage(out vec4 o, vec2 p) { o.rgb = tint * speed + iEye; }");
    assert_null(gim_shader_parameter(shader, 0));
    assert_true(gim_shader_check(shader, NULL));
    const gim_parameter *speed = gim_shader_parameter(shader, 0);
    const gim_parameter *tint = gim_shader_parameter(shader, 1);
    const gim_parameter *count = gim_shader_parameter(shader, 2);
    assert_null(gim_shader_parameter(shader, 3));
    assert_string_equal(speed->name, "speed");
    assert_near(speed->defaults[0], 2, 0);
    assert_near(speed->min, -1.5, 0);
    assert_near(speed->max, 4, 0);
    assert_near(speed->step, 0.5, 0);
    assert_int_equal(tint->hint, GIM_HINT_COLOR);
    assert_int_equal(tint->count, 3);
    assert_true(tint->is_used && tint->has_default && !count->is_used && !count->has_default);
    assert_int_equal(count->type.scalar, GIM_INT);
    assert_near(count->max, 9, 0);
    assert_int_equal(count->range.line, 3);
    assert_int_equal(count->range.column, 15);

    double value;
    assert_true(gim_shader_set_parameter(shader, "speed", (double[]){3}, 1, NULL));
    gim_shader_parameter_value(shader, speed, &value);
    assert_near(value, 3, 0);
    assert_true(gim_shader_send(
        shader, &(gim_event){.kind = GIM_EVENT_RESET_PARAMETER, .parameter.name = "speed"}, NULL));
    gim_shader_parameter_value(shader, speed, &value);
    assert_near(value, 2, 0);
    gim_shader_destroy(&shader);
}

static void a_refused_change_leaves_everything_as_it_was(void **state) {
    const gim_event refused[] = {
        {.kind = GIM_EVENT_ORBIT, .orbit = {.yaw = 1, .elevation = 91}},
        {.kind = GIM_EVENT_FOV, .amount = NAN},
        {.kind = GIM_EVENT_TARGET, .point = {1, 2, 1e30}},
        {.kind = GIM_EVENT_CLIP, .clip = {.near_plane = 2, .far_plane = 1}},
        {.kind = GIM_EVENT_SIZE, .size = {.width = 10}},
        {.kind = GIM_EVENT_KEY_DOWN, .key = GIM_KEY_COUNT},
        {.kind = GIM_EVENT_PRESS, .pointer.button = 40},
        {.kind = GIM_EVENT_GO, .view = 99},
        {.kind = GIM_EVENT_EVENTS, .path = "no-such-file"},
        {.kind = GIM_EVENT_SET, .parameter = {.name = "n", .values = (double[]){0.5}, .count = 1}},
        {.kind = GIM_EVENT_SET, .parameter = {.name = "m", .values = (double[]){1}, .count = 1}},
        {.kind = GIM_EVENT_SET},
        {.kind = 1000},
    };
    gim_shader *shader = open_source("uniform int n; void main() {}");
    assert_true(gim_shader_check(shader, NULL));
    g_autofree char *before = gim_shader_describe(shader);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_false(gim_shader_set(shader, &refused[i], NULL));
        assert_false(gim_shader_send(shader, &refused[i], NULL));
    }
    gim_settings *half_good = gim_settings_create();
    assert_true(gim_settings_parse(half_good, "fov", "20", NULL));
    assert_true(gim_settings_parse(half_good, "set", "n=1,2", NULL));
    assert_false(gim_shader_set_all(shader, half_good, NULL));
    g_autofree char *after = gim_shader_describe(shader);
    assert_string_equal(before, after);
    gim_settings_destroy(&half_good);
    gim_shader_destroy(&shader);
}

static void every_option_reads_back_as_it_was_written(void **state) {
    static const char *const VALUES[][2] = {{"size", "3x4"},
                                            {"fps", "29.97"},
                                            {"frame", "7"},
                                            {"time", "0.30000000000000004"},
                                            {"loop", "2.5"},
                                            {"mouse", "1,2,-3,4"},
                                            {"date", "2020,1,2,3.5"},
                                            {"set", "a[1].b=4294967295,0.1"},
                                            {"magnify", "2.5,0.25,1"},
                                            {"vr", "off"},
                                            {"target", "1,2,3"},
                                            {"orbit", "10,-20,3"},
                                            {"eye", "0,1,5"},
                                            {"view", "top"},
                                            {"roll", "-5"},
                                            {"fov", "60"},
                                            {"clip", "0.5,9"},
                                            {"projection", "orthographic"},
                                            {"camera", "fly"},
                                            {"turntable", "12"},
                                            {"keyframe", "1,2,3,4,5,6,7"},
                                            {"camera-path", "leave"},
                                            {"model", "1,2,3,4,5,6,7"}};
    gim_settings *settings = gim_settings_create();
    for (size_t i = 0; i < G_N_ELEMENTS(VALUES); i++) {
        assert_true(gim_settings_parse(settings, VALUES[i][0], VALUES[i][1], NULL));
        const gim_event *event = gim_settings_at(settings, i);
        g_autofree char *value = gim_event_value(event);
        assert_string_equal(gim_event_name(event->kind), VALUES[i][0]);
        assert_string_equal(value, VALUES[i][1]);
    }
    for (size_t i = 0; gim_option_at(i); i++)
        assert_true(gim_option_at(i)->kind == GIM_EVENT_EVENTS ||
                    gim_option_at(i)->kind == GIM_EVENT_PRESET ||
                    gim_settings_has(settings, gim_option_at(i)->kind));
    gim_settings_destroy(&settings);
}

static void only_a_name_or_the_word_by_itself_makes_a_color(void **state) {
    static const struct {
        const char *line;
        bool is_color;
    } CASES[] = {
        {.line = "uniform vec3 a; // color", .is_color = true},
        {.line = "uniform vec3 a; /* Colour: of the sky */", .is_color = true},
        {.line = "uniform vec3 a; // the sky, color", .is_color = true},
        {.line = "uniform vec3 skyColor;", .is_color = true},
        {.line = "uniform vec3 a; // where the color fades"},
        {.line = "uniform vec3 a; // moves the color"},
        {.line = "uniform vec3 a; // color fades towards this"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char source[200];
        snprintf(source, sizeof source, "%s\nvoid mainImage(out vec4 o, vec2 p) {}", CASES[i].line);
        gim_shader *shader = gim_shader_open(NULL, &(gim_shader_desc){.source = source}, NULL);
        assert_true(gim_shader_check(shader, NULL));
        assert_int_equal(gim_shader_parameter(shader, 0)->hint == GIM_HINT_COLOR,
                         CASES[i].is_color);
        gim_shader_destroy(&shader);
    }
}

static void an_isf_header_gives_the_controls(void **state) {
    const char *source =
        "/*{\"INPUTS\": [\n"
        "{\"NAME\": \"mode\", \"TYPE\": \"long\", \"VALUES\": [2, 8, 4]},\n"
        "{\"NAME\": \"ink\", \"TYPE\": \"color\"},\n"
        "{\"NAME\": \"side\", \"TYPE\": \"float\", \"DEFAULT\": 3, \"MIN\": 1, \"MAX\": 9}],\n"
        "\"PASSES\": [{\"TARGET\": \"small\", \"WIDTH\": \"$side\"}, {}]}*/\n"
        "void main() { gl_FragColor = ink; }";
    const char *defines[] = {GIM_HOST_DEFINE "isf", NULL};
    gim_shader *shader =
        gim_shader_open(NULL, &(gim_shader_desc){.source = source, .defines = defines}, NULL);
    assert_true(gim_shader_check(shader, NULL));
    assert_string_equal(gim_shader_files(shader)->format, "isf");
    const gim_parameter *mode = gim_shader_parameter(shader, 0);
    const gim_parameter *side = gim_shader_parameter(shader, 2);
    assert_true(mode->min == 2 && mode->max == 8 && mode->defaults[0] == 2 && !mode->is_used);
    assert_int_equal(gim_shader_parameter(shader, 1)->hint, GIM_HINT_COLOR);
    assert_true(side->min == 1 && side->max == 9 && side->is_used);
    assert_int_equal(side->range.line, 4);
    assert_int_equal(gim_shader_pass(shader, 0).width, 3);
    gim_shader_destroy(&shader);
}

static void a_page_is_made_from_unsaved_files_and_lists_them(void **state) {
    const char *files[] = {"a.glsl", "#include \"b.glsl\"\nvoid main() { gl_FragColor = ink; }",
                           "b.glsl", "// Free to use.\nuniform vec4 ink;", NULL};
    gim_shader *shader = open_buffers(files);
    assert_true(gim_shader_set_parameter(shader, "ink", (double[]){0.25, 0, 0, 1}, 4, NULL));
    gim_page *page = gim_shader_page(shader, NULL, NULL);
    gim_shader_destroy(&shader);
    assert_int_equal(strlen(page->html), page->size);
    assert_non_null(strstr(page->html, "// Free to use."));
    assert_non_null(strstr(page->html, "[0.25,0.0,0.0,1.0]"));
    assert_int_equal(g_strv_length((char **)page->files), 2);
    gim_result_free(page);

    gim_error err;
    shader = open_source("#iChannel0 \"webcam\"\n"
                         "void main() { gl_FragColor = texture(iChannel0, vec2(0)); }");
    assert_null(gim_shader_page(shader, NULL, &err));
    assert_int_equal(err.code, GIM_CODE_UNPORTABLE);
    gim_shader_destroy(&shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_name_or_the_word_by_itself_makes_a_color),
        cmocka_unit_test(each_error_has_its_code_and_range),
        cmocka_unit_test(every_code_has_a_name_of_its_own),
        cmocka_unit_test(unsaved_files_are_checked_and_each_pass_reports),
        cmocka_unit_test(a_shader_that_did_not_load_refuses_with_its_error),
        cmocka_unit_test(passes_are_listed_in_drawing_order_with_their_sizes),
        cmocka_unit_test(parameters_have_their_types_defaults_and_hints),
        cmocka_unit_test(a_page_is_made_from_unsaved_files_and_lists_them),
        cmocka_unit_test(an_isf_header_gives_the_controls),
        cmocka_unit_test(a_refused_change_leaves_everything_as_it_was),
        cmocka_unit_test(every_option_reads_back_as_it_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
