/* Colour swatches, and the text for a colour that the user picks. */
#include "lsp/places.h"

static const char *const COMPONENTS[] = {"red", "green", "blue", "alpha"};

static gim_color_list *find_colors(gim_lsp_server *server, const gim_lsp_document *document) {
    return gim_index_colors(gim_lsp_shader_for(server, document->path)->index, document->name);
}

json_t *gim_lsp_colors(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return NULL;
    gim_color_list *list = find_colors(server, document);
    json_t *items = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *color = json_object();
        for (int c = 0; c < GIM_COUNT(COMPONENTS); c++)
            json_object_set_new(color, COMPONENTS[c], json_real(list->items[i].rgba[c]));
        json_array_append_new(items, json_pack("{so so}", "color", color, "range",
                                               gim_lsp_range(server, &list->items[i].range)));
    }
    gim_result_free(list);
    return items;
}

/* Three places tell any two 8-bit values apart. */
static void append_component(GString *text, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.3f", fabs(CLAMP(value, 0, 1))));
    while (g_str_has_suffix(text->str, "0") && !g_str_has_suffix(text->str, ".0"))
        g_string_truncate(text, text->len - 1);
}

static char *spell_color(const gim_color *present, const json_t *picked) {
    GString *text = g_string_new(present->type);
    for (int c = 0; c < (present->has_alpha ? 4 : 3); c++) {
        g_string_append(text, c ? ", " : "(");
        append_component(text, json_number_value(json_object_get(picked, COMPONENTS[c])));
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

/* The constant keeps its type, so that the code still compiles. */
json_t *gim_lsp_color_presentations(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return NULL;
    const json_t *start = json_object_get(json_object_get(params, "range"), "start");
    gim_position at;
    if (!gim_lsp_read_position(server, document, start, &at, err))
        return NULL;
    gim_color_list *list = find_colors(server, document);
    json_t *items = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const gim_color *color = &list->items[i];
        if (color->range.line != at.line || color->range.column != at.column)
            continue;
        g_autofree char *text = spell_color(color, json_object_get(params, "color"));
        json_array_append_new(items, json_pack("{ss so}", "label", text, "textEdit",
                                               gim_lsp_text_edit(server, &color->range, text)));
    }
    gim_result_free(list);
    return items;
}
