#include "base/json.h"

json_t *gim_json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *gim_error_json(const gim_error *error, const char *severity) {
    json_t *object = json_pack("{ssss}", "severity", severity, "message", error->message);
    if (error->line)
        json_object_update_new(object,
                               json_pack("{sssisiss}", "file", error->path, "line", error->line,
                                         "column", error->column, "source", error->source_line));
    return object;
}
