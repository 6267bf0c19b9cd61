#include "library.h"

#include <glob.h>

#include "testing.h"

GStrv library_files(void) {
    glob_t found;
    assert_int_equal(glob(LIBRARY_DIR "/gimbal/*.glsl", 0, NULL, &found), 0);
    GStrv paths = g_strdupv(found.gl_pathv);
    globfree(&found);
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
