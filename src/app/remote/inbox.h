/* Carries messages from the threads that receive them to the window. It keeps only the latest from
 * each control, so its size has a limit however fast they come. Any thread. */
#pragma once

#include "base/base.h"

enum { GIM_MAX_CONTROL_LENGTH = 255, GIM_MAX_MESSAGE_VALUES = 1024, GIM_MAX_WAITING = 1024 };

/* A control is an OSC address, which starts with a slash, or a MIDI one such as "ch1/cc74". */
typedef struct {
    char *control;
    char *problem; /* why the message cannot be used, or NULL */
    size_t count;
    double values[];
} gim_remote_message;

gim_remote_message *gim_remote_message_new(const char *control, const double *values, size_t count);
gim_remote_message *gim_remote_problem_new(const char *control, const char *problem);
/* An empty array that owns the messages put in it. */
GPtrArray *gim_remote_messages_new(void);

static inline bool gim_control_is_osc(const char *control) {
    return control[0] == '/';
}

typedef struct gim_inbox gim_inbox;

gim_inbox *gim_inbox_new(void);
void gim_inbox_free(gim_inbox *inbox);

/* `wake` is called, on the posting thread, when an empty inbox gets a message. It may be NULL. */
void gim_inbox_wake_with(gim_inbox *inbox, void (*wake)(void));

/* Takes the array. Its messages will all be taken together. */
void gim_inbox_post(gim_inbox *inbox, GPtrArray *messages);

bool gim_inbox_is_empty(gim_inbox *inbox);
/* All that is waiting, oldest first. */
GPtrArray *gim_inbox_take(gim_inbox *inbox);
