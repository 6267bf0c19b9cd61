/* What the window has to say. Each thing goes to the reporter, and some stay on the screen. */
#pragma once

#include "base/diagnostics.h"
#include "studio/report.h"

/* Others may read the first three fields. */
typedef struct {
    gim_diagnostics *errors; /* stay until the next good save; NULL if there are none */
    GPtrArray *recent;       /* strings, which stay for a few seconds */
    GPtrArray *notes;        /* strings about the shader on show */
    double recent_until;
    bool has_changed, is_held;
    gim_reporter reporter;
} gim_messages;

void gim_messages_init(gim_messages *messages, gim_reporter reporter);
void gim_messages_clear(gim_messages *messages);

/* Shows nothing. */
void gim_messages_report(const gim_messages *messages, const gim_report *report);
/* `kind` is one whose member is `text`. */
void gim_messages_tell(gim_messages *messages, gim_report_kind kind, const char *text);
/* While they are held, the recent messages stay on the screen. */
void gim_messages_hold(gim_messages *messages, bool is_held);
void gim_messages_warn(gim_messages *messages, const gim_error *problem);
void gim_messages_show_error(gim_messages *messages, const gim_error *error);
/* The same, with all the errors behind it if they have been collected. */
void gim_messages_show_errors(gim_messages *messages, const gim_error *first,
                              const gim_diagnostics *collected);
static inline bool gim_messages_has_error(const gim_messages *messages) {
    return messages->errors != NULL;
}

/* A good save: clears the error, takes the shader's notes, and tells those that are new. */
void gim_messages_enter_shader(gim_messages *messages, const gim_shader *shader);

/* Drops what has been shown for long enough. Says whether anything changed since the last call. */
bool gim_messages_update(gim_messages *messages, double now);
/* Infinite if nothing is waiting to be dropped. */
double gim_messages_seconds_left(const gim_messages *messages, double now);
