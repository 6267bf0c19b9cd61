#include "library.h"

#include <stdlib.h>
#include <string.h>

#include "testing.h"

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv library_files(void) {
    g_autoptr(GDir) folder = g_dir_open(LIBRARY_DIR "/gimbal", 0, NULL);
    assert_non_null(folder);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_strconcat(LIBRARY_DIR "/gimbal/", name, NULL);
        if (g_str_has_suffix(name, ".glsl"))
            g_strv_builder_add(found, path);
    }
    GStrv paths = g_strv_builder_end(found);
    assert_non_null(paths[0]);
    qsort(paths, g_strv_length(paths), sizeof *paths, compare_paths);
    return paths;
}

char *library_read(const char *path) {
    char *source = NULL;
    assert_true(g_file_get_contents(path, &source, NULL, NULL));
    return source;
}

GStrv library_functions(const char *source) {
    g_autoptr(GRegex) definition =
        g_regex_new("^[#\\w][\\w ]*\\s(\\w+) ?\\(", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}
