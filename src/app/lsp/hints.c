/* The values of the preview's pinned pixel, at the ends of the lines. */
#include "lsp/places.h"
#include "lsp/preview_window.h"

/* A line that has been edited or moved since it was traced gets no hint. */
static bool is_in(gim_lsp_server *server, const gim_lsp_document *document, const json_t *traced) {
    g_autofree char *text =
        g_strchomp(g_strdup(gim_lsp_line(server, document->name, gim_json_int(traced, "line"))));
    if (!gim_equal(text, gim_json_string(traced, "source")))
        return false;
    return gim_lsp_document_named(server, gim_json_string(traced, "file")) == document;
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
            if (line >= start.line && line <= end.line && is_in(server, document, traced))
                json_array_append_new(hints, make_hint(server, document, pin, traced));
        }
    }
    return hints;
}
