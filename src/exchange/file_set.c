#include "exchange/file_set.h"

#include "base/file.h"
#include "export/overwrite.h"

GHashTable *gim_file_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void gim_file_set_add_text(GHashTable *files, const char *path, const char *text) {
    g_hash_table_insert(files, g_strdup(path), g_bytes_new(text, strlen(text)));
}

/* Appends each folder that it makes to `made`, parents first. */
static void make_folder(const char *folder, GPtrArray *made) {
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_file_test(folder, G_FILE_TEST_EXISTS) || gim_equal(parent, folder))
        return;
    make_folder(parent, made);
    if (gim_folder_make(folder))
        g_ptr_array_add(made, g_strdup(folder));
}

/* Appends the file, and any folders made for it, to `made`. */
static bool write_file(const char *path, GBytes *bytes, GPtrArray *made, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    make_folder(folder, made);
    if (!gim_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false, err))
        return false;
    g_ptr_array_add(made, g_strdup(path));
    return true;
}

static bool already_holds(const char *path, GBytes *bytes) {
    g_autoptr(GBytes) present = gim_file_read(path, GIM_MAX_SOURCE_BYTES, NULL);
    return present && g_bytes_equal(present, bytes);
}

/* The sorted paths that need writing, borrowed from `files`. Fails if any of them is taken. */
static GPtrArray *paths_to_write(GHashTable *files, bool tolerate_equal, gim_error *err) {
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (GList *link = sorted; link; link = link->next) {
        char *path = link->data;
        if (tolerate_equal && already_holds(path, g_hash_table_lookup(files, path)))
            continue;
        if (!gim_overwrite_check(path, GIM_FILE_NEW, NULL, err))
            return NULL;
        g_ptr_array_add(paths, path);
    }
    return g_steal_pointer(&paths);
}

/* The newest go first, so that a folder is empty by the time it is removed. */
static void remove_all(const GPtrArray *made) {
    for (guint i = made->len; i > 0; i--)
        gim_path_remove(made->pdata[i - 1]);
}

bool gim_file_set_write(GHashTable *files, bool tolerate_equal, gim_error *err) {
    g_autoptr(GPtrArray) paths = paths_to_write(files, tolerate_equal, err);
    if (!paths)
        return false;
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
    GIM_EACH_POINTER (char, path, paths) {
        if (!write_file(path, g_hash_table_lookup(files, path), made, err)) {
            remove_all(made);
            return false;
        }
    }
    return true;
}
