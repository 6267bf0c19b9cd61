#include "glsl/source.h"

#include "base/embedded.h"
#include "base/file.h"
#include "glsl/lexer.h"

static void free_source(void *pointer) {
    gim_source *source = pointer;
    g_array_unref(source->line_starts);
    g_free(source->path);
    g_free(source->identity);
    g_free(source->text);
    g_free(source);
}

gim_store *gim_store_new(void) {
    gim_store *store = g_new0(gim_store, 1);
    store->strings = g_string_chunk_new(16384);
    store->scratch = g_string_new(NULL);
    store->sources = g_ptr_array_new_with_free_func(free_source);
    store->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    store->dependencies = g_ptr_array_new_null_terminated(8, NULL, true);
    store->arena = gim_arena_new();
    store->fingerprint = g_checksum_new(G_CHECKSUM_SHA256);
    return store;
}

void gim_store_free(gim_store *store) {
    if (!store)
        return;
    g_checksum_free(store->fingerprint);
    g_ptr_array_unref(store->dependencies);
    gim_arena_free(store->arena);
    g_hash_table_unref(store->by_path);
    g_ptr_array_unref(store->sources);
    g_string_free(store->scratch, true);
    g_string_chunk_free(store->strings);
    g_free(store);
}

bool gim_store_recover(gim_store *store, const gim_error *err) {
    enum { MAX_LISTED = 100, MAX_MET = 1000 };
    if (!store->errors || err->code == GIM_CODE_LIMIT || store->error_count >= MAX_MET)
        return false;
    store->error_count++;
    if (!gim_diagnostics_at(store->errors, MAX_LISTED - 1))
        gim_diagnostics_add_error(store->errors, err, GIM_SEVERITY_ERROR);
    return true;
}

const char *gim_store_intern(gim_store *store, const char *text) {
    return g_string_chunk_insert_const(store->strings, text);
}

const char *gim_store_printf(gim_store *store, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return gim_store_intern(store, text);
}

static void add_to_fingerprint(gim_store *store, const char *text) {
    g_checksum_update(store->fingerprint, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* The provider's text for a path, or NULL. */
static const char *provided_text(const gim_store *store, const char *path) {
    if (!store->provider.read)
        return NULL;
    g_autofree char *resolved = gim_file_resolve(path);
    return store->provider.read(store->provider.self, resolved);
}

bool gim_store_probe(gim_store *store, const char *path) {
    g_ptr_array_add(store->dependencies, (char *)gim_store_intern(store, path));
    bool exists = provided_text(store, path) || g_file_test(path, G_FILE_TEST_EXISTS);
    add_to_fingerprint(store, exists ? path : "");
    return exists;
}

const char *gim_store_stamp(gim_store *store, const char *path) {
    const char *stamp = gim_arena_take(store->arena, gim_file_stamp(path));
    add_to_fingerprint(store, stamp);
    return stamp;
}

char *gim_store_read_text(gim_store *store, const char *path, size_t limit, gim_error *err) {
    gim_store_probe(store, path);
    const char *provided = provided_text(store, path);
    char *text = provided ? gim_text_decode(provided, strlen(provided), path, err)
                          : gim_file_read_text(path, limit, err);
    if (text)
        add_to_fingerprint(store, text);
    return text;
}

static const char *read_from_store(void *self, const char *path) {
    const gim_store *store = self;
    const gim_source *source = g_hash_table_lookup(store->by_path, path);
    return source ? source->text : NULL;
}

void gim_store_share_files(gim_store *store, const gim_store *other) {
    store->provider = (gim_provider){.read = read_from_store, .self = (void *)other};
}

static GArray *find_line_starts(const char *text) {
    GArray *starts = g_array_append_vals(GIM_ARRAY(int), &(int){0}, 1);
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n')) {
        int start = (int)(end + 1 - text);
        g_array_append_val(starts, start);
    }
    return starts;
}

const gim_source *gim_store_add(gim_store *store, gim_source_kind kind, const char *path,
                                const char *text, gim_error *err) {
    size_t size = strlen(text);
    if (size > GIM_MAX_SOURCE_BYTES)
        return gim_fail_null(err, GIM_CODE_LIMIT, "'%s' is over the size limit of %d MiB", path,
                             GIM_MAX_SOURCE_BYTES >> 20);
    gim_source *source = g_new0(gim_source, 1);
    source->kind = kind;
    source->path = g_strdup(path);
    source->identity = kind == GIM_SOURCE_FILE ? gim_file_resolve(path) : g_strdup(path);
    source->text = gim_text_decode(text, size, path, err);
    source->line_starts = find_line_starts(source->text);
    g_ptr_array_add(store->sources, source);
    g_hash_table_insert(store->by_path, source->identity, source);
    return source;
}

const gim_source *gim_store_read(gim_store *store, const char *path, gim_error *err) {
    g_autofree char *resolved = gim_file_resolve(path);
    const gim_source *source = g_hash_table_lookup(store->by_path, resolved);
    if (source) {
        gim_store_probe(store, path);
        return source;
    }
    g_autofree char *text = gim_store_read_text(store, path, GIM_MAX_SOURCE_BYTES, err);
    return text ? gim_store_add(store, GIM_SOURCE_FILE, path, text, err) : NULL;
}

const gim_source *gim_store_embedded(gim_store *store, const char *name) {
    const char *text = gim_embedded_text(name);
    g_autofree char *path = g_strdup_printf("<%s>", name);
    const gim_source *source = g_hash_table_lookup(store->by_path, path);
    if (source || !text)
        return source;
    bool is_host = g_str_has_prefix(name, "host/");
    return gim_store_add(store, is_host ? GIM_SOURCE_HOST : GIM_SOURCE_LIBRARY, path, text, NULL);
}

void gim_source_tokenize(gim_store *store, const gim_source *source, GArray *tokens) {
    gim_lexer lexer = {.store = store, .source = source, .started = true};
    for (gim_token token = gim_lexer_next(&lexer); token.kind != GIM_TOKEN_END;
         token = gim_lexer_next(&lexer))
        g_array_append_val(tokens, token);
}

char *gim_tokens_text(const gim_token *tokens, int count) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_string_append(text, i && tokens[i].spaced ? " " : "");
        g_string_append(text, tokens[i].text);
    }
    return g_string_free(text, false);
}
