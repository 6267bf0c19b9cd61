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

static bool find_functions(const gim_outline *outline, GArray *tests, gim_error *err) {
    gim_test *test = NULL;
    GIM_EACH (gim_declaration, d, outline->declarations) {
        const gim_token *name = &outline->tokens[d->name];
        const char *type = outline->tokens[d->type].text;
        gim_type input;
        if (d->kind == GIM_FUNCTION && d->global && d->body &&
            g_str_has_prefix(name->text, "test_")) {
            if (!gim_equal(type, "void"))
                return gim_fail_at(err, name, GIM_CODE_BAD_TEST,
                                   "a test must return void; use expect() to check a value");
            test = add_test(tests, g_strdup(name->text), name);
            test->parameters = g_ptr_array_new();
            test->definition = *d;
        } else if (d->kind == GIM_PARAMETER && test) {
            if (!gim_type_from_name(type, &input) || d->value != d->name + 1 ||
                d->type_end != d->type + 1)
                return gim_fail_at(err, name, GIM_CODE_BAD_TEST,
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
                gim_fail(err, GIM_CODE_ARGUMENT, "expected --range LOW,HIGH"));
    case 2: return gim_number_read(value, 0, 255, &test->mean, err);
    case 3: return gim_number_read(value, 0, 255, &test->max, err);
    case 4: g_free(test->pass); return (test->pass = g_strdup(value));
    default:
        g_strv_builder_add_many(playback, name, value, NULL);
        return gim_option_find(name) ||
               gim_fail(err, GIM_CODE_ARGUMENT, "there is no option --%s here", name);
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
        return gim_fail(err, GIM_CODE_BAD_TEST,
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
    return gim_fail(err, GIM_CODE_BAD_TEST, "no test follows this pragma");
}

/* Other code may call a test, or declare it first. */
static void note_mentions(const gim_outline *outline, GArray *tests) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < outline->count; i++) {
        char *text = (char *)outline->tokens[i].text;
        if (g_str_has_prefix(text, "test_") && !g_hash_table_add(seen, text))
            g_hash_table_add(repeated, text);
    }
    GIM_EACH (gim_test, test, tests)
        test->is_mentioned = g_hash_table_contains(repeated, test->name);
}

gim_test_plan *gim_test_plan_new(const gim_project *project, gim_error *err) {
    const gim_unit *unit = gim_project_image(project)->fragment;
    g_autoptr(gim_test_plan) plan = g_new(gim_test_plan, 1);
    *plan = (gim_test_plan){unit, gim_outline_scan(unit->tokens, err), GIM_ARRAY(gim_test)};
    g_array_set_clear_func(plan->tests, clear_test);
    if (!plan->outline || !find_functions(plan->outline, plan->tests, err))
        return NULL;
    note_mentions(plan->outline, plan->tests);
    GIM_EACH (gim_directive, directive, unit->directives)
        if (!read_pragma(project, plan->tests, directive, err)) {
            gim_error_locate(err, &directive->at);
            return NULL;
        }
    return g_steal_pointer(&plan);
}

void gim_test_plan_free(gim_test_plan *plan) {
    if (!plan)
        return;
    gim_outline_free(plan->outline);
    g_array_unref(plan->tests);
    g_free(plan);
}
