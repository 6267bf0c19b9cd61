#include "exchange/examples.h"

#include "base/embedded.h"
#include "exchange/file_set.h"
#include "export/overwrite.h"

char *gim_example_names(void) {
    GString *names = g_string_new(NULL);
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++) {
        g_autofree char *folder = g_path_get_dirname(file->name), *stem = gim_path_stem(file->name);
        if (gim_equal(folder, "examples") && !strchr(stem, '.'))
            g_string_append_printf(names, "%s%s", names->len ? " " : "", stem);
    }
    return g_string_free(names, false);
}

/* Adds the built-in file `name` at `path`, and likewise whatever it names in quotes. */
static void add_with_needs(GHashTable *files, const char *name, const char *path) {
    const char *text = gim_embedded_text(name);
    if (!text || g_hash_table_contains(files, path))
        return;
    gim_file_set_add_text(files, path, text);
    g_autofree char *from = g_path_get_dirname(name), *to = g_path_get_dirname(path);
    g_autoptr(GRegex) regex = g_regex_new("^#\\w+ \"(.+)\"", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *needed = g_match_info_fetch(match, 1);
        g_autofree char *needed_name = g_build_filename(from, needed, NULL),
                        *needed_path = g_build_filename(to, needed, NULL);
        add_with_needs(files, needed_name, needed_path);
    }
}

bool gim_example_write(const char *name, const char *path, gim_error *err) {
    g_autofree char *names = gim_example_names(), *stem = gim_path_stem(name);
    if (!gim_one_of(stem, names))
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no example '%s'; the examples are: %s",
                        name, names);
    if (!gim_overwrite_check(path, GIM_FILE_NEW, NULL, err))
        return false;
    g_autofree char *file = g_path_get_basename(path);
    if (strchr(file, '.') && !gim_has_extension(file, GIM_GLSL_EXTENSIONS))
        return gim_fail(err, GIM_CODE_ARGUMENT, "new writes GLSL, so '%s' must end in .glsl", path);
    g_autofree char *embedded = g_strdup_printf("examples/%s.glsl", stem);
    g_autoptr(GHashTable) files = gim_file_set_new();
    add_with_needs(files, embedded, path);
    return gim_file_set_write(files, true, err);
}
