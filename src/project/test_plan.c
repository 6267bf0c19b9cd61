#include "project/test_plan.h"

#include "base/value.h"

/* In pixels. A comparison's work grows with its square. */
enum { MAX_SHIFT = 4 };

bool gim_is_test_file(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".test.glsl");
}

static void clear_test(void *pointer) {
    gim_test *test = pointer;
    gim_settings_free(test->settings);
    g_array_unref(test->arguments);
}

static gim_test *add_test(gim_test_plan *plan, const char *name, const gim_token *at) {
    gim_test test = {.name = name,
                     .at = *at,
                     .settings = gim_settings_create(),
                     .arguments = GIM_ARRAY(gim_test_argument),
                     .range = {-10, 10},
                     .mean = 0.5,
                     .max = 8};
    g_array_append_val(plan->tests, test);
    return &g_array_index(plan->tests, gim_test, plan->tests->len - 1);
}

static bool add_argument(gim_test *test, const gim_outline *outline,
                         const gim_declaration *declaration, gim_error *err) {
    const gim_token *name = &outline->tokens[declaration->name];
    gim_test_argument argument = {.name = name->text};
    if (!gim_type_from_name(outline->tokens[declaration->type].text, &argument.type) ||
        gim_declaration_is_array(declaration))
        return gim_fail_at(err, name, GIM_CODE_BAD_TEST,
                           "a test's arguments must be scalars, vectors or matrices");
    g_array_append_val(test->arguments, argument);
    return true;
}

static bool find_functions(gim_test_plan *plan, gim_error *err) {
    const gim_outline *outline = plan->outline;
    gim_test *test = NULL;
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        const gim_token *name = &outline->tokens[declaration->name];
        if (declaration->kind == GIM_PARAMETER) {
            if (test && !add_argument(test, outline, declaration, err))
                return false;
            continue;
        }
        test = NULL;
        bool is_definition =
            declaration->kind == GIM_FUNCTION && declaration->global && declaration->body;
        if (!is_definition || !g_str_has_prefix(name->text, "test_"))
            continue;
        if (!gim_outline_is(outline, declaration->type, "void"))
            return gim_fail_at(err, name, GIM_CODE_BAD_TEST,
                               "a test must return void; use expect() to check a value");
        test = add_test(plan, name->text, name);
        test->definition = *declaration;
    }
    return true;
}

static bool read_range(gim_test *test, const char *value, gim_error *err) {
    if (!gim_numbers_read(value, test->range, 2, 2, err))
        return false;
    return test->range[0] <= test->range[1] ||
           gim_fail(err, GIM_CODE_ARGUMENT, "expected --range LOW,HIGH");
}

static bool read_playback_option(gim_test_plan *plan, gim_test *test, const char *name,
                                 const char *value, gim_error *err) {
    const gim_event_spec *option = gim_option_find(name);
    if (!option)
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no option --%s here", name);
    if (option->option.kind == GIM_EVENT_EVENTS || option->option.kind == GIM_EVENT_PRESET) {
        value = gim_path_beside(plan->store, test->at.source, value);
        g_ptr_array_add(plan->event_files, (char *)value);
    }
    gim_error problem;
    if (!gim_settings_parse(test->settings, name, value, &problem) && !test->problem)
        test->problem = gim_arena_copy(plan->store->arena, &problem, sizeof problem);
    return true;
}

static bool read_option(gim_test_plan *plan, gim_test *test, const char *name, const char *value,
                        gim_error *err) {
    if (!test->is_golden && gim_equal(name, "cases"))
        return gim_integer_read(value, 1, GIM_MAX_CASES, &test->cases, err);
    if (!test->is_golden && gim_equal(name, "range"))
        return read_range(test, value, err);
    if (test->is_golden && gim_equal(name, "mean"))
        return gim_number_read(value, 0, 255, &test->mean, err);
    if (test->is_golden && gim_equal(name, "max"))
        return gim_number_read(value, 0, 255, &test->max, err);
    if (test->is_golden && gim_equal(name, "shift"))
        return gim_integer_read(value, 0, MAX_SHIFT, &test->shift, err);
    if (test->is_golden && gim_equal(name, "pass")) {
        test->pass = value;
        return true;
    }
    return read_playback_option(plan, test, name, value, err);
}

