/* An entry's file is named by the first digits of its key. So the cache has a bounded number of
 * files, and a newer entry simply replaces an older one. A file holds a signature and then JSON. */
#include "compile/cache.h"

#include "base/file.h"

enum {
    FILE_NAME_DIGITS = 3,
    SIGNATURE_LENGTH = 64, /* a SHA-256 digest in hexadecimal */
};

char *gim_cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "gimbal", NULL);
}

static char *entry_path(const char *key) {
    g_autofree char *folder = gim_cache_folder();
    g_autofree char *name = g_strndup(key, FILE_NAME_DIGITS);
    return g_build_filename(folder, name, NULL);
}

/* It depends on both, so a damaged file and another key's entry both read as a miss. */
static char *sign(const char *key, const char *json) {
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), json, -1);
}

json_t *gim_cache_load(const char *key) {
    g_autofree char *path = entry_path(key);
    g_autoptr(GBytes) bytes = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
    if (!bytes || g_bytes_get_size(bytes) < SIGNATURE_LENGTH)
        return NULL;
    const char *contents = g_bytes_get_data(bytes, NULL);
    const char *json = contents + SIGNATURE_LENGTH;
    g_autofree char *signature = sign(key, json);
    if (!g_str_has_prefix(contents, signature))
        return NULL;
    return json_loads(json, JSON_DECODE_ANY, NULL);
}

void gim_cache_save(const char *key, const json_t *value) {
    g_autofree char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_autofree char *signature = sign(key, json);
    g_autofree char *contents = g_strconcat(signature, json, NULL);
    g_autofree char *folder = gim_cache_folder();
    g_autofree char *path = entry_path(key);
    g_mkdir_with_parents(folder, 0700);
    gim_file_write_disposable(path, contents, strlen(contents));
}
