/* Scrubbing and stepping back. A shader with state is taken to the frame through its history, or
 * where that does not reach, by drawing new frames at the fixed step. */
#include "studio/seeking.h"

#include "base/loop.h"
#include "gimbal/history.h"

/* Less than this is only rounding error. */
static const double MIN_TIME = 1e-9;

static bool has_state(const gim_player *player) {
    return gim_shader_get_traits(player->shader).has_state;
}

static bool is_in_history(const gim_player *player, int frame) {
    return !isnan(gim_shader_history_time(player->shader, frame));
}

static double fixed_step(const gim_player *player) {
    return 1 / gim_loop_rate(player->clock.loop, player->clock.fps);
}

static void start(gim_player *player, gim_seek seek) {
    player->seek = seek;
    player->is_catching_up = false;
    player->owes_rewind = false;
}

static bool check_not_recorded(const gim_player *player, gim_error *err) {
    return !gim_player_records_events(player) ||
           gim_fail(err, GIM_CODE_ARGUMENT, "the time cannot jump while events are recorded");
}

bool gim_player_scrub(gim_player *player, double time, gim_error *err) {
    if (!check_not_recorded(player, err))
        return false;
    if (player->clock.loop > 0)
        time = MIN(time, player->clock.loop - fixed_step(player));
    if (!has_state(player) && player->clock.mode != GIM_CLOCK_SCRIPTED) {
        gim_clock_seek(&player->clock, time, gim_now());
        return true;
    }
    /* Playing on would replace the frames that the slider may yet be dragged to. */
    if (has_state(player))
        gim_player_pause(player);
    int frame = gim_shader_playback(player->shader).frame;
    start(player, (gim_seek){.kind = GIM_SEEK_TIME, .frame = frame, .time = time});
    return true;
}

/* The one that is on show, or will be once the steps so far have been taken. */
static int chosen_frame(const gim_player *player) {
    bool is_stepping = player->seek.kind == GIM_SEEK_FRAME;
    return is_stepping ? player->seek.frame : gim_shader_playback(player->shader).frame;
}

bool gim_player_step_back(gim_player *player, gim_error *err) {
    if (!check_not_recorded(player, err))
        return false;
    gim_player_pause(player);
    int frame = chosen_frame(player) - 1;
    bool counts_frames = has_state(player) || player->clock.mode == GIM_CLOCK_SCRIPTED;
    if (!player->frames_drawn || player->owes_rewind || (counts_frames && frame < 0))
        return true;
    if (has_state(player) && !is_in_history(player, frame))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "cannot step back: the frames before this one are no longer kept");
    start(player, (gim_seek){.kind = GIM_SEEK_FRAME, .frame = frame});
    return true;
}

void gim_player_step(gim_player *player) {
    gim_player_pause(player);
    gim_clock_step(&player->clock);
    int frame = chosen_frame(player) + 1;
    bool is_in_past = player->shows_recalled_frame || player->seek.kind == GIM_SEEK_FRAME;
    if (is_in_past && is_in_history(player, frame))
        start(player, (gim_seek){.kind = GIM_SEEK_FRAME, .frame = frame});
}

/* A shader without state needs only the frame that is wanted. */
static bool jump(gim_player *player, gim_frame_desc desc, gim_error *err) {
    gim_playback_info playback = gim_shader_playback(player->shader);
    gim_seek seek = player->seek;
    player->seek.kind = GIM_SEEK_NONE;
    if (player->clock.mode == GIM_CLOCK_SCRIPTED) {
        double frame = seek.frame;
        if (seek.kind == GIM_SEEK_TIME)
            frame = playback.frame + round((seek.time - playback.time) / fixed_step(player));
        if (!gim_shader_seek(player->shader, (int)CLAMP(frame, 0, GIM_MAX_FRAME), err))
            return false;
    } else {
        double step = gim_clock_step_seconds(&player->clock);
        double time = seek.time;
        if (seek.kind == GIM_SEEK_FRAME)
            time = player->clock.time + (seek.frame - playback.frame) * step;
        time = gim_loop_wrap(time, player->clock.loop);
        gim_player_advance_to(player, (gim_tick){.frame = MAX(seek.frame, 0),
                                                 .time = time < MIN_TIME ? 0 : time,
                                                 .time_delta = step,
                                                 .frame_rate = player->clock.rate});
    }
    gim_player_follow_shader(player);
    return gim_player_draw_present(player, desc, err);
}

/* The frame of the history that is nearest to the time. It keeps to the loop that `frame` is in. */
static int nearest_frame(const gim_shader *shader, int frame, double time) {
    double now = gim_shader_history_time(shader, frame);
    int direction = time < now ? -1 : 1;
    for (;;) {
        double next = gim_shader_history_time(shader, frame + direction);
        bool is_in_loop = (next - now) * direction >= 0;
        if (!is_in_loop || fabs(now - time) < MIN_TIME || fabs(next - time) > fabs(now - time))
            return frame;
        frame += direction;
        now = next;
    }
}

