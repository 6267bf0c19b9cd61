/* The contexts that shaders are drawn in, and which thread has each.
 *
 * llvmpipe makes machine code at a program's first draw, separately in each context. So a shader is
 * compiled and first drawn in a context that is not in use, and the main thread then takes that
 * context over. With three, one is free for a save even while another has an idle job.
 *
 * All this is for the reloader's thread. */
#pragma once

#include "gimbal/gimbal.h"

enum { GIM_CONTEXT_SLOTS = 3, GIM_NO_SLOT = -1 };

typedef struct {
    gim_context *contexts[GIM_CONTEXT_SLOTS];
    /* An old shader stays until the next in its context is compiled, since they share the programs
     * and media that did not change. */
    gim_shader *shaders[GIM_CONTEXT_SLOTS];
    /* Each of these may be GIM_NO_SLOT. */
    int shown;      /* the main thread's */
    int busy;       /* the idle job's */
    int exact;      /* has the last exact shader that was shown */
    int adjustable; /* has an adjustable shader, and so can draw number edits */
} gim_slots;

/* Borrows the contexts. Takes `on_show`, which is in the first of them or is NULL. */
gim_slots gim_slots_make(gim_context *const *contexts, gim_shader *on_show);
/* Destroys the shaders. */
void gim_slots_clear(gim_slots *slots);

/* The best of the slots that no other thread has, in which to compile that kind of shader. */
int gim_slots_for_exact(const gim_slots *slots);
int gim_slots_for_adjustable(const gim_slots *slots);

/* Takes a shader of the slot's context. Puts it in the slot and returns it if it `is_good`, and
 * otherwise destroys it. Then lets go of the context, for another thread to take. */
gim_shader *gim_slots_keep_or_destroy(gim_slots *slots, int slot, gim_shader *shader, bool is_good);
