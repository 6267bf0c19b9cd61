/* Plays the stream of GIM_INSTRUMENT_STEPS back. It only copies the GPU's values, and computes
 * none. */
#pragma once

#include "compile/instrument/step_table.h"
#include "compile/markers.h"

/* Gives word number `index` of the stream, which has four to a record. */
typedef bool (*gim_word_reader)(void *self, int64_t index, uint32_t *word, gim_error *err);

/* The replay borrows the pointers. */
typedef struct {
    const gim_step_table *table;
    const GArray *statements; /* gim_marked_statement */
    const gim_outline *outline;
    int64_t record_count;
    gim_word_reader read;
    void *self;
} gim_replay_desc;

typedef struct {
    int slot, offset, size;
} gim_written;

/* A call that is running. The first is the host's, whose statements are the globals. */
typedef struct {
    int statement; /* -1 if it has none yet */
    int64_t step, visit;
    GArray *written; /* gim_written: by that step so far, while there is a listener */
} gim_replay_call;

typedef struct {
    gim_replay_desc desc;
    gim_trace_position position;
    uint32_t **memory; /* by slot */
    int64_t *visits;   /* by statement */
    gim_replay_call calls[GIM_MAX_NESTING + 2];
    int call_count;
    int last_statement; /* of the last call that the host made, or -1 */
    bool is_discarded;
    bool is_broken; /* it failed between two steps, and must start again */

    const gim_action *action; /* the next of the site in hand, or NULL */
    int64_t word;             /* the next to read */

    gim_step_listener listener; /* may be NULL; is cleared when it asks to stop */
    void *listener_self;
} gim_replay;

gim_replay *gim_replay_new(const gim_replay_desc *desc);
void gim_replay_free(gim_replay *replay);

/* Goes to just before the first step. */
bool gim_replay_start(gim_replay *replay, gim_error *err);
/* Goes to just before the next step. It must not be at the end. */
bool gim_replay_advance(gim_replay *replay, gim_error *err);

static inline const gim_marked_statement *gim_replay_statement(const gim_replay *replay,
                                                               int index) {
    return &g_array_index(replay->desc.statements, gim_marked_statement, index);
}

static inline const gim_slot *gim_replay_slot(const gim_replay *replay, int index) {
    return &g_array_index(replay->desc.table->slots, gim_slot, index);
}

/* variables.c. What these return is in the arena. */

/* The variables that the call's step has written, as gim_step has them. */
const gim_variable *gim_replay_written(const gim_replay *replay, const gim_replay_call *call,
                                       size_t *count, gim_arena *arena);
gim_trace_state *gim_replay_state(const gim_replay *replay);
/* Whether a write has left a NaN. */
bool gim_replay_has_nan(const gim_replay *replay, gim_written written);