typedef enum {
    LEG_RECALL,  /* go to a frame of the history */
    LEG_ADVANCE, /* draw a new frame */
    LEG_RESTART, /* draw frame 0 */
    LEG_STAY,    /* draw the present frame, as far as it needs that */
} leg_kind;

/* The next part of the way. */
typedef struct {
    leg_kind kind;
    int frame; /* to recall */
    bool is_last;
} leg;

static leg plan_leg_to_time(const gim_player *player, double time) {
    gim_playback_info playback = gim_shader_playback(player->shader);
    double step = fixed_step(player);
    /* A frame that was abandoned, or failed, is not in the history. */
    int frame = is_in_history(player, playback.frame) ? playback.frame : playback.frame - 1;
    double nearest_time = playback.time;
    bool is_recallable = is_in_history(player, frame);
    if (is_recallable) {
        frame = nearest_frame(player->shader, frame, time);
        nearest_time = gim_shader_history_time(player->shader, frame);
    }
    bool is_before = time < nearest_time - step / 2 && !is_in_history(player, frame - 1);
    if (playback.frame < 0 || (is_before && !(is_recallable && frame == 0)))
        return (leg){.kind = LEG_RESTART, .is_last = time <= step / 2};
    bool is_beyond = time > nearest_time + step / 2 && !is_in_history(player, frame + 1);
    if (is_recallable && (!is_beyond || frame != playback.frame || player->owes_frame))
        return (leg){.kind = LEG_RECALL, .frame = frame, .is_last = !is_beyond};
    if (!is_beyond || player->owes_frame)
        return (leg){.kind = LEG_STAY, .is_last = !is_beyond};
    return (leg){.kind = LEG_ADVANCE, .is_last = time <= playback.time + 1.5 * step};
}

static leg plan_leg(const gim_player *player) {
    const gim_seek *seek = &player->seek;
    if (seek->kind == GIM_SEEK_TIME)
        return plan_leg_to_time(player, seek->time);
    /* A save or a new size may have ended the history on the way. */
    leg_kind kind = is_in_history(player, seek->frame) ? LEG_RECALL : LEG_STAY;
    return (leg){.kind = kind, .frame = seek->frame, .is_last = true};
}

static void enter_new_frame(gim_player *player) {
    if (player->clock.mode == GIM_CLOCK_SCRIPTED) {
        gim_shader_step(player->shader);
        return;
    }
    gim_playback_info playback = gim_shader_playback(player->shader);
    double step = fixed_step(player);
    gim_player_advance_to(player, (gim_tick){.frame = playback.frame + 1,
                                             .time = playback.frame < 0 ? 0 : playback.time + step,
                                             .time_delta = step,
                                             .frame_rate = player->clock.fps});
}

static bool take_leg(gim_player *player, leg next, gim_frame_desc desc, gim_error *err) {
    if (!next.is_last)
        desc = (gim_frame_desc){.skip_image = true};
    switch (next.kind) {
    case LEG_RECALL: return gim_player_draw_recalled(player, next.frame, desc, err);
    case LEG_RESTART:
        gim_shader_rewind(player->shader);
        enter_new_frame(player);
        break;
    case LEG_ADVANCE: enter_new_frame(player); break;
    case LEG_STAY: desc.only_image = !player->owes_frame; break;
    }
    return gim_player_draw_present(player, desc, err);
}

static bool are_same(gim_seek a, gim_seek b) {
    return a.kind == b.kind && (a.kind == GIM_SEEK_TIME ? a.time == b.time : a.frame == b.frame);
}

bool gim_player_go_on_seeking(gim_player *player, gim_frame_desc desc, gim_error *err) {
    if (!has_state(player))
        return jump(player, desc, err);
    double deadline = gim_now() + GIM_CATCH_UP_SECONDS;
    while (gim_player_is_seeking(player) && gim_now() < deadline) {
        gim_seek seek = player->seek;
        leg next = plan_leg(player);
        bool is_drawn = take_leg(player, next, desc, err);
        /* The user may have asked for something else during a slow frame. */
        if (!are_same(seek, player->seek) || (!is_drawn && err->code == GIM_CODE_ABANDONED))
            return is_drawn;
        bool has_arrived =
            next.kind != LEG_RECALL || gim_shader_playback(player->shader).frame == next.frame;
        if (is_drawn && !(next.is_last && has_arrived))
            continue;
        player->seek.kind = GIM_SEEK_NONE;
        gim_player_follow_shader(player);
        return is_drawn;
    }
    return true;
}
