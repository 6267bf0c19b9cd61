#include "cli/test_messages.h"

json_t *gim_test_message(gim_test_message_kind kind, json_t *content) {
    return json_pack("[i, o]", kind, content);
}

json_t *gim_encode_path(const char *path) {
    g_autofree char *escaped = g_strescape(path, NULL);
    return json_string(escaped);
}

char *gim_decode_path(const json_t *encoded) {
    return g_strcompress(json_is_string(encoded) ? json_string_value(encoded) : "");
}

json_t *gim_encode_error(const gim_error *error) {
    return json_pack("{s:i, s:o, s:o, s:o, s:i, s:i, s:i, s:i}", "code", error->code, "message",
                     gim_json_text(error->message), "path", gim_json_text(error->path), "source",
                     gim_json_text(error->source_line), "line", error->line, "column",
                     error->column, "end_line", error->end_line, "end_column", error->end_column);
}

gim_error gim_decode_error(const json_t *encoded) {
    gim_error error;
    gim_error_set(&error, gim_json_int(encoded, "code"), "%s", gim_json_string(encoded, "message"));
    gim_error_set_range(&error, &(gim_range){.path = gim_json_string(encoded, "path"),
                                             .line = gim_json_int(encoded, "line"),
                                             .column = gim_json_int(encoded, "column"),
                                             .end_line = gim_json_int(encoded, "end_line"),
                                             .end_column = gim_json_int(encoded, "end_column"),
                                             .source_line = gim_json_string(encoded, "source")});
    return error;
}

char *gim_encode_line(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(value);
    char *line = g_strconcat(text, "\n", NULL);
    free(text);
    return line;
}

char *gim_take_line(GString *input) {
    const char *end = memchr(input->str, '\n', input->len);
    if (!end)
        return NULL;
    char *line = g_strndup(input->str, end - input->str);
    g_string_erase(input, 0, end + 1 - input->str);
    return line;
}
