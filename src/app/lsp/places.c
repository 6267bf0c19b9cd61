#include "lsp/places.h"

#include "base/file.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *gim_lsp_file_path(const char *uri) {
    g_autofree char *host = NULL;
    g_autofree char *path = g_filename_from_uri(uri, &host, NULL);
    if (!path)
        return NULL;
    if (!host || g_ascii_strcasecmp(host, "localhost") == 0)
        return gim_file_resolve(path);
    /* On Windows, this names a shared folder. */
    g_autofree char *shared = g_strconcat(G_DIR_SEPARATOR_S G_DIR_SEPARATOR_S, host, path, NULL);
    return gim_file_resolve(shared);
}

const gim_lsp_document *gim_lsp_document_named(const gim_lsp_server *server, const char *path) {
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents)
        if (gim_equal(document->name, path))
            return document;
    g_autofree char *resolved = gim_file_resolve(path);
    return gim_lsp_document_at(server, resolved);
}

char *gim_lsp_uri(const gim_lsp_server *server, const char *path) {
    const gim_lsp_document *document = gim_lsp_document_named(server, path);
    if (document)
        return g_strdup(document->uri);
    if (gim_is_library_name(path)) {
        gim_error error;
        g_autofree char *copy = gim_library_copy(path, &error);
        if (!copy)
            gim_lsp_log(GIM_LSP_ERROR, "cannot show %s: %s", path, error.message);
        return copy ? g_filename_to_uri(copy, NULL, NULL) : NULL;
    }
    if (!*path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *resolved = gim_file_resolve(path);
    return g_filename_to_uri(resolved, NULL, NULL);
}

/* How much of a position's `character` the character at `text` takes. */
static int units_of(gim_lsp_encoding encoding, const char *text) {
    int bytes = (int)(g_utf8_next_char(text) - text);
    switch (encoding) {
    case GIM_LSP_UTF8: return bytes;
    case GIM_LSP_UTF16: return bytes == 4 ? 2 : 1;
    default: return 1;
    }
}

/* The start of the next line, or NULL if this is the last. */
static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    if (!*at)
        return NULL;
    return at + (g_str_has_prefix(at, "\r\n") ? 2 : 1);
}

/* A position in a document's text. */
typedef struct {
    int line; /* from 0 */
    const char *line_start, *at;
} place;

static bool find_place(const gim_lsp_server *server, const gim_lsp_document *document,
                       const json_t *position, place *found, gim_error *err) {
    const json_t *line = json_object_get(position, "line");
    const json_t *character = json_object_get(position, "character");
    if (!json_is_number(line) || !json_is_number(character) || json_number_value(line) < 0 ||
        json_number_value(character) < 0)
        return gim_fail(err, GIM_CODE_ARGUMENT, "a position needs a line and a character, from 0");
    *found = (place){.line_start = document->text};
    double units = json_number_value(character);
    while (found->line < json_number_value(line)) {
        const char *next = next_line(found->line_start);
        if (!next) {
            units = INFINITY;
            break;
        }
        found->line_start = next;
        found->line++;
    }
    const char *at = found->line_start;
    while (*at && *at != '\r' && *at != '\n' && units >= units_of(server->encoding, at)) {
        units -= units_of(server->encoding, at);
        at = g_utf8_next_char(at);
    }
    found->at = at;
    return true;
}

bool gim_lsp_read_offset(const gim_lsp_server *server, const gim_lsp_document *document,
                         const json_t *position, size_t *offset, gim_error *err) {
    place found;
    if (!find_place(server, document, position, &found, err))
        return false;
    *offset = found.at - document->text;
    return true;
}

/* The editor counts a byte-order mark that is in its buffer, and the engine does not. */
static bool starts_with_mark(const gim_lsp_document *document) {
    return document && g_str_has_prefix(document->text, BYTE_ORDER_MARK);
}

bool gim_lsp_read_position(const gim_lsp_server *server, const gim_lsp_document *document,
                           const json_t *position, gim_position *at, gim_error *err) {
    place found;
    if (!find_place(server, document, position, &found, err))
        return false;
    int column = 1 + (int)g_utf8_strlen(found.line_start, found.at - found.line_start);
    if (found.line == 0 && starts_with_mark(document))
        column = MAX(column - 1, 1);
    *at = (gim_position){.path = document->name, .line = found.line + 1, .column = column};
    return true;
}

static GPtrArray *split_lines(const char *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *line = text; line; line = next_line(line))
        g_ptr_array_add(lines, g_strndup(line, strcspn(line, "\r\n")));
    return lines;
}

/* As the editor has them, or would have if it opened the file. */
static const GPtrArray *lines_of(gim_lsp_server *server, const char *path) {
    GPtrArray *lines = g_hash_table_lookup(server->line_cache, path);
    if (lines)
        return lines;
    const gim_lsp_document *document = gim_lsp_document_named(server, path);
    const char *text = document ? document->text : gim_library_text(path);
    g_autofree char *read = text ? NULL : gim_file_read_text(path, GIM_MAX_SOURCE_BYTES, NULL);
    lines = split_lines(text ? text : read);
    g_hash_table_insert(server->line_cache, g_strdup(path), lines);
    return lines;
}

const char *gim_lsp_line(gim_lsp_server *server, const char *path, int line) {
    const GPtrArray *lines = lines_of(server, path);
    const char *text = line >= 1 && line <= (int)lines->len ? lines->pdata[line - 1] : "";
    if (line == 1 && g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    return text;
}

static json_t *make_position(gim_lsp_server *server, const char *path, int line, int column) {
    const GPtrArray *lines = lines_of(server, path);
    line = MAX(line, 1);
    const char *at = line <= (int)lines->len ? lines->pdata[line - 1] : "";
    if (line == 1 && g_str_has_prefix(at, BYTE_ORDER_MARK))
        column++;
    int units = 0;
    for (int i = 1; i < column && *at; i++) {
        units += units_of(server->encoding, at);
        at = g_utf8_next_char(at);
    }
    return json_pack("{si si}", "line", line - 1, "character", units);
}

json_t *gim_lsp_range(gim_lsp_server *server, const gim_range *range) {
    json_t *start = make_position(server, range->path, range->line, range->column);
    json_t *end = range->end_line
                      ? make_position(server, range->path, range->end_line, range->end_column)
                      : json_incref(start);
    return json_pack("{so so}", "start", start, "end", end);
}

json_t *gim_lsp_location(gim_lsp_server *server, const gim_range *range) {
    g_autofree char *uri = gim_lsp_uri(server, range->path);
    return uri ? json_pack("{ss so}", "uri", uri, "range", gim_lsp_range(server, range)) : NULL;
}

json_t *gim_lsp_text_edit(gim_lsp_server *server, const gim_range *range, const char *text) {
    const gim_lsp_document *document =
        strchr(text, '\n') ? gim_lsp_document_named(server, range->path) : NULL;
    g_autoptr(GString) adapted = g_string_new(text);
    if (document && strstr(document->text, "\r\n"))
        g_string_replace(adapted, "\n", "\r\n", 0);
    return json_pack("{so so}", "range", gim_lsp_range(server, range), "newText",
                     gim_json_text(adapted->str));
}

void gim_lsp_add_change(gim_lsp_server *server, json_t *changes, const gim_range *range,
                        const char *text) {
    g_autofree char *uri = gim_lsp_uri(server, range->path);
    if (!uri)
        return;
    if (!json_object_get(changes, uri))
        json_object_set_new(changes, uri, json_array());
    json_array_append_new(json_object_get(changes, uri), gim_lsp_text_edit(server, range, text));
}
