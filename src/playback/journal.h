/* The playbacks that a run of frames were drawn with. Frames that differ only in their clock share
 * one copy. */
#pragma once

#include "playback/playback.h"

typedef struct gim_journal gim_journal;

gim_journal *gim_journal_new(void);
void gim_journal_free(gim_journal *journal);

/* It holds the frames from the first up to the end, which is not one of them. */
int gim_journal_first(const gim_journal *journal);
int gim_journal_end(const gim_journal *journal);
/* An estimate. */
size_t gim_journal_bytes(const gim_journal *journal);

static inline bool gim_journal_has(const gim_journal *journal, int frame) {
    return frame >= gim_journal_first(journal) && frame < gim_journal_end(journal);
}

/* The playback's frame must be the journal's end, unless that is empty. */
void gim_journal_add(gim_journal *journal, const gim_playback *playback);
/* Keeps only the frames from `first` up to `end`. */
void gim_journal_trim(gim_journal *journal, int first, int end);

/* For these four, the frame must be in the journal. */
gim_playback *gim_journal_playback(const gim_journal *journal, int frame);
double gim_journal_time(const gim_journal *journal, int frame);
/* Gives the playback that frame's clock. */
void gim_journal_set_clock(const gim_journal *journal, int frame, gim_playback *playback);
/* Whether the playback would draw its frame as that was drawn. */
bool gim_journal_matches(const gim_journal *journal, const gim_playback *playback);

/* Whether it is empty, or its last frame has the playback's size. */
bool gim_journal_has_size(const gim_journal *journal, const gim_playback *playback);
