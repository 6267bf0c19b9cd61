#include "inspect/replay.h"

#include "compile/instrument/records.h"

gim_replay *gim_replay_new(const gim_replay_desc *desc) {
    gim_replay *replay = g_new0(gim_replay, 1);
    replay->desc = *desc;
    replay->visits = g_new0(int64_t, desc->statements->len + 1);
    replay->memory = g_new0(uint32_t *, desc->table->slots->len + 1);
    for (int i = 0; i < (int)desc->table->slots->len; i++)
        replay->memory[i] = g_new0(uint32_t, gim_replay_slot(replay, i)->layout->size);
    for (int i = 0; i < GIM_COUNT(replay->calls); i++)
        replay->calls[i].written = GIM_ARRAY(gim_written);
    return replay;
}

void gim_replay_free(gim_replay *replay) {
    if (!replay)
        return;
    for (guint i = 0; i < replay->desc.table->slots->len; i++)
        g_free(replay->memory[i]);
    for (int i = 0; i < GIM_COUNT(replay->calls); i++)
        g_array_unref(replay->calls[i].written);
    g_free(replay->memory);
    g_free(replay->visits);
    g_free(replay);
}

/* A driver that is at fault can write anything, so each word that is used as an index is checked.
 */
static bool is_damaged(gim_error *err) {
    return gim_fail(err, GIM_CODE_GL_FAILURE,
                    "the driver did not give the same run each time, so there is no trace");
}

static bool read_word(gim_replay *replay, uint32_t *word, gim_error *err) {
    if (replay->word >= replay->desc.record_count * GIM_WORDS_PER_RECORD)
        return is_damaged(err);
    replay->word++;
    return replay->desc.read(replay->desc.self, replay->word - 1, word, err);
}

static gim_replay_call *innermost(gim_replay *replay) {
    return &replay->calls[replay->call_count - 1];
}

static int depth_of(const gim_replay *replay) {
    return MAX(replay->call_count - 2, 0);
}

/* Tells the listener of the innermost call's step. */
static void end_step(gim_replay *replay) {
    gim_replay_call *call = innermost(replay);
    if (replay->listener && call->statement >= 0) {
        g_autoptr(gim_arena) arena = gim_arena_new();
        gim_step step = {.step = call->step,
                         .statement = call->statement,
                         .depth = depth_of(replay),
                         .caller = replay->call_count > 1 ? call[-1].statement : -1,
                         .discards = replay->is_discarded};
        step.writes = gim_replay_written(replay, call, &step.write_count, arena);
        if (!replay->listener(replay->listener_self, &step))
            replay->listener = NULL;
    }
    g_array_set_size(call->written, 0);
}

static void begin_call(gim_replay *replay) {
    replay->call_count++;
    innermost(replay)->statement = -1;
    g_array_set_size(innermost(replay)->written, 0);
}

static bool arrive(gim_replay *replay, int statement, gim_error *err) {
    bool is_entry = gim_replay_statement(replay, statement)->statement.kind == GIM_STATEMENT_ENTRY;
    if (!is_entry || replay->call_count == 1) {
        end_step(replay);
        innermost(replay)->statement = -1;
    }
    if (is_entry && replay->call_count == GIM_COUNT(replay->calls))
        return is_damaged(err);
    if (is_entry)
        begin_call(replay);
    gim_replay_call *call = innermost(replay);
    call->statement = statement;
    call->step = replay->position.step;
    call->visit = replay->visits[statement];
    replay->position.statement = statement;
    replay->position.visit = call->visit;
    replay->position.depth = depth_of(replay);
    return true;
}

static bool end_call(gim_replay *replay, gim_error *err) {
    if (replay->call_count == 1)
        return is_damaged(err);
    end_step(replay);
    if (replay->call_count == 2)
        replay->last_statement = innermost(replay)->statement;
    replay->call_count--;
    return true;
}

