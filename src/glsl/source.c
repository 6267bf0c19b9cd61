#include "glsl/source.h"

#include <uv.h>

#include "base/embedded.h"
#include "base/file.h"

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
    store->looked_at = g_ptr_array_new();
    store->fingerprint = g_checksum_new(G_CHECKSUM_SHA256);
    return store;
}

void gim_store_free(gim_store *store) {
    if (!store)
        return;
    g_checksum_free(store->fingerprint);
    g_ptr_array_unref(store->looked_at);
    g_hash_table_unref(store->by_path);
    g_ptr_array_unref(store->sources);
    g_string_free(store->scratch, true);
    g_string_chunk_free(store->strings);
    g_free(store);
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

bool gim_store_probe(gim_store *store, const char *path) {
    g_ptr_array_add(store->looked_at, (char *)gim_store_intern(store, path));
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    add_to_fingerprint(store, exists ? path : "");
    return exists;
}

const char *gim_store_stamp(gim_store *store, const char *path) {
    uv_fs_t request;
    uv_stat_t status = uv_fs_stat(NULL, &request, path, NULL) ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    const char *stamp = gim_store_printf(
        store, "%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %ld.%ld", status.st_ino, status.st_size,
        status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    add_to_fingerprint(store, stamp);
    return stamp;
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
    source->line_starts = GIM_ARRAY(int);
    for (const char *line = source->text; line; line = strchr(line, '\n')) {
        line += source->line_starts->len > 0;
        int start = (int)(line - source->text);
        g_array_append_val(source->line_starts, start);
    }
    g_ptr_array_add(store->sources, source);
    g_hash_table_insert(store->by_path, source->identity, source);
    if (kind != GIM_SOURCE_HOST)
        add_to_fingerprint(store, source->text);
    return source;
}

const gim_source *gim_store_read(gim_store *store, const char *path, gim_error *err) {
    gim_store_probe(store, path);
    g_autofree char *resolved = gim_file_resolve(path);
    const gim_source *source = g_hash_table_lookup(store->by_path, resolved);
    if (source)
        return source;
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_SOURCE_BYTES, err);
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

int gim_token_line(const gim_token *token) {
    const GArray *starts = token->source->line_starts;
    int low = 0, high = (int)starts->len;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(g_array_index(starts, int, middle) <= token->offset ? &low : &high) = middle;
    }
    return low + 1;
}

static const char *line_start(const gim_token *token) {
    return token->source->text +
           g_array_index(token->source->line_starts, int, gim_token_line(token) - 1);
}

char *gim_token_line_text(const gim_token *token) {
    const char *start = line_start(token);
    return g_strndup(start, strcspn(start, "\n"));
}

char *gim_tokens_text(const gim_token *tokens, int count) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_string_append(text, i && tokens[i].spaced ? " " : "");
        g_string_append(text, tokens[i].text);
    }
    return g_string_free(text, false);
}

void gim_error_locate(gim_error *err, const gim_token *token) {
    if (!err)
        return;
    const char *start = line_start(token);
    g_autofree char *line = gim_token_line_text(token);
    gim_copy_text(err->path, sizeof err->path, token->source->path);
    gim_copy_text(err->source_line, sizeof err->source_line, line);
    err->line = gim_token_line(token);
    err->column = 1 + (int)g_utf8_strlen(start, token->source->text + token->offset - start);
}
