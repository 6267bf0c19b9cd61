/* Writing a look into the source, and presets, through the public API with no OpenGL. */
#include "unit.h"

#include <gimbal/look.h>
#include <glib.h>
#include <glib/gstdio.h>

#define MAIN(body) "void mainImage(out vec4 o, vec2 p) { " body " }\n"
#define PLAIN MAIN("o = vec4(1);")
#define SEEN "uniform vec3 iEye;\n" MAIN("o.xyz = iEye;")
#define VR PLAIN "void mainVR(out vec4 o, vec2 p, vec3 eye, vec3 ray) { o = ray.xyzz; }\n"
#define CAMERA "#pragma gimbal camera "
#define ISF(inputs) "/*{\"INPUTS\": [" inputs "]}*/\nvoid main() { gl_FragColor = vec4(1); }\n"
#define BLEND "vec4 transition(vec2 uv) { return getToColor(uv); }\n"
#define LIGHT "struct Light { vec3 tint; float power; };\n"

typedef struct {
    const char *before, *options;
    const char *after;   /* NULL if nothing may change */
    const char *refusal; /* part of the one warning, or NULL if there is none */
} example;

static void write_file(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void assert_file(const char *path, const char *expected) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

/* `options` are names and values, with spaces between. */
static void set_options(gim_shader *shader, const char *options) {
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    gim_error err;
    for (char **word = words; *word; word += 2)
        if (!gim_shader_set_option(shader, word[0], word[1], &err))
            fail_msg("%s: %s", options, err.message);
}

static gim_shader *open_with(const char *path, const char *options) {
    gim_shader *shader = gim_shader_open(NULL, &(gim_shader_desc){.path = path}, NULL);
    gim_error err;
    if (!gim_shader_check_source(shader, &err))
        fail_msg("%s: %s: %s", options, err.source_line, err.message);
    set_options(shader, options);
    return shader;
}

static const char *without_parameters(char *options) {
    char *parameters = strstr(options, " --set ");
    if (parameters)
        *parameters = '\0';
    return options;
}

static void assert_same_look(const gim_shader *a, const gim_shader *b) {
    for (size_t i = 0; gim_shader_parameter(a, i); i++) {
        double first[16], second[16];
        gim_shader_parameter_value(a, gim_shader_parameter(a, i), first);
        gim_shader_parameter_value(b, gim_shader_parameter(b, i), second);
        for (size_t at = 0; at < gim_shader_parameter(a, i)->count; at++)
            assert_true((float)first[at] == (float)second[at]);
    }
    g_autofree char *first = gim_shader_describe(a);
    g_autofree char *second = gim_shader_describe(b);
    assert_string_equal(without_parameters(first), without_parameters(second));
}

/* Unless it is refused, the files must then give the same look with no options. */
static void write_back(const char *path, const char *options, const char *refusal) {
    gim_shader *shader = open_with(path, options);
    gim_write_back *edits = gim_shader_write_back(shader, NULL);
    const char *warning = edits->refusal_count ? edits->refusals[0].message : "";
    if (edits->refusal_count != (refusal != NULL) || (refusal && !strstr(warning, refusal)))
        fail_msg("%s: the warning is '%s'", options, warning);
    assert_true(gim_write_back_apply(edits, NULL));
    gim_result_free(edits);
    gim_shader *reopened = open_with(path, "");
    if (!refusal)
        assert_same_look(shader, reopened);
    gim_shader_destroy(&reopened);
    gim_shader_destroy(&shader);
}

/* `code` follows each example's text. */
static void check_examples(const example *examples, size_t count, const char *code) {
    for (const example *each = examples; each < examples + count; each++) {
        g_autofree char *before = g_strconcat(each->before, code, NULL);
        g_autofree char *after = g_strconcat(each->after ? each->after : each->before, code, NULL);
        write_file("a.glsl", before);
        write_back("a.glsl", each->options, each->refusal);
        assert_file("a.glsl", after);
    }
}

#define WRITES(text, settings, result)                                                             \
    { .before = text, .options = settings, .after = result }
#define REFUSES(text, settings, reason)                                                            \
    { .before = text, .options = settings, .refusal = reason }

static void only_the_changed_values_are_written(void **state) {
    static const example EXAMPLES[] = {
        WRITES("uniform float a = 1., b=2.50; // range 0 9\n", "set a=1 set b=0.30000001",
               "uniform float a = 1., b=0.3; // range 0 9\n"),
        WRITES("uniform float a = 1.;", "set a=2.707683254", "uniform float a = 2.7076833;"),
        WRITES("uniform float a, b = -1e0, c;", "set a=3 set b=1e-7 set c=0",
               "uniform float a = 3.0, b = 1e-07, c;"),
        WRITES("uniform int n = 0x10; uniform uint u; uniform bool f = !true;",
               "set n=-16777217 set u=4000000000 set f=1",
               "uniform int n = -16777217; uniform uint u = 4000000000u; uniform bool f = true;"),
        WRITES("uniform vec3 c = vec3( 1, .50, 1. / 3. );", "set c=2,0.5,0.33333334",
               "uniform vec3 c = vec3( 2, .50, 1. / 3. );"),
        WRITES("uniform vec3 c = vec3(.5), d = vec3(1 /* grey */), e = vec3(1) * .5;",
               "set c=2,2,2 set d=1,0,1 set e=1,1,1",
               "uniform vec3 c = vec3(2.0), d = vec3(1.0, 0.0, 1.0) /* grey */, "
               "e = vec3(1.0, 1.0, 1.0);"),
        WRITES("uniform mat2 m = mat2(1, 0,\n 0, 1), n = mat2(1);", "set m=1,2,0,1 set n=2,2,2,2",
               "uniform mat2 m = mat2(1, 2,\n 0, 1), n = mat2(vec2(2.0, 2.0), vec2(2.0, 2.0));"),
        WRITES("uniform float w[2] = float[](1., 2.), x[2], y[] = {1., 2.,};",
               "set w=1,3 set x=4,5 set y=6,2",
               "uniform float w[2] = float[](1., 3.0), x[2] = float[2](4.0, 5.0), "
               "y[] = {6.0, 2.,};"),
        WRITES(LIGHT "uniform Light l = Light(vec3(1), 2.), m[2];",
               "set l.power=3 set m[1].power=4",
               LIGHT "uniform Light l = Light(vec3(1), 3.0), m[2] = Light[2]("
                     "Light(vec3(0.0, 0.0, 0.0), 0.0), Light(vec3(0.0, 0.0, 0.0), 4.0));"),
        WRITES("#iUniform float a = 1. in {0, 9} step 1\n#iUniform color3 c = color3(1, 0, 0)\n"
               "#iUniform float d in {0, 1}\n",
               "set a=2 set c=1,0.5,0 set d=1",
               "#iUniform float a = 2.0 in {0, 9} step 1\n#iUniform color3 c = color3(1, 0.5, 0)\n"
               "#iUniform float d = 1.0 in {0, 1}\n"),
        WRITES("#if 0\nuniform float a = 5.;\n#endif\nuniform float a;\nuniform float a = 1.;",
               "set a=2",
               "#if 0\nuniform float a = 5.;\n#endif\nuniform float a;\nuniform float a = 2.0;"),
    };
    check_examples(EXAMPLES, G_N_ELEMENTS(EXAMPLES), PLAIN);
}

static void a_macro_is_changed_only_if_nothing_else_uses_it(void **state) {
    static const example EXAMPLES[] = {
        WRITES("#ifndef S\n#define S 1. // fast\n#endif\nuniform vec2 a = vec2(S, 0);", "set a=2,0",
               "#ifndef S\n#define S 2.0 // fast\n#endif\nuniform vec2 a = vec2(S, 0);"),
        WRITES("#define GREY(x) vec3(x, x, x)\nuniform vec3 a = GREY(1.);", "set a=1,2,1",
               "#define GREY(x) vec3(x, x, x)\nuniform vec3 a = vec3(1.0, 2.0, 1.0);"),
        REFUSES("#define S 1.\nuniform float a = S; float b = S;", "set a=2",
                "'a' was not written: its default is the macro S, which is used elsewhere"),
        {.before = "#define S 1.\nuniform vec2 a = vec2(0, S), b = vec2(0, S);",
         .options = "set a=5,2 set b=5,1",
         .after = "#define S 1.\nuniform vec2 a = vec2(0, S), b = vec2(5, S);",
         .refusal = "'a' was not written"},
        REFUSES("#define KNOB(n, v) uniform float n = v;\nKNOB(a, 1.)\n", "set a=2",
                "a macro declares it"),
        REFUSES("uniform float a =\n#if 1\n1.\n#endif\n;", "set a=2", "has a directive in it"),
        REFUSES("uniform Fog { float a; };", "set a=2", "a uniform block"),
        REFUSES("uniform Fog { float a; } fog;", "set fog.a=2", "a uniform block"),
    };
    check_examples(EXAMPLES, G_N_ELEMENTS(EXAMPLES), PLAIN);
}

static void other_hosts_keep_their_own_forms(void **state) {
    static const example EXAMPLES[] = {
        WRITES(ISF("{\"DEFAULT\": 1, \"NAME\": \"a\", \"LABEL\": \"\\\"}\", \"TYPE\": \"float\"},"
                   "{\"NAME\": \"c\", \"TYPE\": \"color\", \"DEFAULT\": [1.00, 0, 0, 1]},"
                   "{\"NAME\": \"f\", \"TYPE\": \"bool\", \"DEFAULT\": 0},"
                   "{\n\t\"NAME\": \"p\",\n\t\"TYPE\": \"point2D\"}"),
               "set a=0.5 set c=1,0,0.25,1 set f=1 set p=3,4",
               ISF("{\"DEFAULT\": 0.5, \"NAME\": \"a\", \"LABEL\": \"\\\"}\", \"TYPE\": \"float\"},"
                   "{\"NAME\": \"c\", \"TYPE\": \"color\", \"DEFAULT\": [1.00, 0, 0.25, 1]},"
                   "{\"NAME\": \"f\", \"TYPE\": \"bool\", \"DEFAULT\": 1},"
                   "{\n\t\"NAME\": \"p\",\n\t\"DEFAULT\": [3.0, 4.0],\n\t\"TYPE\": \"point2D\"}")),
        WRITES("uniform float a; // = 1 in turns\nuniform ivec2 b /* = ivec2(1, 2) */;\n"
               "uniform bool c;\n" BLEND,
               "set a=-2 set b=1,3 set c=1",
               "uniform float a; // = -2.0 in turns\nuniform ivec2 b /* = ivec2(1, 3) */;\n"
               "uniform bool c; // = true\n" BLEND),
        WRITES("uniform float a, b /* = 1.0 */;\n" BLEND, "set b=2",
               "uniform float a /* = 1.0 */, b /* = 2.0 */;\n" BLEND),
        REFUSES(BLEND, "set progress=0.5", "'progress' was not written: the host feeds it"),
        REFUSES(MAIN("o = iCurrentCursor;"), "set iCurrentCursor=1,2,3,4", "stated by the host"),
        REFUSES("{\"info\": {}, \"renderpass\": [{\"type\": \"image\", \"code\": "
                "\"uniform float a = 1.; void mainImage(out vec4 o, vec2 p) { o += a; }\"}]}",
                "set a=2", "Shadertoy JSON"),
    };
    check_examples(EXAMPLES, G_N_ELEMENTS(EXAMPLES), "");
}

static void the_camera_goes_into_its_pragmas(void **state) {
    static const example EXAMPLES[] = {
        WRITES(CAMERA "--orbit=30.0,20,6  --fov 45 // home\n", "orbit 30,-5.5,6 roll 2",
               CAMERA "--orbit=30.0,-5.5,6  --fov 45 --roll 2 // home\n"),
        WRITES(CAMERA "--eye 0,0,4\n" CAMERA "--fov 30\n", "fov 60",
               CAMERA "--eye 0,0,4\n" CAMERA "--fov 60\n"),
        WRITES(CAMERA "--target 0,0,0 --eye 0,0,4\n", "target 1,0,0",
               CAMERA "--target 1,0,0 --orbit 0,0,4\n"),
        WRITES(CAMERA "--roll 5 --view top\n", "roll 7", CAMERA "--roll 5 --view top --roll 7\n"),
        WRITES(CAMERA "--keyframe 0,0.0,0,4 // start\n", "keyframe 2,90,0,4,1,2,3",
               CAMERA "--keyframe 0,0.0,0,4 // start\n" CAMERA "--keyframe 2,90,0,4,1,2,3\n"),
        WRITES(CAMERA "--keyframe 0,0,0,4\n" CAMERA "--fov 30 --keyframe 1,9,0,4\n", "orbit 1,2,3",
               CAMERA "--fov 30 --orbit 1,2,3\n"),
        WRITES(CAMERA "--orbit 1,2,3 --keyframe 0,0,0,4\n", "camera-path leave",
               CAMERA "--orbit 1,2,3 --keyframe 0,0,0,4 --camera-path leave\n"),
        REFUSES(CAMERA "--fov 30\n#iFirstPersonControls\n", "camera orbit", "undo its --camera"),
    };
    check_examples(EXAMPLES, G_N_ELEMENTS(EXAMPLES), SEEN);
    static const example WHOLE[] = {
        WRITES(SEEN "// end", "orbit 1,2,3 projection orthographic",
               SEEN "// end\n\n" CAMERA "--orbit 1,2,3 --projection orthographic\n"),
        WRITES(PLAIN, "magnify 4,0.25,0.5", PLAIN "\n" CAMERA "--magnify 4,0.25,0.5\n"),
        WRITES(VR, "orbit 1,2,3", VR "\n" CAMERA "--vr on --target 0,0,0 --orbit 1,2,3\n"),
    };
    check_examples(WHOLE, G_N_ELEMENTS(WHOLE), "");
}

static void a_camera_that_the_shader_ignores_is_not_written(void **state) {
    write_file("a.glsl", PLAIN);
    gim_shader *shader = open_with("a.glsl", "orbit 1,2,3");
    gim_write_back *edits = gim_shader_write_back(shader, NULL);
    assert_int_equal(edits->file_count + edits->refusal_count, 0);
    gim_result_free(edits);
    gim_shader_destroy(&shader);
}

static void every_other_byte_stays(void **state) {
    static const example EXAMPLES[] = {
        WRITES("\xEF\xBB\xBFuniform float /* \xE9\xE2\x82 \xF0\x9F\x98\x80 */ a = 1.;\r\n"
               "uniform vec2 b = vec2(1 /* \xFF */);\r" SEEN,
               "set a=2 set b=3,4 fov 60",
               "\xEF\xBB\xBFuniform float /* \xE9\xE2\x82 \xF0\x9F\x98\x80 */ a = 2.0;\r\n"
               "uniform vec2 b = vec2(3.0, 4.0) /* \xFF */;\r" SEEN "\r\n" CAMERA "--fov 60\r\n"),
    };
    check_examples(EXAMPLES, G_N_ELEMENTS(EXAMPLES), "");
}

#define BUFFER(gain) "#include \"common.glsl\"\nuniform float gain" gain ";\n" MAIN("o += gain;")
#define IMAGE(gain) "#iChannel0 \"b.glsl\"\n" BUFFER(gain)

static void write_passes(void) {
    write_file("common.glsl", "uniform float lift = 1.;\n");
    write_file("b.glsl", BUFFER(""));
    write_file("a.glsl", IMAGE(" = 1."));
}

static void each_pass_and_include_is_written(void **state) {
    write_passes();
    write_back("a.glsl", "set gain=1 set lift=3", NULL);
    assert_file("a.glsl", IMAGE(" = 1."));
    assert_file("b.glsl", BUFFER(" = 1.0"));
    assert_file("common.glsl", "uniform float lift = 3.0;\n");
}

static void no_file_is_written_if_one_has_changed(void **state) {
    write_passes();
    gim_shader *shader = open_with("a.glsl", "set gain=2");
    gim_write_back *edits = gim_shader_write_back(shader, NULL);
    write_file("b.glsl", BUFFER(" = 7."));
    gim_error err;
    assert_false(gim_write_back_apply(edits, &err));
    assert_string_equal(err.message, "'b.glsl' has changed since it was loaded");
    assert_file("a.glsl", IMAGE(" = 1."));
    assert_file("b.glsl", BUFFER(" = 7."));

    write_file("b.glsl", BUFFER(""));
    assert_true(gim_write_back_apply(edits, NULL));
    assert_true(gim_write_back_apply(edits, NULL));
    assert_file("a.glsl", IMAGE(" = 2.0"));
    gim_result_free(edits);
    gim_shader_destroy(&shader);
}

static void a_preset_restores_the_look_as_an_option_and_as_input(void **state) {
    write_file("a.glsl",
               CAMERA "--turntable 9 --keyframe 0,1,2,3\n"
                      "uniform float a = 1., b = 2., unused = 3.;\nuniform vec3 iEye;\n" MAIN(
                          "o = vec4(iEye * a, b);"));
    gim_shader *tuned = open_with("a.glsl", "set a=0.1 orbit 10,20,0.3 fov 50");
    assert_true(gim_shader_save_preset(tuned, "a.preset", NULL));
    assert_false(gim_shader_save_preset(tuned, "a.preset", NULL));
    gim_shader *opened = open_with("a.glsl", "preset a.preset");
    assert_same_look(tuned, opened);

    gim_shader *recalled = open_with("a.glsl", "set b=5 set unused=6 roll 4");
    gim_event_list *list = gim_shader_preset_events(recalled, "a.preset", NULL);
    for (size_t i = 0; i < list->count; i++)
        assert_true(gim_shader_send(recalled, &list->events[i], NULL));
    assert_same_look(tuned, recalled);
    gim_result_free(list);
    gim_shader_destroy(&recalled);
    gim_shader_destroy(&opened);
    gim_shader_destroy(&tuned);
}

static void the_changes_are_quoted_and_undo_nothing(void **state) {
    write_file("a.glsl", CAMERA "--turntable 9\n" LIGHT "uniform Light l[2];\n" SEEN);
    gim_shader *shader = open_with("a.glsl", "set l[1].power=2 set l[0].power=0");
    gim_shader_send(shader, &(gim_event){.kind = GIM_EVENT_WHEEL, .amount = 1}, NULL);
    gim_settings *settings = gim_shader_changes(shader);
    g_autofree char *changes = gim_settings_describe(settings);
    gim_settings_destroy(&settings);
    assert_string_equal(changes, "--set \"l[1].power=2\" --orbit 30,20,5.3999996 --turntable 9");
    gim_shader_destroy(&shader);
}

static int enter_folder(void **state) {
    *state = g_dir_make_tmp(NULL, NULL);
    return *state ? g_chdir(*state) : -1;
}

static int remove_folder(void **state) {
    static const char *const FILES[] = {"a.glsl", "b.glsl", "common.glsl", "a.preset"};
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        g_remove(FILES[i]);
    g_autofree char *folder = *state;
    return g_chdir("..") || g_rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_changed_values_are_written),
        cmocka_unit_test(a_macro_is_changed_only_if_nothing_else_uses_it),
        cmocka_unit_test(other_hosts_keep_their_own_forms),
        cmocka_unit_test(the_camera_goes_into_its_pragmas),
        cmocka_unit_test(a_camera_that_the_shader_ignores_is_not_written),
        cmocka_unit_test(every_other_byte_stays),
        cmocka_unit_test(each_pass_and_include_is_written),
        cmocka_unit_test(no_file_is_written_if_one_has_changed),
        cmocka_unit_test(a_preset_restores_the_look_as_an_option_and_as_input),
        cmocka_unit_test(the_changes_are_quoted_and_undo_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
