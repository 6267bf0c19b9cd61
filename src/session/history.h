/* A shader's journal and checkpoints, within a limit of memory. The context must be current. */
#pragma once

#include "playback/journal.h"
#include "render/checkpoint.h"

/* The journal's first frame always has a checkpoint. Others may read the first two members. */
typedef struct {
    size_t max_bytes;
    gim_journal *journal;
    GArray *checkpoints; /* by frame */
} gim_history;

gim_history *gim_history_new(size_t max_bytes);
/* These two accept NULL. */
void gim_history_free(gim_history *history);
void gim_history_clear(gim_history *history);
size_t gim_history_bytes(const gim_history *history);

/* Call these before and after drawing a new frame. `simulated` is the last frame that the scene has
 * been through. */
void gim_history_begin_frame(gim_history *history, const gim_scene *scene,
                             const gim_playback *playback, int simulated);
void gim_history_end_frame(gim_history *history, const gim_playback *playback);
/* Call before drawing one of its frames again. */
void gim_history_revisit(gim_history *history, const gim_scene *scene, int frame);

/* The latest frame up to this one that has a checkpoint, or -1. */
int gim_history_find_checkpoint(const gim_history *history, int frame);
/* Puts the scene as it was just before that frame. */
void gim_history_restore(const gim_history *history, int frame, gim_scene *scene);
