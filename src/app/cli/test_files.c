#include "cli/test_files.h"

#include "base/file.h"
#include "gimbal/gimbal.h"

/* Hidden names, and links to folders, are passed over. Whatever cannot be looked at could hold a
 * test, so it is an error. */
static bool search_folder(const char *folder, GPtrArray *files, GPtrArray *searched,
                          gim_error *err) {
    g_ptr_array_add(searched, gim_path_join(folder, ""));
    g_autoptr(GPtrArray) names = gim_folder_list(folder, err);
    if (!names)
        return false;
    GIM_EACH_POINTER (char, name, names) {
        if (*name == '.')
            continue;
        g_autofree char *path =
            gim_equal(folder, ".") ? g_strdup(name) : gim_path_join(folder, name);
        if (gim_is_test_file(name)) {
            g_ptr_array_add(files, g_steal_pointer(&path));
            continue;
        }
        gim_path_kind kind;
        if (!gim_path_type(path, &kind, err))
            return false;
        if (kind == GIM_PATH_FOLDER && !search_folder(path, files, searched, err))
            return false;
    }
    return true;
}

static bool search_path(const char *path, GPtrArray *files, GPtrArray *searched, gim_error *err) {
    g_ptr_array_add(searched, g_strdup(path));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "'%s' does not exist", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return search_folder(path, files, searched, err);
    g_ptr_array_add(files, g_strdup(path));
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool gim_find_test_files(const GPtrArray *paths, GPtrArray *files, GPtrArray *searched,
                         gim_error *err) {
    bool is_complete = true;
    if (!paths->len)
        is_complete = search_path(".", files, searched, err);
    GIM_EACH_POINTER (char, path, paths)
        if (!search_path(path, files, searched, is_complete ? err : NULL))
            is_complete = false;
    g_ptr_array_sort(files, compare_paths);
    if (is_complete && !files->len)
        return gim_fail(err, GIM_CODE_NO_TESTS, "no *.test.glsl file was found");
    return is_complete;
}
