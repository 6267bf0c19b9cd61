#include "studio/presets.h"

#include "base/file.h"

static char *path_beside(const char *shader_path, const char *name) {
    g_autofree char *folder = g_path_get_dirname(shader_path);
    return gim_equal(folder, ".") ? g_strdup(name) : gim_path_join(folder, name);
}

static bool is_preset_of(const char *name, const char *stem) {
    return g_str_has_prefix(name, stem) && gim_has_extension(name, GIM_PRESET_EXTENSION) &&
           strchr("-.", name[strlen(stem)]);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void gim_preset_list_update(gim_preset_list *list, const gim_shader *shader) {
    const char *path = gim_shader_files(shader)->path;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_stamp = gim_file_stamp(folder);
    g_autofree char *stamp = g_strconcat(path, "\n", folder_stamp, NULL);
    if (g_strcmp0(stamp, list->stamp) == 0)
        return;
    gim_preset_list_clear(list);
    list->stamp = g_steal_pointer(&stamp);
    list->paths = g_ptr_array_new_with_free_func(g_free);

    g_autofree char *stem = gim_path_stem(path);
    g_autoptr(GPtrArray) names = gim_folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++)
        if (is_preset_of(names->pdata[i], stem))
            g_ptr_array_add(list->paths, path_beside(path, names->pdata[i]));
    g_ptr_array_sort(list->paths, compare_paths);
}

void gim_preset_list_clear(gim_preset_list *list) {
    g_clear_pointer(&list->paths, g_ptr_array_unref);
    g_clear_pointer(&list->stamp, g_free);
}

char *gim_preset_new_path(const gim_shader *shader) {
    const char *shader_path = gim_shader_files(shader)->path;
    g_autofree char *stem = gim_path_stem(shader_path);
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%03d." GIM_PRESET_EXTENSION, stem, number);
        g_autofree char *path = path_beside(shader_path, name);
        if (!gim_path_is_taken(path))
            return g_steal_pointer(&path);
    }
}
