/* What the window has to say. Each thing goes to the reporter, and some stay on the screen. */
#pragma once

#include "base/base.h"
#include "studio/report.h"

/* Others may read the first three fields. */
typedef struct {
    gim_error error;   /* stays until the next good save; its status is GIM_OK if there is none */
    GPtrArray *recent; /* strings, which stay for a few seconds */
    GPtrArray *notes;  /* strings about the shader on show */
    double recent_until;
    bool has_changed;
    gim_reporter reporter;
} gim_messages;

void gim_messages_init(gim_messages *messages, gim_reporter reporter);
void gim_messages_clear(gim_messages *messages);

/* Shows nothing. */
void gim_messages_report(const gim_messages *messages, const gim_report *report);
/* `kind` is one whose member is `text`. */
void gim_messages_tell(gim_messages *messages, gim_report_kind kind, const char *text);
void gim_messages_warn(gim_messages *messages, const gim_error *problem);
void gim_messages_show_error(gim_messages *messages, const gim_error *error);
static inline bool gim_messages_has_error(const gim_messages *messages) {
    return messages->error.status != GIM_OK;
}

/* A good save: clears the error, takes the shader's notes, and tells those that are new. */
void gim_messages_enter_shader(gim_messages *messages, const gim_shader *shader);

/* Drops what has been shown for long enough. Says whether anything changed since the last call. */
bool gim_messages_update(gim_messages *messages, double now);
/* Infinite if nothing is waiting to be dropped. */
double gim_messages_seconds_left(const gim_messages *messages, double now);
