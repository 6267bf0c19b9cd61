/* An entry's file is named by the first digits of its key, so the cache has a
 * fixed number of files and a newer entry simply replaces an older one. */
#include "compile/cache.h"

#include "base/file.h"

enum { SLOT_DIGITS = 3, SEAL_LENGTH = 64 };

char *gim_cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "gimbal", NULL);
}

static char *entry_path(const char *key) {
    g_autofree char *folder = gim_cache_folder();
    g_autofree char *slot = g_strndup(key, SLOT_DIGITS);
    return g_build_filename(folder, slot, NULL);
}

/* Ties the contents to the key, so that damage and another key's entry both read as a miss. */
static char *seal(const char *key, const char *contents) {
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), contents,
                                     -1);
}

json_t *gim_cache_load(const char *key) {
    g_autofree char *path = entry_path(key);
    g_autoptr(GBytes) bytes = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
    if (!bytes || g_bytes_get_size(bytes) < SEAL_LENGTH)
        return NULL;
    const char *sealed = g_bytes_get_data(bytes, NULL), *contents = sealed + SEAL_LENGTH;
    g_autofree char *stamp = seal(key, contents);
    return g_str_has_prefix(sealed, stamp) ? json_loads(contents, JSON_DECODE_ANY, NULL) : NULL;
}

void gim_cache_save(const char *key, const json_t *value) {
    g_autofree char *contents = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_autofree char *stamp = seal(key, contents);
    g_autofree char *sealed = g_strconcat(stamp, contents, NULL);
    g_autofree char *folder = gim_cache_folder();
    g_autofree char *path = entry_path(key);
    g_mkdir_with_parents(folder, 0700);
    gim_file_write_disposable(path, sealed, strlen(sealed));
}
