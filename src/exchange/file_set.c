#include "exchange/file_set.h"

#include <glib/gstdio.h>

#include "base/file.h"

GHashTable *gim_file_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void gim_file_set_add_text(GHashTable *files, const char *path, const char *text) {
    g_hash_table_insert(files, g_strdup(path), g_bytes_new(text, strlen(text)));
}

static bool write_one(const char *path, GBytes *bytes, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    return gim_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false, err);
}

bool gim_file_set_write(GHashTable *files, bool tolerate_equal, gim_error *err) {
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (GList *path = paths; path; path = path->next) {
        GStatBuf status;
        g_autoptr(GBytes) present =
            tolerate_equal ? gim_file_read(path->data, GIM_MAX_SOURCE_BYTES, NULL) : NULL;
        if (g_lstat(path->data, &status) != 0)
            g_ptr_array_add(missing, path->data);
        else if (!present || !g_bytes_equal(present, g_hash_table_lookup(files, path->data)))
            return gim_fail(err, GIM_ERR_FILE, "'%s' already exists, so nothing was written",
                            (char *)path->data);
    }
    for (guint i = 0; i < missing->len; i++) {
        if (write_one(missing->pdata[i], g_hash_table_lookup(files, missing->pdata[i]), err))
            continue;
        while (i--)
            g_unlink(missing->pdata[i]);
        return false;
    }
    return true;
}
