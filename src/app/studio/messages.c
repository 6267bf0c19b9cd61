#include "studio/messages.h"

#include "advice.h"
#include "error_list.h"

enum { MAX_RECENT = 5 };
static const double RECENT_SECONDS = 4;

void gim_messages_init(gim_messages *messages, gim_reporter reporter) {
    *messages = (gim_messages){.recent = g_ptr_array_new_with_free_func(g_free),
                               .notes = g_ptr_array_new_with_free_func(g_free),
                               .reporter = reporter};
}

void gim_messages_clear(gim_messages *messages) {
    g_clear_pointer(&messages->errors, gim_diagnostics_free);
    g_clear_pointer(&messages->recent, g_ptr_array_unref);
    g_clear_pointer(&messages->notes, g_ptr_array_unref);
}

void gim_messages_report(const gim_messages *messages, const gim_report *report) {
    messages->reporter.report(messages->reporter.self, report);
}

void gim_messages_tell(gim_messages *messages, gim_report_kind kind, const char *text) {
    gim_messages_report(messages, &(gim_report){.kind = kind, .text = text});
    if (messages->recent->len == MAX_RECENT)
        g_ptr_array_remove_index(messages->recent, 0);
    g_ptr_array_add(messages->recent, g_strconcat(gim_report_prefix(kind), text, NULL));
    messages->recent_until = gim_now() + RECENT_SECONDS;
    messages->has_changed = true;
}

void gim_messages_hold(gim_messages *messages, bool is_held) {
    messages->is_held = is_held;
}

void gim_messages_warn(gim_messages *messages, const gim_error *problem) {
    gim_diagnostic diagnostic = gim_error_diagnostic(problem, GIM_SEVERITY_WARNING);
    g_autofree char *text = gim_advised_message(&diagnostic);
    gim_messages_tell(messages, GIM_REPORT_WARNING, text);
}

void gim_messages_show_errors(gim_messages *messages, const gim_error *first,
                              const gim_diagnostics *collected) {
    gim_diagnostics_free(messages->errors);
    messages->errors = gim_errors_of_failure(first, collected);
    messages->has_changed = true;
    for (size_t i = 0; gim_diagnostics_at(messages->errors, i); i++)
        gim_messages_report(messages,
                            &(gim_report){.kind = GIM_REPORT_ERROR,
                                          .error = gim_diagnostics_at(messages->errors, i)});
}

void gim_messages_show_error(gim_messages *messages, const gim_error *error) {
    gim_messages_show_errors(messages, error, NULL);
}

static char *note_text(const gim_diagnostic *note) {
    g_autofree char *message = gim_advised_message(note);
    if (!note->range.line)
        return g_steal_pointer(&message);
    return g_strdup_printf("%s:%d: %s", note->range.path, note->range.line, message);
}

void gim_messages_enter_shader(gim_messages *messages, const gim_shader *shader) {
    g_clear_pointer(&messages->errors, gim_diagnostics_free);
    messages->has_changed = true;

    g_autoptr(GPtrArray) old_notes = messages->notes;
    messages->notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; gim_shader_diagnostic(shader, i); i++) {
        const gim_diagnostic *diagnostic = gim_shader_diagnostic(shader, i);
        if (diagnostic->severity != GIM_SEVERITY_NOTE)
            continue;
        char *text = note_text(diagnostic);
        g_ptr_array_add(messages->notes, text);
        if (!g_ptr_array_find_with_equal_func(old_notes, text, g_str_equal, NULL))
            gim_messages_tell(messages, GIM_REPORT_NOTE, text);
    }
}

bool gim_messages_update(gim_messages *messages, double now) {
    bool has_changed = messages->has_changed;
    messages->has_changed = false;
    if (gim_messages_seconds_left(messages, now) > 0)
        return has_changed;
    g_ptr_array_set_size(messages->recent, 0);
    return true;
}

double gim_messages_seconds_left(const gim_messages *messages, double now) {
    return messages->recent->len && !messages->is_held ? messages->recent_until - now : INFINITY;
}