static bool read_options(gim_test_plan *plan, gim_test *test, char *const *words, gim_error *err) {
    while (*words) {
        g_autofree char *name = NULL;
        const char *value;
        if (!gim_option_split(&words, &name, &value, err) ||
            !read_option(plan, test, name, value, err))
            return false;
    }
    return true;
}

static bool read_golden(gim_test_plan *plan, const gim_directive *directive, gim_error *err) {
    char *const *words = directive->pragma.words;
    if (directive->pragma.count < 2 || !gim_has_extension(words[1], "png"))
        return gim_fail(err, GIM_CODE_BAD_TEST,
                        "expected: #pragma gimbal golden \"SHADER\" \"PICTURE.png\" [OPTIONS]");
    gim_test *test = add_test(plan, words[1], &directive->at);
    test->is_golden = true;
    test->shader = gim_path_beside(plan->store, directive->at.source, words[0]);
    test->golden = gim_path_beside(plan->store, directive->at.source, words[1]);
    return read_options(plan, test, words + 2, err);
}

/* A test pragma gives options to the next test function in its file. */
static bool read_test_pragma(gim_test_plan *plan, const gim_directive *directive, gim_error *err) {
    GIM_EACH (gim_test, test, plan->tests)
        if (!test->is_golden && test->at.source == directive->at.source &&
            test->at.offset > directive->at.offset)
            return read_options(plan, test, directive->pragma.words, err);
    return gim_fail(err, GIM_CODE_BAD_TEST, "no test follows this pragma");
}

static bool read_pragma(gim_test_plan *plan, const gim_directive *directive, gim_error *err) {
    switch (directive->kind) {
    case GIM_PRAGMA_GOLDEN: return read_golden(plan, directive, err);
    case GIM_PRAGMA_TEST: return read_test_pragma(plan, directive, err);
    default: return true;
    }
}

/* Other code may call a test, or declare it first. */
static void note_mentions(gim_test_plan *plan) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (gim_token, token, plan->unit->tokens)
        if (g_str_has_prefix(token->text, "test_") && !g_hash_table_add(seen, (char *)token->text))
            g_hash_table_add(repeated, (char *)token->text);
    GIM_EACH (gim_test, test, plan->tests)
        test->is_mentioned = g_hash_table_contains(repeated, test->name);
}

gim_test_plan *gim_test_plan_new(const gim_project *project, gim_error *err) {
    const gim_unit *unit = gim_project_image(project)->fragment;
    g_autoptr(gim_test_plan) plan = g_new(gim_test_plan, 1);
    *plan = (gim_test_plan){.unit = unit,
                            .outline = gim_outline_scan(unit->tokens, err),
                            .tests = GIM_ARRAY(gim_test),
                            .event_files = g_ptr_array_new(),
                            .store = gim_store_new()};
    g_array_set_clear_func(plan->tests, clear_test);
    if (!plan->outline || !find_functions(plan, err))
        return NULL;
    note_mentions(plan);
    GIM_EACH (gim_directive, directive, unit->directives)
        if (!read_pragma(plan, directive, err)) {
            gim_directive_locate(err, directive);
            return NULL;
        }
    return g_steal_pointer(&plan);
}

void gim_test_plan_free(gim_test_plan *plan) {
    if (!plan)
        return;
    gim_outline_free(plan->outline);
    g_array_unref(plan->tests);
    g_ptr_array_unref(plan->event_files);
    gim_store_free(plan->store);
    g_free(plan);
}
