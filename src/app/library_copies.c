#include "library_copies.h"

#include "base/embedded.h"
#include "base/file.h"
#include "gimbal/shader.h"

bool gim_is_library_name(const char *path) {
    return gim_library_text(path) != NULL;
}

const char *gim_library_text(const char *name) {
    if (!g_str_has_prefix(name, "<gimbal/") || !g_str_has_suffix(name, ">"))
        return NULL;
    g_autofree char *inner = g_strndup(name + 1, strlen(name) - 2);
    return gim_embedded_text(inner);
}

static char *folder_of_copies(void) {
    g_autofree char *cache = gim_compiler_cache_folder();
    g_autofree char *folder = g_build_filename(cache, "library", "gimbal", NULL);
    return gim_file_resolve(folder);
}

char *gim_library_copy(const char *name, gim_error *err) {
    const char *text = gim_library_text(name);
    const char *base = strchr(name, '/') + 1;
    g_autofree char *file = g_strndup(base, strlen(base) - 1);
    g_autofree char *folder = folder_of_copies();
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *present = gim_file_read_text(path, GIM_MAX_SOURCE_BYTES, NULL);
    if (present && gim_equal(present, text))
        return g_steal_pointer(&path);
    /* If this fails, the write says why. */
    g_mkdir_with_parents(folder, 0700);
    return gim_file_write(path, text, strlen(text), true, err) ? g_steal_pointer(&path) : NULL;
}

char *gim_library_name(const char *path) {
    g_autofree char *copies = folder_of_copies();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *name = g_strdup_printf("<gimbal/%s>", file);
    bool is_copy = gim_equal(folder, copies) && gim_is_library_name(name);
    return is_copy ? g_steal_pointer(&name) : NULL;
}