static bool write_slot(gim_replay *replay, const gim_action *write, gim_error *err) {
    uint32_t more = 0;
    if (write->is_indexed && !read_word(replay, &more, err))
        return false;
    int room = gim_replay_slot(replay, write->slot)->layout->size - write->offset - write->size;
    if (room < 0 || more > (uint32_t)room)
        return is_damaged(err);
    gim_written written = {
        .slot = write->slot, .offset = write->offset + (int)more, .size = write->size};
    uint32_t *words = replay->memory[write->slot] + written.offset;
    for (int i = 0; i < write->size; i++) {
        if (write->is_constant)
            words[i] = write->constant ? write->constant[i] : 0;
        else if (!read_word(replay, &words[i], err))
            return false;
    }
    if (replay->position.nan_statement < 0 && gim_replay_has_nan(replay, written))
        replay->position.nan_statement = innermost(replay)->statement;
    if (replay->listener)
        g_array_append_val(innermost(replay)->written, written);
    return true;
}

static bool begin_site(gim_replay *replay, gim_error *err) {
    const gim_step_table *table = replay->desc.table;
    uint32_t site = GIM_SITE_NONE;
    if (!read_word(replay, &site, err))
        return false;
    if (site == GIM_SITE_NONE || site >= table->sites->len)
        return is_damaged(err);
    replay->action =
        &g_array_index(table->actions, gim_action, g_array_index(table->sites, int, site));
    return true;
}

static void end_site(gim_replay *replay) {
    replay->action = NULL;
    replay->word +=
        (GIM_WORDS_PER_RECORD - replay->word % GIM_WORDS_PER_RECORD) % GIM_WORDS_PER_RECORD;
}

static bool perform(gim_replay *replay, const gim_action *action, gim_error *err) {
    switch (action->kind) {
    case GIM_ACTION_STEP: return arrive(replay, action->statement, err);
    case GIM_ACTION_WRITE: return write_slot(replay, action, err);
    case GIM_ACTION_RETURN: return end_call(replay, err);
    case GIM_ACTION_DISCARD: replay->is_discarded = true; break;
    case GIM_ACTION_FAIL: replay->position.failed_statement = innermost(replay)->statement; break;
    case GIM_ACTION_END: end_site(replay); break;
    }
    return true;
}

static bool has_more(const gim_replay *replay) {
    if (replay->is_discarded)
        return false;
    return replay->action || replay->word < replay->desc.record_count * GIM_WORDS_PER_RECORD;
}

static bool run_to_step(gim_replay *replay, gim_error *err) {
    replay->position = (gim_trace_position){.step = replay->position.step,
                                            .statement = -1,
                                            .nan_statement = -1,
                                            .failed_statement = -1};
    replay->is_broken = true;
    while (replay->position.statement < 0 && has_more(replay)) {
        if (!replay->action && !begin_site(replay, err))
            return false;
        const gim_action *action = replay->action;
        replay->action++;
        if (!perform(replay, action, err))
            return false;
    }
    if (replay->position.statement < 0)
        end_step(replay);
    replay->is_broken = false;
    return true;
}

bool gim_replay_start(gim_replay *replay, gim_error *err) {
    for (int i = 0; i < (int)replay->desc.table->slots->len; i++)
        memset(replay->memory[i], 0, sizeof(uint32_t) * gim_replay_slot(replay, i)->layout->size);
    memset(replay->visits, 0, sizeof(int64_t) * replay->desc.statements->len);
    replay->position.step = 0;
    replay->call_count = 0;
    begin_call(replay);
    replay->last_statement = -1;
    replay->is_discarded = false;
    replay->action = NULL;
    replay->word = 0;
    return run_to_step(replay, err);
}

bool gim_replay_advance(gim_replay *replay, gim_error *err) {
    replay->visits[replay->position.statement]++;
    replay->position.step++;
    return run_to_step(replay, err);
}
