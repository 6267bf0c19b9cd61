#include "playback/journal.h"

/* What a playback's tables take when they are nearly empty, and for each parameter. */
enum { TABLE_BYTES = 1024, PARAMETER_BYTES = 256 };

typedef struct {
    double time, time_delta, frame_rate;
    double date[4];
} frame_clock;

/* A GLib box, counted by reference. */
typedef struct {
    gim_playback *playback;
    gim_journal *journal;
} shared_input;

typedef struct {
    frame_clock clock;
    shared_input *input;
} entry;

struct gim_journal {
    int first;
    GArray *entries;
    size_t input_bytes;
};

static size_t size_of(const gim_playback *playback) {
    size_t parameters =
        g_hash_table_size(playback->parameters) + g_hash_table_size(playback->start_parameters);
    return sizeof *playback + TABLE_BYTES + PARAMETER_BYTES * parameters +
           sizeof(gim_keyframe) * playback->camera.keyframes->len;
}

static void clear_input(void *self) {
    shared_input *input = self;
    input->journal->input_bytes -= size_of(input->playback);
    gim_playback_free(input->playback);
}

static void clear_entry(void *self) {
    g_rc_box_release_full(((entry *)self)->input, clear_input);
}

gim_journal *gim_journal_new(void) {
    gim_journal *journal = g_new0(gim_journal, 1);
    journal->entries = GIM_ARRAY(entry);
    g_array_set_clear_func(journal->entries, clear_entry);
    return journal;
}

void gim_journal_free(gim_journal *journal) {
    g_array_unref(journal->entries);
    g_free(journal);
}

int gim_journal_first(const gim_journal *journal) {
    return journal->first;
}

int gim_journal_end(const gim_journal *journal) {
    return journal->first + (int)journal->entries->len;
}

size_t gim_journal_bytes(const gim_journal *journal) {
    return journal->input_bytes + sizeof(entry) * journal->entries->len;
}

static const entry *entry_of(const gim_journal *journal, int frame) {
    return &g_array_index(journal->entries, entry, frame - journal->first);
}

/* NULL if it is empty. */
static shared_input *last_input(const gim_journal *journal) {
    return journal->entries->len ? entry_of(journal, gim_journal_end(journal) - 1)->input : NULL;
}

static frame_clock clock_of(const gim_playback *playback) {
    const double *date = playback->date;
    return (frame_clock){.time = playback->time,
                         .time_delta = playback->time_delta,
                         .frame_rate = playback->frame_rate,
                         .date = {date[0], date[1], date[2], date[3]}};
}

static void set_clock(gim_playback *playback, int frame, const frame_clock *clock) {
    playback->frame = frame;
    playback->time = clock->time;
    playback->time_delta = clock->time_delta;
    playback->frame_rate = clock->frame_rate;
    memcpy(playback->date, clock->date, sizeof playback->date);
}

static bool have_same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool have_same_elements(GArray *a, GArray *b) {
    return a->len == b->len &&
           have_same_bytes(a->data, b->data, (size_t)a->len * g_array_get_element_size(a));
}

static gboolean is_not_in(void *name, void *values, void *parameters) {
    GArray *others = g_hash_table_lookup(parameters, name);
    return !others || !have_same_elements(values, others);
}

/* Copies all but the clock, where it starts, and what the pointers lead to. */
static void copy_plain_input(const gim_playback *playback, gim_playback *plain) {
    memcpy(plain, playback, sizeof *plain);
    set_clock(plain, 0, &(frame_clock){.time = 0});
    plain->start_frame = 0;
    plain->start_time = 0;
    plain->camera.keyframes = NULL;
    plain->presets = NULL;
    plain->parameters = NULL;
    plain->start_parameters = NULL;
}

/* Bytes are compared, so that no member can be left out. A false difference costs only time or
 * memory. */
static bool have_same_input(const gim_playback *a, const gim_playback *b) {
    gim_playback plain_a;
    gim_playback plain_b;
    copy_plain_input(a, &plain_a);
    copy_plain_input(b, &plain_b);
    if (!have_same_bytes(&plain_a, &plain_b, sizeof plain_a))
        return false;
    if (!have_same_elements(a->camera.keyframes, b->camera.keyframes))
        return false;
    return g_hash_table_size(a->parameters) == g_hash_table_size(b->parameters) &&
           !g_hash_table_find(a->parameters, is_not_in, b->parameters);
}

static shared_input *share_input(gim_journal *journal, const gim_playback *playback) {
    shared_input *last = last_input(journal);
    if (last && have_same_input(last->playback, playback))
        return g_rc_box_acquire(last);
    shared_input *input = g_rc_box_new(shared_input);
    *input = (shared_input){.playback = gim_playback_copy(playback), .journal = journal};
    journal->input_bytes += size_of(playback);
    return input;
}

void gim_journal_add(gim_journal *journal, const gim_playback *playback) {
    if (!journal->entries->len)
        journal->first = playback->frame;
    entry added = {.clock = clock_of(playback), .input = share_input(journal, playback)};
    g_array_append_val(journal->entries, added);
}

void gim_journal_trim(gim_journal *journal, int first, int end) {
    GArray *entries = journal->entries;
    g_array_set_size(entries, CLAMP(end - journal->first, 0, (int)entries->len));
    int dropped = CLAMP(first - journal->first, 0, (int)entries->len);
    if (dropped > 0)
        g_array_remove_range(entries, 0, dropped);
    journal->first += dropped;
}

gim_playback *gim_journal_playback(const gim_journal *journal, int frame) {
    gim_playback *playback = gim_playback_copy(entry_of(journal, frame)->input->playback);
    gim_journal_set_clock(journal, frame, playback);
    return playback;
}

double gim_journal_time(const gim_journal *journal, int frame) {
    return entry_of(journal, frame)->clock.time;
}

void gim_journal_set_clock(const gim_journal *journal, int frame, gim_playback *playback) {
    set_clock(playback, frame, &entry_of(journal, frame)->clock);
}

bool gim_journal_matches(const gim_journal *journal, const gim_playback *playback) {
    const entry *drawn = entry_of(journal, playback->frame);
    frame_clock clock = clock_of(playback);
    return have_same_bytes(&drawn->clock, &clock, sizeof clock) &&
           have_same_input(drawn->input->playback, playback);
}

bool gim_journal_has_size(const gim_journal *journal, const gim_playback *playback) {
    const shared_input *last = last_input(journal);
    return !last ||
           (last->playback->width == playback->width && last->playback->height == playback->height);
}
