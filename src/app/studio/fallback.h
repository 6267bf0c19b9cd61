/* The shader to go back to when the GPU has been reset. */
#pragma once

#include "gimbal/gimbal.h"

/* Zero has none. */
typedef struct {
    gim_shader *last_good; /* has no context, so it outlives any */
    int resets;            /* that it has been through lately */
    double last_reset_at;
} gim_fallback;

void gim_fallback_clear(gim_fallback *fallback);

/* The shader has drawn a whole frame. */
void gim_fallback_note_frame(gim_fallback *fallback, const gim_shader *shader);

/* Counts a reset, and returns the last good shader compiled for `context`. NULL if there is none,
 * or if resets keep following it, since each one stalls the whole desktop. */
gim_shader *gim_fallback_restore(gim_fallback *fallback, gim_context *context,
                                 const gim_playback *playback, double now);
