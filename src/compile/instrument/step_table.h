/* What the stream of GIM_INSTRUMENT_STEPS means.
 *
 * The program reports once for each straight run of code, which is a *site*. A report is the site's
 * number and then the words that its actions take, padded to whole records. All that is known when
 * compiling stays in this table, and costs the GPU nothing. */
#pragma once

#include "base/arena.h"

/* How a value's scalars lie in a row of 32-bit words. Matrices are column-major. */
typedef struct gim_layout gim_layout;

typedef struct {
    const char *name;
    const gim_layout *layout;
    int offset;
} gim_member;

struct gim_layout {
    const char *type;
    int size;
    int part_count;            /* of an array or a struct; otherwise 0 */
    const gim_layout *element; /* of an array */
    const gim_member *members; /* of a struct */
    gim_type leaf;             /* of anything else */
};

/* Part number `index` of an array or a struct. An element has no name. */
static inline gim_member gim_layout_part(const gim_layout *layout, int index) {
    if (!layout->element)
        return layout->members[index];
    return (gim_member){.layout = layout->element, .offset = index * layout->element->size};
}

typedef enum { GIM_SLOT_GLOBAL, GIM_SLOT_LOCAL, GIM_SLOT_RESULT } gim_slot_kind;

/* A variable, or a function's result. GLSL has no recursion, so each needs only one place. */
typedef struct {
    gim_slot_kind kind;
    const char *name;
    const gim_layout *layout;
    int scope_start, scope_end; /* of a local, among the assembled tokens */
} gim_slot;

typedef enum {
    GIM_ACTION_STEP,    /* a statement is about to run. An entry also starts a call. */
    GIM_ACTION_WRITE,   /* to part or all of a slot */
    GIM_ACTION_RETURN,  /* ends a call */
    GIM_ACTION_DISCARD, /* ends the trace */
    GIM_ACTION_FAIL,    /* an assertion has failed */
    GIM_ACTION_END,     /* of the site */
} gim_action_kind;

typedef struct {
    gim_action_kind kind;
    int statement; /* of a step */

    /* Of a write: */
    int slot;
    int offset, size;         /* in words */
    bool is_indexed;          /* a word of the report adds to the offset */
    bool is_constant;         /* the value is not in the report */
    const uint32_t *constant; /* NULL for zero */
} gim_action;

/* A record that was never written is zero, so that is no site. */
enum { GIM_SITE_NONE, GIM_SITE_FAILED_ASSERTION };

/* For this gim_first_record the program writes its colour. To the answer for GIM_ASK_FOR_LENGTH, it
 * adds whether it discarded. */
enum { GIM_ASK_FOR_COLOR = -2 };

typedef struct {
    gim_arena *arena;
    GArray *slots;   /* gim_slot */
    GArray *actions; /* gim_action */
    GArray *sites;   /* int: the index of each one's first action */
} gim_step_table;

gim_step_table *gim_step_table_new(void);
void gim_step_table_free(gim_step_table *table);
