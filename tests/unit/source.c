/* From source to translation, with no GL. */
#include "unit.h"

#include <GLSL.std.450.h>

#include "compile/spirv/flow.h"
#include "compile/translation.h"
#include "formats/format.h"

static gim_project *load(const char *source) {
    gim_project *project = NULL;
    assert_true(gim_project_load(&(gim_shader_desc){.source = source}, NULL, &project, NULL));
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

/* From the name of each pass in the last translation to the gim_module that it left. */
static GHashTable *modules;

static void keep_module(const char *pass, const GArray *words) {
    gim_module *module = gim_module_parse(&g_array_index(words, uint32_t, 0), words->len);
    g_hash_table_insert(modules, (char *)pass, module);
}

static gim_translation *translate(const char *body, gim_variant variant) {
    g_autofree char *source = g_strdup_printf("void mainImage(out vec4 o, vec2 p) { %s }", body);
    g_autoptr(gim_project) project = load(source);
    g_autoptr(gim_assembly) assembly = gim_assemble(gim_project_image(project), &variant, NULL);
    g_hash_table_remove_all(modules);
    gim_translation *translation = gim_translate_observed(assembly, keep_module, NULL);
    assert_non_null(translation);
    return translation;
}

typedef bool (*instruction_test)(const gim_module *module, const gim_instruction *instruction);

/* How many instructions inside loops passed the test, after the pass of that name. */
static int count_in_loops(const char *pass, instruction_test test) {
    gim_module *module = g_hash_table_lookup(modules, pass);
    assert_non_null(module);
    int count = 0;
    int start = 0;
    while (start < (int)module->code->len) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        GIM_EACH_BLOCK (block, flow)
            GIM_EACH_POINTER (gim_instruction, instruction, block->code)
                count += block->loop && test(module, instruction);
        start = flow->end + 1;
    }
    return count;
}

static bool stores_zero(const gim_module *module, const gim_instruction *instruction) {
    return instruction->op == SpvOpStore &&
           gim_module_get(module, instruction->operands[1])->op == SpvOpConstantNull;
}

static bool takes_sine(const gim_module *module, const gim_instruction *instruction) {
    return instruction->op == SpvOpExtInst && instruction->operands[1] == GLSLstd450Sin;
}

/* A lenient driver would hide a missing zero from a test of the picture. */
static void a_variable_in_a_loop_is_zeroed_in_each_iteration(void **state) {
    gim_translation_free(
        translate("while (p.x-- > 0.) { ivec3 s; s += 1; o.xyz += vec3(s); }", (gim_variant){0}));
    assert_int_equal(count_in_loops("zero", stores_zero), 1);
}

static void only_loops_that_could_reach_the_limit_are_checked(void **state) {
    static const struct {
        const char *body;
        bool may_run_long;
    } CASES[] = {
        {.body = "o += 1.;", .may_run_long = false},
        {.body = "for (int i = 0; i < 100; i++) for (float s = 1.; s < 99.; s *= 2.) o += s;",
         .may_run_long = false},
        {.body = "for (float i, t; ++i < 9. && t < 1.;) o += t += p.x;", .may_run_long = false},
        {.body = "for (int i = 0; i < 300; i++) for (int k = 0; k < 300; k++) o += 1.;",
         .may_run_long = true},
        {.body = "for (int i = 0; i < iFrame; i++) o += 1.;", .may_run_long = true},
        {.body = "for (int i = 0; i < 9; i++) if (p.x > 1.) i--;", .may_run_long = true},
        {.body = "for (float t = 0.; t < 1e9; t += 1.) o += 1.;", .may_run_long = true},
        {.body = "for (uint i = 9u; i >= 0u; i--) o += 1.;", .may_run_long = true},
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
    assert_true(t->tuned);
    assert_false(t->paired);
    assert_int_equal(count_in_loops("inline", takes_sine), 1);
    assert_int_equal(count_in_loops("hoist", takes_sine), 0);
}

static void an_ordinary_frame_pays_nothing_for_prints(void **state) {
    g_autoptr(gim_translation) printing = translate("gim_print(p.x); o += 1.;", (gim_variant){0});
    g_autoptr(gim_translation) silent = translate("p.x; o += 1.;", (gim_variant){0});
    assert_string_equal(printing->fragment, silent->fragment);
}

static void check_runs_only_if_asked(const char *workaround, const char *body) {
    gim_translation_free(translate(body, (gim_variant){.target = gim_target_strictest()}));
    assert_true(g_hash_table_contains(modules, workaround));
    gim_translation_free(translate(body, (gim_variant){0}));
    assert_false(g_hash_table_contains(modules, workaround));
}

static void workarounds_run_only_for_a_target_that_asks(void **state) {
    check_runs_only_if_asked("divisors", "o += p.x / 0.;");
    check_runs_only_if_asked("loop tests", "do o += p.x; while (o.x < p.y);");
    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i <= GIM_MAX_BRANCH_DEPTH; i++)
        g_string_append_printf(deep, "if (p.x < %d.) return;", i);
    check_runs_only_if_asked("nesting", deep->str);
}

static void variants_that_differ_never_share_a_cache_entry(void **state) {
    static const gim_variant VARIANTS[] = {
        {0},
        {.target = {.hides_zero_divisors = true}},
        {.target = {.limits_nesting = true}},
        {.target = {.tests_loops_at_top = true}},
        {.target = {.wraps_main = true}},
        {.tuning = {.hoists = true}},
        {.tuning = {.pairs = true}},
        {.guard = true},
        {.instrument = &GIM_INSTRUMENT_COST},
        {.instrument = &GIM_INSTRUMENT_NAN},
        {.instrument = &GIM_INSTRUMENT_VERDICT},
        {.instrument = &GIM_INSTRUMENT_RECORDS},
        {.instrument = &GIM_INSTRUMENT_OPERANDS, .watched = {1}},
        {.instrument = &GIM_INSTRUMENT_OPERANDS, .watched = {2}},
    };
    g_autoptr(gim_project) project = load("void mainImage(out vec4 o, vec2 p) { o = p.xyxy; }");
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < GIM_COUNT(VARIANTS); i++) {
        g_autoptr(gim_assembly) assembly =
            gim_assemble(gim_project_image(project), &VARIANTS[i], NULL);
        assert_true(g_hash_table_add(keys, g_strdup(assembly->key)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(a_variable_in_a_loop_is_zeroed_in_each_iteration),
        cmocka_unit_test(only_loops_that_could_reach_the_limit_are_checked),
        cmocka_unit_test(invariant_work_moves_in_front_of_its_loop),
        cmocka_unit_test(an_ordinary_frame_pays_nothing_for_prints),
        cmocka_unit_test(workarounds_run_only_for_a_target_that_asks),
        cmocka_unit_test(variants_that_differ_never_share_a_cache_entry),
    };
    modules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)gim_module_free);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    g_hash_table_unref(modules);
    return failed;
}
