#include "session/history.h"

enum {
    CHECKPOINT_INTERVAL = 30, /* in frames */
    MAX_CHECKPOINTS = 64,
    JOURNAL_PART = 8, /* the journal gets one such part of the memory */
};

typedef struct {
    int frame; /* that comes next */
    size_t bytes;
    gim_checkpoint *buffers;
} checkpoint;

static void clear_checkpoint(void *self) {
    gim_checkpoint_free(((checkpoint *)self)->buffers);
}

gim_history *gim_history_new(size_t max_bytes) {
    gim_history *history = g_new(gim_history, 1);
    *history = (gim_history){
        .max_bytes = max_bytes, .journal = gim_journal_new(), .checkpoints = GIM_ARRAY(checkpoint)};
    g_array_set_clear_func(history->checkpoints, clear_checkpoint);
    return history;
}

void gim_history_free(gim_history *history) {
    if (!history)
        return;
    gim_journal_free(history->journal);
    g_array_unref(history->checkpoints);
    g_free(history);
}

void gim_history_clear(gim_history *history) {
    if (!history)
        return;
    gim_journal_trim(history->journal, 0, 0);
    g_array_set_size(history->checkpoints, 0);
}

static const checkpoint *checkpoint_at(const gim_history *history, guint index) {
    return &g_array_index(history->checkpoints, checkpoint, index);
}

/* How many checkpoints are for this frame or earlier ones. */
static guint count_up_to(const gim_history *history, int frame) {
    guint count = history->checkpoints->len;
    while (count > 0 && checkpoint_at(history, count - 1)->frame > frame)
        count--;
    return count;
}

static size_t checkpoint_bytes(const gim_history *history) {
    size_t bytes = 0;
    GIM_EACH (checkpoint, each, history->checkpoints)
        bytes += each->bytes;
    return bytes;
}

size_t gim_history_bytes(const gim_history *history) {
    return checkpoint_bytes(history) + gim_journal_bytes(history->journal);
}

/* The gap that a checkpoint would leave, against its distance from the present frame. */
static double value_of(const gim_history *history, guint index, int present) {
    bool is_last = index + 1 == history->checkpoints->len;
    int end =
        is_last ? gim_journal_end(history->journal) : checkpoint_at(history, index + 1)->frame;
    double gap = end - checkpoint_at(history, index - 1)->frame;
    return gap / (abs(checkpoint_at(history, index)->frame - present) + CHECKPOINT_INTERVAL);
}

/* Checkpoints so stay dense around the present frame, and sparse far from it. The first stays. */
static void drop_least_valuable(gim_history *history, int present) {
    guint chosen = 1;
    for (guint i = 2; i < history->checkpoints->len; i++)
        if (value_of(history, i, present) < value_of(history, chosen, present))
            chosen = i;
    g_array_remove_index(history->checkpoints, chosen);
}

static bool has_room(const gim_history *history, size_t bytes) {
    size_t allowed = history->max_bytes - history->max_bytes / JOURNAL_PART;
    return history->checkpoints->len < MAX_CHECKPOINTS &&
           checkpoint_bytes(history) + bytes <= allowed;
}

static void add_checkpoint(gim_history *history, const gim_scene *scene, int frame) {
    size_t bytes = gim_checkpoint_size(scene);
    while (!has_room(history, bytes) && history->checkpoints->len > 1)
        drop_least_valuable(history, frame);
    if (!has_room(history, bytes))
        return;
    checkpoint added = {.frame = frame, .bytes = bytes, .buffers = gim_checkpoint_new(scene)};
    g_array_insert_val(history->checkpoints, count_up_to(history, frame), added);
}

void gim_history_revisit(gim_history *history, const gim_scene *scene, int frame) {
    int latest = gim_history_find_checkpoint(history, frame);
    if (latest < 0 || frame - latest >= CHECKPOINT_INTERVAL)
        add_checkpoint(history, scene, frame);
}

static void drop_oldest_frames(gim_history *history) {
    if (history->checkpoints->len < 2) {
        gim_history_clear(history);
        return;
    }
    g_array_remove_index(history->checkpoints, 0);
    gim_journal_trim(history->journal, checkpoint_at(history, 0)->frame, INT_MAX);
}

void gim_history_begin_frame(gim_history *history, const gim_scene *scene,
                             const gim_playback *playback, int simulated) {
    gim_journal *journal = history->journal;
    int frame = playback->frame;
    bool follows = simulated == frame - 1 && gim_journal_has(journal, simulated);
    if (!follows || !gim_journal_has_size(journal, playback))
        gim_history_clear(history);
    /* The frames that came after this one stay only if it is drawn as it was before. */
    if (!gim_journal_has(journal, frame) || !gim_journal_matches(journal, playback)) {
        gim_journal_trim(journal, 0, frame);
        g_array_set_size(history->checkpoints, count_up_to(history, frame));
        if (gim_journal_bytes(journal) > history->max_bytes / JOURNAL_PART)
            drop_oldest_frames(history);
    }
    gim_history_revisit(history, scene, frame);
}

void gim_history_end_frame(gim_history *history, const gim_playback *playback) {
    bool is_new = !gim_journal_has(history->journal, playback->frame);
    if (is_new && history->checkpoints->len > 0 && playback->frame < GIM_MAX_FRAME)
        gim_journal_add(history->journal, playback);
}

int gim_history_find_checkpoint(const gim_history *history, int frame) {
    guint count = count_up_to(history, frame);
    return count > 0 ? checkpoint_at(history, count - 1)->frame : -1;
}

void gim_history_restore(const gim_history *history, int frame, gim_scene *scene) {
    gim_checkpoint_restore(checkpoint_at(history, count_up_to(history, frame) - 1)->buffers, scene);
}
