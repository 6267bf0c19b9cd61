/* Binds the next control that moves to the parameter that the user has chosen. */
#pragma once

#include "remote/bindings.h"
#include "remote/inbox.h"
#include "studio/messages.h"

/* Some components of one row of a parameter. It goes by name, so it outlasts a reload. */
typedef struct {
    char *name; /* NULL for no parameter */
    size_t first, count;
} gim_parameter_part;

/* The owner fills in the first two fields, which are borrowed. */
typedef struct {
    GArray *bindings;
    gim_messages *messages;
    bool has_changed_bindings;

    gim_parameter_part pointed_at, touched;
    gim_parameter_part waiting; /* the components that are yet to get a control */
    /* The controls of the components before those, which may well be moving still. */
    GPtrArray *just_learned;
} gim_learning;

void gim_learning_clear(gim_learning *learning);

/* The row of the controls under the pointer. `name` is NULL once there is none. */
void gim_learning_point_at(gim_learning *learning, const gim_shader *shader, const char *name,
                           size_t row);
/* Call before the shader gets an event with which the user sets a parameter. */
void gim_learning_note_edit(gim_learning *learning, const gim_shader *shader,
                            const gim_event *event);

static inline bool gim_learning_is_waiting(const gim_learning *learning) {
    return learning->waiting.name != NULL;
}

/* Starts to wait for a control, or skips the component that is waiting. */
void gim_learning_advance(gim_learning *learning, const gim_shader *shader);
void gim_learning_stop(gim_learning *learning);
/* Binds the message's control, if one is awaited and this one suits. */
void gim_learning_offer(gim_learning *learning, const gim_shader *shader,
                        const gim_remote_message *message);
