/* A translation as an entry of the cache. */
#include "compile/cache.h"
#include "compile/translation.h"

static json_t *uniform_to_json(const gim_uniform *u) {
    json_t *initial = json_array();
    for (guint i = 0; u->initial && i < u->initial->len; i++)
        json_array_append_new(initial, json_real(g_array_index(u->initial, double, i)));
    return json_pack("[ssiiiiiibbo]", u->name, u->symbol, u->type.scalar, u->type.rows,
                     u->type.columns, u->type.length, u->sampler, u->channel, u->is_host,
                     u->referenced, initial);
}

static gim_uniform uniform_from_json(json_t *entry) {
    gim_uniform u = {0};
    const char *name = "", *symbol = "";
    int scalar = 0, sampler = 0, is_host = 0, referenced = 0;
    json_t *initial = NULL;
    json_unpack(entry, "[ssiiiiiibbo]", &name, &symbol, &scalar, &u.type.rows, &u.type.columns,
                &u.type.length, &sampler, &u.channel, &is_host, &referenced, &initial);
    u.name = g_strdup(name);
    u.symbol = g_strdup(symbol);
    u.type.scalar = scalar;
    u.sampler = sampler;
    u.is_host = is_host;
    u.referenced = referenced;
    u.initial = json_array_size(initial) ? GIM_ARRAY(double) : NULL;
    for (size_t i = 0; i < json_array_size(initial); i++) {
        double value = json_real_value(json_array_get(initial, i));
        g_array_append_val(u.initial, value);
    }
    return u;
}

#define ENTRY_FORMAT "[ssoobbbbbii]"

static json_t *to_json(const gim_translation *t) {
    json_t *uniforms = json_array(), *operations = json_array();
    GIM_EACH (gim_uniform, uniform, t->uniforms)
        json_array_append_new(uniforms, uniform_to_json(uniform));
    GIM_EACH (gim_operation, operation, t->operations)
        json_array_append_new(operations, json_pack("[is]", operation->token, operation->name));
    return json_pack(ENTRY_FORMAT, t->fragment, t->vertex ? t->vertex : "", uniforms, operations,
                     t->tuned, t->paired, t->discards, t->has_loops, t->may_run_long, t->long_loop,
                     t->long_vertex_loop);
}

static gim_translation *from_json(json_t *entry) {
    g_autoptr(gim_translation) t = gim_translation_new();
    const char *fragment, *vertex;
    json_t *uniforms, *operations;
    int tuned, paired, discards, has_loops, may_run_long;
    if (json_unpack(entry, ENTRY_FORMAT, &fragment, &vertex, &uniforms, &operations, &tuned,
                    &paired, &discards, &has_loops, &may_run_long, &t->long_loop,
                    &t->long_vertex_loop))
        return NULL;
    t->fragment = g_strdup(fragment);
    t->vertex = *vertex ? g_strdup(vertex) : NULL;
    t->tuned = tuned;
    t->paired = paired;
    t->discards = discards;
    t->has_loops = has_loops;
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
    return g_steal_pointer(&t);
}

gim_translation *gim_translate_cached(const gim_assembly *assembly, gim_error *err) {
    g_autoptr(json_t) cached = gim_cache_load(assembly->key);
    gim_translation *translation = from_json(cached);
    if (translation)
        return translation;
    translation = gim_translate(assembly, err);
    g_autoptr(json_t) entry = translation ? to_json(translation) : NULL;
    if (entry)
        gim_cache_save(assembly->key, entry);
    return translation;
}
