/* The values of the preview's pinned pixel, at the ends of the lines. */
#include "lsp/places.h"
#include "lsp/preview_window.h"

/* A line that has been edited or moved since it was traced gets no hint. */
static bool is_unchanged(char **lines, int count, const json_t *traced) {
    int line = gim_json_int(traced, "line");
    if (line < 1 || line > count)
        return false;
    return gim_equal(lines[line - 1], gim_json_string(traced, "source"));
}

static json_t *make_hint(gim_lsp_server *server, const gim_lsp_document *document,
                         const json_t *pin, const json_t *traced) {
    int line = gim_json_int(traced, "line");
    int column = (int)g_utf8_strlen(gim_json_string(traced, "source"), -1) + 1;
    gim_range end = {.path = document->name,
                     .line = line,
                     .column = column,
                     .end_line = line,
                     .end_column = column,
                     .source_line = ""};
    g_autoptr(json_t) range = gim_lsp_range(server, &end);
    g_autoptr(GString) tooltip = g_string_new(NULL);
    g_string_printf(tooltip, "%s\n%s, frame %d, pixel %d,%d", gim_json_string(traced, "values"),
                    gim_json_string(pin, "pass"), gim_json_int(pin, "frame"),
                    gim_json_int(pin, "x"), gim_json_int(pin, "y"));
    const json_t *caveats = json_object_get(pin, "caveats");
    for (size_t i = 0; i < json_array_size(caveats); i++)
        g_string_append_printf(tooltip, "\n%s", json_string_value(json_array_get(caveats, i)));
    return json_pack("{sO ss ss sb}", "position", json_object_get(range, "end"), "label",
                     gim_json_string(traced, "text"), "tooltip", tooltip->str, "paddingLeft", true);
}

/* The lines of a document as the window has them, with nothing blank at their ends. */
static GStrv split_lines(const char *text) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    GStrv lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return lines;
}

json_t *gim_lsp_inlay_hints(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return NULL;
    const json_t *range = json_object_get(params, "range");
    gim_position start;
    gim_position end;
    if (!gim_lsp_read_position(server, document, json_object_get(range, "start"), &start, err) ||
        !gim_lsp_read_position(server, document, json_object_get(range, "end"), &end, err))
        return NULL;
    g_auto(GStrv) lines = split_lines(document->text);
    int count = (int)g_strv_length(lines);

    json_t *hints = json_array();
    GHashTableIter previews;
    g_hash_table_iter_init(&previews, server->previews);
    void *window;
    /* An include may be in several previews. The first that has values for it gives them. */
    while (json_array_size(hints) == 0 && g_hash_table_iter_next(&previews, NULL, &window)) {
        g_autoptr(json_t) pin = gim_preview_window_pin(window);
        const json_t *traced_lines = json_object_get(pin, "lines");
        for (size_t i = 0; i < json_array_size(traced_lines); i++) {
            const json_t *traced = json_array_get(traced_lines, i);
            int line = gim_json_int(traced, "line");
            if (line < start.line || line > end.line || !is_unchanged(lines, count, traced))
                continue;
            if (gim_lsp_document_named(server, gim_json_string(traced, "file")) == document)
                json_array_append_new(hints, make_hint(server, document, pin, traced));
        }
    }
    return hints;
}
