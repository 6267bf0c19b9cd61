/* The built-in examples. */
#include "base/arena.h"
#include "base/embedded.h"
#include "exchange/file_set.h"
#include "export/overwrite.h"
#include "gimbal/exchange.h"
#include "gimbal/testing.h"

/* The one example that is a file of tests, and not a picture. */
static const char TEST_NAME[] = "test";
static const char TEST_FILE[] = "examples/test/starter.test.glsl";

/* An example's first line is a comment that sums it up. */
static const char *summary_of(const char *source, gim_arena *arena) {
    const char *summary = source + strlen("// ");
    return gim_arena_take(arena, g_strndup(summary, strcspn(summary, "\n")));
}

gim_example_list *gim_examples(void) {
    gim_example_list *list = gim_result_new(sizeof *list);
    gim_arena *arena = gim_result_arena(list);
    GArray *examples = GIM_ARRAY(gim_example);
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++) {
        g_autofree char *folder = g_path_get_dirname(file->name);
        g_autofree char *stem = gim_path_stem(file->name);
        /* A second extension marks a vertex shader, which is part of another example. */
        bool is_picture = gim_equal(folder, "examples") && !strchr(stem, '.');
        if (!is_picture && !gim_equal(file->name, TEST_FILE))
            continue;
        gim_example example = {.name = is_picture ? gim_arena_text(arena, stem) : TEST_NAME,
                               .summary = summary_of(file->text, arena),
                               .source = file->text};
        g_array_append_val(examples, example);
    }
    list->examples = gim_arena_take_array(arena, examples, &list->count);
    return list;
}

static bool check_name(const char *stem, const char *name, gim_error *err) {
    gim_example_list *list = gim_examples();
    g_autoptr(GString) names = g_string_new(NULL);
    bool found = false;
    for (size_t i = 0; i < list->count; i++) {
        found |= gim_equal(list->examples[i].name, stem);
        g_string_append_printf(names, " %s", list->examples[i].name);
    }
    gim_result_free(list);
    return found || gim_fail(err, GIM_CODE_UNKNOWN_NAME,
                             "there is no example '%s'; the examples are:%s", name, names->str);
}

/* Adds the built-in file `name` at `path`, and likewise whatever it names in quotes. */
static void add_with_needs(GHashTable *files, const char *name, const char *path) {
    const char *text = gim_embedded_text(name);
    if (!text || g_hash_table_contains(files, path))
        return;
    gim_file_set_add_text(files, path, text);
    g_autofree char *from = g_path_get_dirname(name);
    g_autofree char *to = g_path_get_dirname(path);
    g_autoptr(GRegex) regex = g_regex_new("^#\\w+ \"(.+)\"", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *needed = g_match_info_fetch(match, 1);
        g_autofree char *needed_name = gim_path_join(from, needed);
        g_autofree char *needed_path = gim_path_join(to, needed);
        add_with_needs(files, needed_name, needed_path);
    }
}

/* `gimbal test` finds tests by their file's name, and fails a file so named that has none. */
static bool check_ending(const char *path, bool is_test, gim_error *err) {
    if (is_test && !gim_is_test_file(path))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "'%s' must end in .test.glsl, so that `gimbal test` finds it", path);
    if (!is_test && gim_is_test_file(path))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "'%s' is named as a file of tests, but that example is a picture", path);
    g_autofree char *file = g_path_get_basename(path);
    if (strchr(file, '.') && !gim_has_extension(file, GIM_GLSL_EXTENSIONS))
        return gim_fail(err, GIM_CODE_ARGUMENT, "new writes GLSL, so '%s' must end in .glsl", path);
    return true;
}

bool gim_example_write(const char *name, const char *path, gim_error *err) {
    g_autofree char *stem = gim_path_stem(name);
    if (!check_name(stem, name, err) || !gim_overwrite_check(path, GIM_FILE_NEW, NULL, err))
        return false;
    bool is_test = gim_equal(stem, TEST_NAME);
    if (!check_ending(path, is_test, err))
        return false;
    g_autofree char *embedded = g_strdup_printf("examples/%s.glsl", stem);
    g_autoptr(GHashTable) files = gim_file_set_new();
    add_with_needs(files, is_test ? TEST_FILE : embedded, path);
    return gim_file_set_write(files, true, err);
}
