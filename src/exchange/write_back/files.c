/* Makes text edits in files as they are on the disk, where line ends, a byte-order mark and bytes
 * that are not UTF-8 differ from the text that the edits count in. */
#include "base/file.h"
#include "gimbal/look.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    const char *at;
    int line, column;
} cursor;

/* Counts as gim_text_decode does, which makes one character of each byte that is not UTF-8. */
static void move_to(cursor *c, int line, int column) {
    while (*c->at && (c->line < line || (c->line == line && c->column < column))) {
        if (*c->at == '\r' || *c->at == '\n') {
            c->at += g_str_has_prefix(c->at, "\r\n") ? 2 : 1;
            c->line++;
            c->column = 1;
            continue;
        }
        gssize length = g_utf8_next_char(c->at) - c->at;
        c->at += g_utf8_validate(c->at, length, NULL) ? length : 1;
        c->column++;
    }
}

static const char *line_end_of(const char *bytes) {
    const char *end = bytes + strcspn(bytes, "\r\n");
    if (*end != '\r')
        return "\n";
    return end[1] == '\n' ? "\r\n" : "\r";
}

static char *apply_edits(const char *bytes, const gim_file_edits *file) {
    GString *result = g_string_new(NULL);
    cursor c = {.at = bytes, .line = 1, .column = 1};
    if (g_str_has_prefix(bytes, BYTE_ORDER_MARK))
        c.at += strlen(BYTE_ORDER_MARK);
    const char *kept = bytes;
    for (size_t i = 0; i < file->edit_count; i++) {
        const gim_range *range = &file->edits[i].range;
        move_to(&c, range->line, range->column);
        g_string_append_len(result, kept, c.at - kept);
        g_autoptr(GString) text = g_string_new(file->edits[i].text);
        g_string_replace(text, "\n", line_end_of(bytes), 0);
        g_string_append(result, text->str);
        move_to(&c, range->end_line, range->end_column);
        kept = c.at;
    }
    g_string_append(result, kept);
    return g_string_free(result, false);
}

/* A file whose new contents wait under a temporary name. */
typedef struct {
    GBytes *original;
    gim_output *output;
} replacement;

static void clear_replacement(void *self) {
    replacement *file = self;
    g_bytes_unref(file->original);
    gim_output_free(file->output);
}

static bool refuse_changed(const char *path, gim_error *err) {
    return gim_fail(err, GIM_CODE_OVERWRITE, "'%s' has changed since it was loaded", path);
}

static bool prepare(const gim_file_edits *file, GArray *replacements, gim_error *err) {
    g_autoptr(GBytes) original = gim_file_read(file->path, GIM_MAX_DATA_BYTES, err);
    if (!original)
        return false;
    const char *bytes = g_bytes_get_size(original) ? g_bytes_get_data(original, NULL) : "";
    g_autofree char *text = gim_text_decode(bytes, g_bytes_get_size(original), file->path, NULL);
    if (g_strcmp0(text, file->text) != 0) {
        g_autofree char *wanted = apply_edits(file->text, file);
        bool is_written_already = g_strcmp0(text, wanted) == 0;
        return is_written_already || refuse_changed(file->path, err);
    }

    g_autofree char *edited = apply_edits(bytes, file);
    g_autoptr(gim_output) output = gim_output_open(file->path, err);
    if (!output)
        return false;
    if (fputs(edited, output->stream) == EOF || fflush(output->stream) != 0)
        return gim_output_failed(output, err);
    replacement prepared = {.original = g_steal_pointer(&original),
                            .output = g_steal_pointer(&output)};
    g_array_append_val(replacements, prepared);
    return true;
}

static void restore(const replacement *file, gim_error *err) {
    size_t size;
    const void *bytes = g_bytes_get_data(file->original, &size);
    if (gim_file_write(file->output->path, bytes, size, true, NULL))
        return;
    g_autofree char *context = g_strdup_printf("'%s' was changed, but", file->output->path);
    gim_error_prefix(err, context);
}

bool gim_write_back_apply(const gim_write_back *write_back, gim_error *err) {
    g_autoptr(GArray) replacements = GIM_ARRAY(replacement);
    g_array_set_clear_func(replacements, clear_replacement);
    for (size_t i = 0; i < write_back->file_count; i++)
        if (!prepare(&write_back->files[i], replacements, err))
            return false;
    for (guint i = 0; i < replacements->len; i++) {
        if (gim_output_commit(g_array_index(replacements, replacement, i).output, true, err))
            continue;
        for (guint done = 0; done < i; done++)
            restore(&g_array_index(replacements, replacement, done), err);
        return false;
    }
    return true;
}
