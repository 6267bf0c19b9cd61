/* What a driver is given is valid GLSL 4.10, even where the one at hand would accept more.
 *
 * usage: test-driver_glsl EXAMPLES_FOLDER */
#include "unit.h"

#include "compile/translation.h"
#include "formats/format.h"
#include "glslang_bridge.h"

static const char *examples;

/* How many of the translations that were checked had each property. */
typedef struct {
    int hoisted, paired, with_vertex_stage;
} coverage;

static void check_fragment(const char *name, const char *glsl) {
    g_autofree char *text = g_strconcat("#version 410 core\n", glsl, NULL);
    char *log = gim_bridge_validate(text);
    if (log)
        fail_msg("%s: %s", name, log);
}

static void check_vertex(const char *name, const char *glsl) {
    g_autofree char *text = g_strconcat("#version 410 core\n", glsl, NULL);
    gim_bridge_result result = gim_bridge_compile(text, (gim_bridge_options){.vertex = true});
    if (!result.words)
        fail_msg("%s: %s", name, result.log);
    free(result.words);
}

static void check_pass(const char *name, const gim_pass *pass, coverage *seen) {
    static const gim_variant VARIANTS[] = {
        {.guard = true},
        {.target = GIM_TARGET_LLVMPIPE, .tuning = {.hoists = true}},
        {.target = GIM_TARGET_LLVMPIPE, .tuning = {.hoists = true, .pairs = true}},
        {.instrument = &GIM_INSTRUMENT_OPERANDS, .watched = {1}},
    };
    for (int i = 0; i < GIM_COUNT(VARIANTS); i++) {
        g_autoptr(gim_assembly) assembly = gim_assemble(pass, &VARIANTS[i], NULL);
        assert_non_null(assembly);
        g_autoptr(gim_translation) t = gim_translate(assembly, NULL);
        assert_non_null(t);
        check_fragment(name, t->fragment);
        if (t->vertex)
            check_vertex(name, t->vertex);
        seen->hoisted += t->tuned && !t->paired;
        seen->paired += t->paired;
        seen->with_vertex_stage += t->vertex != NULL;
    }
}

static void check_shader(const char *name, gim_shader_desc desc, coverage *seen) {
    g_autoptr(gim_project) project = NULL;
    assert_true(gim_project_load(&desc, NULL, &project, NULL));
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        check_pass(name, pass, seen);
}

static void the_examples_are_valid(void **state) {
    coverage seen = {0};
    g_autoptr(GDir) folder = g_dir_open(examples, 0, NULL);
    assert_non_null(folder);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        if (!g_str_has_suffix(name, ".glsl") || g_str_has_suffix(name, ".vert.glsl"))
            continue;
        g_autofree char *path = g_build_filename(examples, name, NULL);
        check_shader(name, (gim_shader_desc){.path = path}, &seen);
    }
    assert_true(seen.with_vertex_stage > 0);
}

/* Pairing chooses between whole values, of types for which GLSL 4.10 has no mix(). */
static void what_the_speed_passes_write_is_valid(void **state) {
    const char *march = "struct Hit { ivec2 cell; bvec2 side; mat2 frame; };"
                        "void mainImage(out vec4 o, vec2 p) { float t; Hit hit;"
                        "  for (int i = 0; i < 99; i++) {"
                        "    float d = length(vec3(p, t) - sin(iTime)) - 1.;"
                        "    if (d < .001) { hit = Hit(ivec2(i), bvec2(p), mat2(t)); break; }"
                        "    t += d; }"
                        "  o = vec4(hit.frame * vec2(hit.cell), hit.side); }";
    coverage seen = {0};
    check_shader("the march", (gim_shader_desc){.source = march}, &seen);
    assert_int_equal(seen.hoisted, 1);
    assert_int_equal(seen.paired, 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_are_valid),
        cmocka_unit_test(what_the_speed_passes_write_is_valid),
    };
    examples = argc > 1 ? argv[1] : "shaders/examples";
    return cmocka_run_group_tests(tests, NULL, NULL);
}
