#include "exchange/file_set.h"

#include <glib/gstdio.h>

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
    if (g_mkdir(folder, 0777) == 0)
        g_ptr_array_add(made, g_strdup(folder));
}

static bool write_one(const char *path, GBytes *bytes, GPtrArray *made, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    make_folder(folder, made);
    if (!gim_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false, err))
        return false;
    g_ptr_array_add(made, g_strdup(path));
    return true;
}

bool gim_file_set_write(GHashTable *files, bool tolerate_equal, gim_error *err) {
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (GList *path = paths; path; path = path->next) {
        g_autoptr(GBytes) present =
            tolerate_equal ? gim_file_read(path->data, GIM_MAX_SOURCE_BYTES, NULL) : NULL;
        if (present && g_bytes_equal(present, g_hash_table_lookup(files, path->data)))
            continue;
        if (!gim_overwrite_check(path->data, GIM_FILE_NEW, NULL, err))
            return false;
        g_ptr_array_add(missing, path->data);
    }
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
    GIM_EACH_POINTER (char, path, missing) {
        if (write_one(path, g_hash_table_lookup(files, path), made, err))
            continue;
        for (guint i = made->len; i > 0; i--)
            g_remove(made->pdata[i - 1]);
        return false;
    }
    return true;
}
