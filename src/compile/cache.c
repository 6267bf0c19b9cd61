/* Translations on disk. An entry's file is named by the first digits of its key, so the cache has a
 * fixed number of files and a newer entry simply replaces an older one. */
#include "base/file.h"
#include "compile/translation.h"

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

static json_t *uniform_to_json(const gim_uniform *u) {
    json_t *initial = json_array();
    for (guint i = 0; u->initial && i < u->initial->len; i++)
        json_array_append_new(initial, json_real(g_array_index(u->initial, double, i)));
    return json_pack("[siiiibbo]", u->name, u->type.scalar, u->type.rows, u->type.columns,
                     u->type.length, u->is_sampler, u->referenced, initial);
}

static gim_uniform uniform_from_json(json_t *entry) {
    gim_uniform u = {0};
    const char *name = "";
    int scalar = 0, is_sampler = 0, referenced = 0;
    json_t *initial = NULL;
    json_unpack(entry, "[siiiibbo]", &name, &scalar, &u.type.rows, &u.type.columns, &u.type.length,
                &is_sampler, &referenced, &initial);
    u.name = g_strdup(name);
    u.type.scalar = scalar;
    u.is_sampler = is_sampler;
    u.referenced = referenced;
    u.initial = json_array_size(initial) ? GIM_ARRAY(double) : NULL;
    for (size_t i = 0; i < json_array_size(initial); i++) {
        double value = json_real_value(json_array_get(initial, i));
        g_array_append_val(u.initial, value);
    }
    return u;
}

static void save(const char *path, const char *key, const gim_translation *t) {
    json_t *uniforms = json_array(), *operations = json_array();
    GIM_EACH (gim_uniform, uniform, t->uniforms)
        json_array_append_new(uniforms, uniform_to_json(uniform));
    GIM_EACH (gim_operation, operation, t->operations)
        json_array_append_new(operations, json_pack("[is]", operation->token, operation->name));
    g_autoptr(json_t) entry =
        json_pack("[ssoobbb]", t->fragment, t->vertex ? t->vertex : "", uniforms, operations,
                  t->paired, t->discards, t->may_run_long);
    g_autofree char *contents = json_dumps(entry, JSON_COMPACT);
    g_autofree char *stamp = seal(key, contents);
    g_autofree char *sealed = g_strconcat(stamp, contents, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    gim_file_write(path, sealed, strlen(sealed), true, NULL);
}

static gim_translation *load(const char *path, const char *key) {
    g_autoptr(GBytes) bytes = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
    if (!bytes || g_bytes_get_size(bytes) < SEAL_LENGTH)
        return NULL;
    const char *sealed = g_bytes_get_data(bytes, NULL);
    g_autofree char *stamp = seal(key, sealed + SEAL_LENGTH);
    g_autoptr(json_t) entry =
        g_str_has_prefix(sealed, stamp) ? json_loads(sealed + SEAL_LENGTH, 0, NULL) : NULL;
    const char *fragment, *vertex;
    json_t *uniforms, *operations;
    int paired, discards, may_run_long;
    if (json_unpack(entry, "[ssoobbb]", &fragment, &vertex, &uniforms, &operations, &paired,
                    &discards, &may_run_long))
        return NULL;

    gim_translation *t = gim_translation_new();
    t->fragment = g_strdup(fragment);
    t->vertex = *vertex ? g_strdup(vertex) : NULL;
    t->paired = paired;
    t->discards = discards;
    t->may_run_long = may_run_long;
    for (size_t i = 0; i < json_array_size(uniforms); i++) {
        gim_uniform uniform = uniform_from_json(json_array_get(uniforms, i));
        g_array_append_val(t->uniforms, uniform);
    }
    for (size_t i = 0; i < json_array_size(operations); i++) {
        gim_operation operation = {0};
        json_unpack(json_array_get(operations, i), "[is]", &operation.token, &operation.name);
        operation.name = g_strdup(operation.name);
        g_array_append_val(t->operations, operation);
    }
    return t;
}

gim_translation *gim_translate_cached(const gim_assembly *assembly, gim_error *err) {
    g_autofree char *path = entry_path(assembly->key);
    gim_translation *translation = load(path, assembly->key);
    if (!translation && (translation = gim_translate(assembly, err)))
        save(path, assembly->key, translation);
    return translation;
}
