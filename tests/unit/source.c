/* The preprocessor and the token pass, with no GL. */
#include "unit.h"

#include "compile/translation.h"

static gim_project *load(const char *source) {
    gim_project *project = gim_project_new();
    assert_true(gim_project_load(project, &(gim_shader_desc){.source = source}, NULL));
    return project;
}

static void macros_expand_as_in_c(void **state) {
    static const char *const CASES[][2] = {
        {"#define A B\n#define B A\nA B", "A B"},
        {"#define F(x) x G\n#define G(x) x\nF(1)(2)", "1 2"},
        {"#define F(x) [x]\nF((a, b)) F() F", "[ ( a , b ) ] [ ] F"},
        {"#define F (x)\nF", "( x )"},
        {"#define N -1\n-N", "- - 1"},
        {"#define J(a, b) a##b\nJ(x, 1)", "x1"},
        {"#define F(x) x\nF(1\n#define N 2\nN)", "1 2"},
        {"#define A 1 /* \n */ 2 // 3\nA __LINE__", "1 2 3"},
        {"#if 0\n'\n#nonsense\n#if 1\na\n#endif\n#elif -1 < 0\nb\n#else\nc\n#endif", "b"},
        {"1.e-3+0xE+1.5f<<=.5", "1.e-3 + 0xE + 1.5f <<= .5"},
    };
    for (int i = 0; i < GIM_COUNT(CASES); i++) {
        g_autoptr(gim_project) project = load(CASES[i][0]);
        g_autoptr(GString) text = g_string_new(NULL);
        GIM_EACH (gim_token, token, gim_project_image(project)->fragment->tokens)
            g_string_append_printf(text, "%s%s", text->len ? " " : "", token->text);
        assert_string_equal(text->str, CASES[i][1]);
    }
}

static gim_translation *translate(const char *body, gim_variant variant) {
    g_autofree char *source = g_strdup_printf("void mainImage(out vec4 o, vec2 p) { %s }", body);
    g_autoptr(gim_project) project = load(source);
    g_autoptr(gim_assembly) assembly = gim_assemble(gim_project_image(project), &variant, NULL);
    gim_translation *translation = gim_translate(assembly, NULL);
    assert_non_null(translation);
    return translation;
}

/* A lenient driver would hide a missing zero from a test of the picture. */
static void the_driver_is_told_to_zero_inside_the_loop(void **state) {
    g_autoptr(gim_translation) t =
        translate("while (p.x-- > 0.) { ivec3 s; s += 1; o.xyz += vec3(s); }", (gim_variant){0});
    assert_true(g_regex_match_simple("(for|while) \\([^}]*= ivec3\\(0\\);", t->fragment, 0, 0));
}

static void only_loops_that_could_reach_the_limit_are_checked(void **state) {
    static const struct {
        const char *body;
        bool may_run_long;
    } CASES[] = {
        {"o += 1.;", false},
        {"for (int i = 0; i < 100; i++) for (float s = 1.; s < 99.; s *= 2.) o += s;", false},
        {"for (float i, t; ++i < 9. && t < 1.;) o += t += p.x;", false},
        {"for (int i = 0; i < 300; i++) for (int k = 0; k < 300; k++) o += 1.;", true},
        {"for (int i = 0; i < iFrame; i++) o += 1.;", true},
        {"for (int i = 0; i < 9; i++) if (p.x > 1.) i--;", true},
        {"for (float t = 0.; t < 1e9; t += 1.) o += 1.;", true},
        {"for (uint i = 9u; i >= 0u; i--) o += 1.;", true},
    };
    for (int i = 0; i < GIM_COUNT(CASES); i++) {
        g_autoptr(gim_translation) t = translate(CASES[i].body, (gim_variant){0});
        if (t->may_run_long != CASES[i].may_run_long)
            fail_msg("%s", CASES[i].body);
    }
}

static void invariant_work_moves_in_front_of_its_loop(void **state) {
    g_autoptr(gim_translation) t =
        translate("for (int i = 0; i < 99; i++) o = o * sin(iTime) + dFdx(o);",
                  (gim_variant){.tuning = {.hoists = true, .pairs = true}});
    const char *body = strstr(t->fragment, "void main()");
    assert_true(strstr(body, "sin(") < strstr(body, "for ("));
}

static void an_ordinary_frame_pays_nothing_for_prints(void **state) {
    g_autoptr(gim_translation) t = translate("gim_print(p.x); o += 1.;", (gim_variant){0});
    assert_null(strstr(t->fragment, "uvec4"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(the_driver_is_told_to_zero_inside_the_loop),
        cmocka_unit_test(only_loops_that_could_reach_the_limit_are_checked),
        cmocka_unit_test(invariant_work_moves_in_front_of_its_loop),
        cmocka_unit_test(an_ordinary_frame_pays_nothing_for_prints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
