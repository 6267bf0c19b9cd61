/* Going back to a frame through the shader's history. */
#include "gimbal/history.h"
#include "session/session.h"

void gim_shader_keep_history(gim_shader *shader, size_t max_bytes) {
    if (shader->history && shader->history->max_bytes == max_bytes)
        return;
    if (shader->history && shader->scene)
        gim_gpu_bind(shader->scene->gpu);
    gim_history_free(shader->history);
    shader->history = gim_history_new(max_bytes);
}

bool gim_session_reads_live_media(const gim_shader *shader) {
    const gim_scene *scene = shader->scene;
    return gim_scene_has_feed(scene, GIM_INPUT_WEBCAM) ||
           (scene->microphone.listen && gim_scene_has_feed(scene, GIM_INPUT_MICROPHONE));
}

bool gim_session_keeps_history(const gim_shader *shader) {
    return shader->history && gim_scene_has_state(shader->scene) &&
           !gim_session_reads_live_media(shader);
}

gim_history_info gim_shader_history(const gim_shader *shader) {
    const gim_history *history = shader->history;
    if (!history)
        return (gim_history_info){.frames = 0};
    gim_history_info info = {.first_frame = gim_journal_first(history->journal),
                             .bytes = gim_history_bytes(history)};
    if (gim_journal_has_size(history->journal, shader->playback))
        info.frames = gim_journal_end(history->journal) - info.first_frame;
    return info;
}

static bool can_recall(const gim_shader *shader, int frame) {
    const gim_history *history = shader->history;
    return history && gim_journal_has(history->journal, frame) &&
           gim_journal_has_size(history->journal, shader->playback);
}

double gim_shader_history_time(const gim_shader *shader, int frame) {
    return can_recall(shader, frame) ? gim_journal_time(shader->history->journal, frame) : NAN;
}

/* Leaves the buffers as they were just before the checkpoint's frame. */
static void restore(gim_shader *shader, int checkpoint) {
    gim_session_forget_frame(shader);
    gim_history_restore(shader->history, checkpoint, shader->scene);
    shader->must_zero_buffers = false;
    shader->simulated = checkpoint - 1;
}

/* How many frames from 0, and at most `frames`, were drawn as a seek would now draw them. */
static int count_matching_frames(const gim_shader *shader, int frames) {
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    for (int frame = 0; frame < frames; frame++) {
        gim_playback_seek(playback, frame);
        if (!can_recall(shader, frame) || !gim_journal_matches(shader->history->journal, playback))
            return frame;
    }
    return frames;
}

void gim_session_skip_ahead(gim_shader *shader, int frame) {
    const gim_history *history = shader->history;
    if (!history || gim_history_find_checkpoint(history, frame) <= shader->simulated + 1)
        return;
    int checkpoint = gim_history_find_checkpoint(history, count_matching_frames(shader, frame));
    if (checkpoint <= shader->simulated + 1)
        return;
    restore(shader, checkpoint);
    gim_playback_seek(shader->playback, 0);
}

static bool draw_again(gim_shader *shader, int frame, const gim_frame_desc *desc, gim_error *err) {
    const gim_journal *journal = shader->history->journal;
    if (shader->playback->script)
        gim_playback_seek(shader->playback, frame);
    gim_journal_set_clock(journal, frame, shader->playback);
    if (!desc->only_image)
        gim_history_revisit(shader->history, shader->scene, frame);
    g_autoptr(gim_playback) playback = gim_journal_playback(journal, frame);
    return gim_session_draw_playback(shader, playback, desc, err);
}

bool gim_shader_recall(gim_shader *shader, int frame, const gim_frame_desc *desc,
                       double max_seconds, gim_error *err) {
    gim_frame_desc wanted;
    if (!gim_session_prepare_frame(shader, desc, &wanted, err))
        return false;
    if (!can_recall(shader, frame))
        return gim_fail(err, GIM_CODE_ARGUMENT, "frame %d is not in the history", frame);
    wanted.only_image = frame == shader->simulated;
    if (wanted.only_image)
        return draw_again(shader, frame, &wanted, err);

    int checkpoint = gim_history_find_checkpoint(shader->history, frame);
    if (shader->simulated < checkpoint || shader->simulated > frame)
        restore(shader, checkpoint);
    double deadline = max_seconds > 0 ? gim_now() + max_seconds : INFINITY;
    while (shader->simulated + 1 < frame) {
        if (!draw_again(shader, shader->simulated + 1, &(gim_frame_desc){.skip_image = true}, err))
            return false;
        if (gim_now() > deadline)
            return true;
    }
    return draw_again(shader, frame, &wanted, err);
}
