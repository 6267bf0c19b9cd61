/* What the window tells the user, on the screen and through its report. */
#include "studio/state.h"

enum { MOST_MESSAGES = 5 };
static const double MESSAGE_SECONDS = 4;

void gim_studio_report(gim_studio *s, const char *event, json_t *details) {
    g_autoptr(json_t) report = json_pack("{ss}", "event", event);
    json_object_update_new(report, details);
    s->desc.report(s->desc.self, report);
}

void gim_studio_tell(gim_studio *s, const char *event, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gim_studio_report(s, event, json_pack("{so}", "message", gim_json_text(message)));
    if (s->messages->len == MOST_MESSAGES)
        g_ptr_array_remove_index(s->messages, 0);
    g_ptr_array_add(s->messages, message);
    s->messages_until = gim_now() + MESSAGE_SECONDS;
    s->presents_owed = GIM_SETTLING_PRESENTS;
}

void gim_studio_show_error(gim_studio *s, const gim_error *error) {
    s->error = *error;
    s->presents_owed = GIM_SETTLING_PRESENTS;
    gim_studio_report(s, "diagnostic", gim_error_json(error, "error"));
}
