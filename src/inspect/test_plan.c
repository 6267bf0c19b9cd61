#include "inspect/test_plan.h"

#include "base/value.h"
#include "playback/options.h"

static void clear_test(void *pointer) {
    gim_test *test = pointer;
    g_free(test->name);
    g_free(test->pass);
    g_strfreev(test->options);
    g_clear_pointer(&test->parameters, g_ptr_array_unref);
}

static gim_test *add_test(GArray *tests, char *name, const gim_token *at) {
    gim_test test = {name, *at, .range = {-10, 10}, .mean = 0.5, .max = 8};
    g_array_append_val(tests, test);
    return &g_array_index(tests, gim_test, tests->len - 1);
}

/* The scalar type and the component count of a type that inputs can be made for. */
static const char *input_scalar(const char *name, int *components) {
    for (int i = 0; i < 4 * 4 * 4; i++) {
        gim_type type = {i % 4, i / 4 % 4 + 1, i / 16 + 1, 0};
        g_autofree char *candidate = gim_type_name(type);
        if (gim_equal(name, candidate)) {
            *components = gim_type_components(type);
            return (const char *[]){"float", "int", "uint", "bool"}[type.scalar];
        }
    }
    return NULL;
}

static bool find_functions(const gim_outline *outline, GArray *tests, gim_error *err) {
    gim_test *test = NULL;
    GIM_EACH (gim_declaration, d, outline->declarations) {
        const gim_token *name = &outline->tokens[d->name];
        const char *type = outline->tokens[d->type].text;
        int components;
        if (d->kind == GIM_FUNCTION && d->body && g_str_has_prefix(name->text, "test_")) {
            if (!gim_equal(type, "void"))
                return gim_fail_at(err, name, GIM_ERR_SHADER,
                                   "a test must return void; use expect() to check a value");
            test = add_test(tests, g_strdup(name->text), name);
            test->parameters = g_ptr_array_new();
        } else if (d->kind == GIM_PARAMETER && test) {
            if (!input_scalar(type, &components) || d->value != d->name + 1 ||
                d->type_end != d->type + 1)
                return gim_fail_at(err, name, GIM_ERR_SHADER,
                                   "a test's arguments must be scalars, vectors or matrices");
            g_ptr_array_add(test->parameters, (char *)type);
            g_ptr_array_add(test->parameters, (char *)name->text);
        } else {
            test = NULL;
        }
    }
    return true;
}

static bool read_option(gim_test *test, const char *name, const char *value, GStrvBuilder *playback,
                        gim_error *err) {
    switch (gim_word_index(name, test->parameters ? "cases range" : "- - mean max pass")) {
    case 0: return gim_integer_read(value, 1, GIM_MAX_CASES, &test->cases, err);
    case 1:
        return gim_numbers_read(value, test->range, 2, 2, err) &&
               (test->range[0] <= test->range[1] ||
                gim_fail(err, GIM_ERR_USAGE, "expected --range LOW,HIGH"));
    case 2: return gim_number_read(value, 0, 255, &test->mean, err);
    case 3: return gim_number_read(value, 0, 255, &test->max, err);
    case 4: g_free(test->pass); return (test->pass = g_strdup(value));
    default:
        g_strv_builder_add_many(playback, name, value, NULL);
        return gim_option_find(name) ||
               gim_fail(err, GIM_ERR_USAGE, "there is no option --%s here", name);
    }
}

static bool read_options(const gim_project *project, gim_test *test, char **words, gim_error *err) {
    g_auto(GStrv) pairs = gim_options_pair(words, err);
    g_autoptr(GStrvBuilder) playback = g_strv_builder_new();
    if (test->options)
        g_strv_builder_addv(playback, (const char **)test->options);
    for (char **pair = pairs; pair && *pair; pair += 2) {
        const char *value = gim_equal(*pair, "events")
                                ? gim_path_beside(project->store, test->at.source, pair[1])
                                : pair[1];
        if (!read_option(test, pair[0], value, playback, err))
            return false;
    }
    g_strfreev(test->options);
    test->options = g_strv_builder_end(playback);
    return pairs;
}

static bool read_golden(const gim_project *project, GArray *tests, const gim_directive *directive,
                        char **words, gim_error *err) {
    if (g_strv_length(words) < 2 || !gim_has_extension(words[1], "png"))
        return gim_fail(err, GIM_ERR_SHADER,
                        "expected: #pragma gimbal golden \"SHADER\" \"PICTURE.png\" [OPTIONS]");
    gim_test *test = add_test(tests, g_strdup(words[1]), &directive->at);
    test->shader = gim_path_beside(project->store, directive->at.source, words[0]);
    test->golden = gim_path_beside(project->store, directive->at.source, words[1]);
    return read_options(project, test, words + 2, err);
}

static bool read_pragma(const gim_project *project, GArray *tests, const gim_directive *directive,
                        gim_error *err) {
    g_auto(GStrv) golden = gim_pragma_words(directive, "golden");
    g_auto(GStrv) words = gim_pragma_words(directive, "test");
    if (!words)
        return !golden || read_golden(project, tests, directive, golden, err);
    GIM_EACH (gim_test, test, tests)
        if (test->parameters && test->at.source == directive->at.source &&
            test->at.offset > directive->at.offset)
            return read_options(project, test, words, err);
    return gim_fail(err, GIM_ERR_SHADER, "no test follows this pragma");
}

GArray *gim_tests_find(const gim_project *project, gim_error *err) {
    const gim_unit *unit = gim_project_image(project)->fragment;
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    g_autoptr(GArray) tests = GIM_ARRAY(gim_test);
    g_array_set_clear_func(tests, clear_test);
    if (!outline || !find_functions(outline, tests, err))
        return NULL;
    GIM_EACH (gim_directive, directive, unit->directives)
        if (!read_pragma(project, tests, directive, err)) {
            gim_error_locate(err, &directive->at);
            return NULL;
        }
    return g_steal_pointer(&tests);
}

static void write_call(GString *glsl, const gim_test *test) {
    guint count = test->parameters->len / 2;
    for (guint i = 0; i < count; i++) {
        const char *type = test->parameters->pdata[(size_t)2 * i];
        int components = 0;
        const char *scalar = input_scalar(type, &components);
        g_string_append_printf(glsl, "%s gim_argument%u = %s(", type, i, type);
        for (int k = 0; k < components; k++)
            g_string_append_printf(glsl, "%sgim_random_%s()", k ? ", " : "", scalar);
        g_string_append_printf(
            glsl, ");\n#ifdef GIM_RECORDS\ngim_put(%u, gim_input, gim_argument%u);\n#endif\n", i,
            i);
    }
    g_string_append_printf(glsl, "%s(", test->name);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(glsl, "%sgim_argument%u", i ? ", " : "", i);
    g_string_append(glsl, ");");
}

char *gim_tests_entry(const GArray *tests, const bool *chosen) {
    GString *glsl = g_string_new("void gim_entry() { int gim_chosen = gim_test;\n");
    for (guint i = 0; i < tests->len; i++) {
        const gim_test *test = &g_array_index(tests, gim_test, i);
        if (!test->parameters || (chosen && !chosen[i]))
            continue;
        g_string_append_printf(glsl, "if (gim_chosen == %u) {\n", i);
        write_call(glsl, test);
        g_string_append(glsl, "}\n");
    }
    return g_string_free(g_string_append(glsl, "}\n"), false);
}
