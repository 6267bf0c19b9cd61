/* A translation as an entry of the cache. The key changes with this code and the cache checks what
 * it loads, so an entry that is found always has the form that is written here. */
#include "compile/cache.h"
#include "compile/translation.h"

static void set_int(json_t *object, const char *key, int value) {
    json_object_set_new(object, key, json_integer(value));
}

/* A NULL text leaves the key out. */
static void set_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, json_string(text));
}

static char *copy_text(const json_t *object, const char *key) {
    return g_strdup(json_string_value(json_object_get(object, key)));
}

static json_t *numbers_to_json(const GArray *numbers) {
    json_t *list = json_array();
    GIM_EACH (double, number, numbers)
        json_array_append_new(list, json_real(*number));
    return list;
}

static GArray *numbers_from_json(const json_t *list) {
    GArray *numbers = GIM_ARRAY(double);
    for (size_t i = 0; i < json_array_size(list); i++) {
        double number = json_real_value(json_array_get(list, i));
        g_array_append_val(numbers, number);
    }
    return numbers;
}

static json_t *uniform_to_json(const gim_uniform *uniform) {
    json_t *entry = json_object();
    set_text(entry, "name", uniform->name);
    set_text(entry, "symbol", uniform->symbol);
    set_int(entry, "scalar", uniform->type.scalar);
    set_int(entry, "rows", uniform->type.rows);
    set_int(entry, "columns", uniform->type.columns);
    set_int(entry, "length", uniform->type.length);
    set_int(entry, "sampler", uniform->sampler);
    set_int(entry, "channel", uniform->channel);
    set_int(entry, "is_host", uniform->is_host);
    set_int(entry, "referenced", uniform->referenced);
    if (uniform->initial)
        json_object_set_new(entry, "initial", numbers_to_json(uniform->initial));
    return entry;
}

static gim_uniform uniform_from_json(const json_t *entry) {
    const json_t *initial = json_object_get(entry, "initial");
    return (gim_uniform){.name = copy_text(entry, "name"),
                         .symbol = copy_text(entry, "symbol"),
                         .type = {.scalar = gim_json_int(entry, "scalar"),
                                  .rows = gim_json_int(entry, "rows"),
                                  .columns = gim_json_int(entry, "columns"),
                                  .length = gim_json_int(entry, "length")},
                         .sampler = gim_json_int(entry, "sampler"),
                         .channel = gim_json_int(entry, "channel"),
                         .is_host = gim_json_int(entry, "is_host"),
                         .referenced = gim_json_int(entry, "referenced"),
                         .initial = initial ? numbers_from_json(initial) : NULL};
}

static json_t *sites_to_json(const GArray *sites) {
    json_t *list = json_array();
    GIM_EACH (gim_site, site, sites) {
        json_t *entry = json_object();
        set_int(entry, "token", site->token);
        set_text(entry, "name", site->name);
        json_array_append_new(list, entry);
    }
    return list;
}

static void append_sites(GArray *sites, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        gim_site site = {.token = gim_json_int(entry, "token"), .name = copy_text(entry, "name")};
        g_array_append_val(sites, site);
    }
}

static json_t *counted_to_json(const GArray *counted) {
    json_t *list = json_array();
    GIM_EACH (gim_counted_statement, each, counted)
        json_array_append_new(list, json_pack("[i, i]", each->statement, each->counter));
    return list;
}

static void counted_from_json(const json_t *list, GArray *counted) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        gim_counted_statement each = {0};
        json_unpack(json_array_get(list, i), "[i, i]", &each.statement, &each.counter);
        g_array_append_val(counted, each);
    }
}

static json_t *to_json(const gim_translation *t) {
    json_t *uniforms = json_array();
    GIM_EACH (gim_uniform, uniform, t->uniforms)
        json_array_append_new(uniforms, uniform_to_json(uniform));

    json_t *entry = json_object();
    set_text(entry, "fragment", t->fragment);
    set_text(entry, "vertex", t->vertex);
    json_object_set_new(entry, "uniforms", uniforms);
    json_object_set_new(entry, "operations", sites_to_json(t->operations));
    json_object_set_new(entry, "printed_parts", sites_to_json(t->printed_parts));
    json_object_set_new(entry, "counted", counted_to_json(t->counted));
    set_int(entry, "tuned", t->tuned);
    set_int(entry, "paired", t->paired);
    set_int(entry, "discards", t->discards);
    set_int(entry, "takes_derivatives", t->takes_derivatives);
    set_int(entry, "has_loops", t->has_loops);
    set_int(entry, "may_run_long", t->may_run_long);
    set_int(entry, "long_loop", t->long_loop);
    set_int(entry, "long_vertex_loop", t->long_vertex_loop);
    set_int(entry, "guards_fragment", t->guards_fragment);
    set_int(entry, "guards_vertex", t->guards_vertex);
    return entry;
}

static gim_translation *from_json(const json_t *entry) {
    gim_translation *t = gim_translation_new();
    t->fragment = copy_text(entry, "fragment");
    t->vertex = copy_text(entry, "vertex");
    t->tuned = gim_json_int(entry, "tuned");
    t->paired = gim_json_int(entry, "paired");
    t->discards = gim_json_int(entry, "discards");
    t->takes_derivatives = gim_json_int(entry, "takes_derivatives");
    t->has_loops = gim_json_int(entry, "has_loops");
    t->may_run_long = gim_json_int(entry, "may_run_long");
    t->long_loop = gim_json_int(entry, "long_loop");
    t->long_vertex_loop = gim_json_int(entry, "long_vertex_loop");
    t->guards_fragment = gim_json_int(entry, "guards_fragment");
    t->guards_vertex = gim_json_int(entry, "guards_vertex");

    counted_from_json(json_object_get(entry, "counted"), t->counted);
    const json_t *uniforms = json_object_get(entry, "uniforms");
    for (size_t i = 0; i < json_array_size(uniforms); i++) {
        gim_uniform uniform = uniform_from_json(json_array_get(uniforms, i));
        g_array_append_val(t->uniforms, uniform);
    }
    append_sites(t->operations, json_object_get(entry, "operations"));
    append_sites(t->printed_parts, json_object_get(entry, "printed_parts"));
    return t;
}

gim_translation *gim_translate_cached(const gim_assembly *assembly, gim_error *err) {
    /* An entry has no step table. Most of such a compile is the driver's, which has its own cache.
     */
    if (gim_variant_follows_variables(&assembly->variant))
        return gim_translate(assembly, err);
    g_autoptr(json_t) cached = gim_cache_load(assembly->key);
    if (cached)
        return from_json(cached);
    gim_translation *translation = gim_translate(assembly, err);
    if (!translation)
        return NULL;
    g_autoptr(json_t) entry = to_json(translation);
    gim_cache_save(assembly->key, entry);
    return translation;
}
