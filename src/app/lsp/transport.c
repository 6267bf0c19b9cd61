#include "lsp/transport.h"

void gim_lsp_send(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    gim_framing_send(message);
}

void gim_lsp_notify(const char *method, json_t *params) {
    gim_lsp_send(json_pack("{ss so}", "method", method, "params", params));
}

G_GNUC_PRINTF(3, 0)
static void tell(const char *method, gim_lsp_level level, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    gim_lsp_notify(method, json_pack("{si so}", "type", level, "message", gim_json_text(text)));
}

void gim_lsp_show(gim_lsp_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell("window/showMessage", level, format, arguments);
    va_end(arguments);
}

void gim_lsp_log(gim_lsp_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell("window/logMessage", level, format, arguments);
    va_end(arguments);
}
