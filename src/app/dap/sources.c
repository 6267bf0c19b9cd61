#include "dap/sources.h"

#include "base/file.h"
#include "library_copies.h"

char *gim_source_key(const char *path) {
    if (gim_is_library_name(path))
        return g_strdup(path);
    g_autofree char *resolved = gim_file_resolve(path);
    char *in_library = gim_library_name(resolved);
    return in_library ? in_library : g_steal_pointer(&resolved);
}

/* Links are left as they are, since the editor may have the file open under that name. */
static char *file_of(const char *path) {
    if (gim_is_library_name(path))
        return gim_library_copy(path, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *tidy = g_canonicalize_filename(path, NULL);
    g_autofree char *resolved = gim_file_resolve(path);
    /* A ".." after a link does not lead where the text of the path suggests. */
    g_autofree char *tidy_resolved = gim_file_resolve(tidy);
    return g_strdup(gim_equal(resolved, tidy_resolved) ? tidy : resolved);
}

json_t *gim_source_json(GPtrArray *numbered, const char *path) {
    g_autofree char *file = file_of(path);
    g_autofree char *name = g_path_get_basename(file ? file : path);
    if (file)
        return json_pack("{so so}", "name", gim_json_text(name), "path", gim_json_text(file));
    guint index = numbered->len;
    if (!g_ptr_array_find_with_equal_func(numbered, path, g_str_equal, &index))
        g_ptr_array_add(numbered, g_strdup(path));
    return json_pack("{so si}", "name", gim_json_text(name), "sourceReference", (int)index + 1);
}

const char *gim_source_path(const GPtrArray *numbered, const json_t *source) {
    double number = json_number_value(json_object_get(source, "sourceReference"));
    if (number >= 1)
        return number <= numbered->len ? numbered->pdata[(guint)number - 1] : NULL;
    const char *path = gim_json_string(source, "path");
    return *path ? path : NULL;
}
