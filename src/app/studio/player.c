#include "studio/player.h"

#include "gimbal/history.h"
#include "gimbal/loop.h"
#include "studio/seeking.h"

bool gim_player_init(gim_player *player, const gim_player_desc *desc, gim_error *err) {
    gim_shader *empty = gim_shader_open(NULL, &(gim_shader_desc){.path = NULL},
                                        &(gim_shader_options){.settings = desc->settings});
    *player = (gim_player){.shader = empty, .desc = *desc, .placeholder = empty};
    if (!gim_shader_is_loaded(empty, err))
        return false;

    gim_playback_info playback = gim_shader_playback(empty);
    bool is_scripted = playback.replays_events || gim_player_records_events(player);
    player->clock = gim_clock_make(is_scripted ? GIM_CLOCK_SCRIPTED : GIM_CLOCK_REAL_TIME,
                                   playback.fps, playback.first_frame, playback.first_time);
    if (desc->starts_paused)
        gim_clock_pause(&player->clock, false, gim_now());
    return true;
}

void gim_player_clear(gim_player *player) {
    gim_shader_destroy(&player->placeholder);
    player->shader = NULL;
}

static bool is_scripted(const gim_player *player) {
    return player->clock.mode == GIM_CLOCK_SCRIPTED;
}

static void restart(gim_player *player) {
    gim_clock_rewind(&player->clock);
    player->is_catching_up = false;
    player->seek.kind = GIM_SEEK_NONE;
    player->shows_recalled_frame = false;
    player->owes_frame = false;
    player->changes.needs_frame = true;
}

/* Whether the state came through a save whole, so that the Image pass can be drawn from it. */
static bool has_kept_state(const gim_shader *shader) {
    gim_shader_traits traits = gim_shader_get_traits(shader);
    if (!traits.has_state)
        return false;
    for (int i = 0; i < gim_shader_pass_count(shader); i++) {
        gim_pass_info pass = gim_shader_pass(shader, i);
        bool is_state =
            pass.kind == GIM_PASS_IMAGE ? traits.image_has_history : pass.kind != GIM_PASS_SOUND;
        if (is_state && !pass.has_picture)
            return false;
    }
    return true;
}

static void carry_on_after_edit(gim_player *player) {
    if (has_kept_state(player->shader))
        player->changes.needs_image = true;
    else
        player->changes.needs_frame = true;

    /* Before any frame and any rewind, the clock's next frame is the one that the settings name. */
    if (!player->frames_drawn && !gim_player_is_on_its_way(player) &&
        player->clock.next_frame > 0) {
        gim_playback_info playback = gim_shader_playback(player->shader);
        gim_clock_start_at(&player->clock, playback.first_frame, playback.first_time);
        player->is_catching_up = gim_shader_get_traits(player->shader).has_state;
    }
}

bool gim_player_adopt(gim_player *player, gim_shader *shader, gim_inheritance how, gim_error *err) {
    if (!gim_shader_inherit(shader, player->shader, how, err))
        return false;
    player->shader = shader;
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    if (how == GIM_INHERIT_CLONE)
        return true;

    gim_clock_set_loop(&player->clock, gim_shader_loop(shader), gim_now());
    if (how == GIM_INHERIT_OTHER)
        restart(player);
    else
        carry_on_after_edit(player);
    if (player->is_paused_by_error)
        gim_player_toggle_pause(player);
    return true;
}

void gim_player_redraw(gim_player *player) {
    player->changes.needs_image = true;
    bool has_frame = player->frames_drawn > 0 && !player->owes_rewind;
    if (has_frame && !gim_shader_get_traits(player->shader).has_state)
        player->owes_frame = true;
}

void gim_player_suspend(gim_player *player) {
    player->shader = player->placeholder;
}

void gim_player_resume(gim_player *player, gim_shader *shader) {
    player->shader = shader;
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    player->owes_frame = !player->owes_rewind && !player->is_catching_up;
    player->changes.needs_frame = true;
    if (gim_shader_get_traits(shader).has_state)
        gim_player_rewind(player);
}

/* Call before the shader gets the event. */
static gim_changes changes_with_event(const gim_player *player, const gim_event *event) {
    gim_changes changes = player->changes;
    gim_shader_traits traits = gim_shader_get_traits(player->shader);
    bool is_dragging = gim_shader_playback(player->shader).has_button_down;
    switch (event->kind) {
    case GIM_EVENT_PRESS: changes.was_painted = true; break;
    case GIM_EVENT_RELEASE: changes.was_painted |= is_dragging; break;
    case GIM_EVENT_MOVE:
        changes.was_painted |= is_dragging;
        changes.has_new_input |= traits.reads_hover;
        break;
    case GIM_EVENT_KEY_DOWN:
    case GIM_EVENT_KEY_UP: changes.has_new_input |= traits.reads_keyboard; break;
    default: changes.has_new_input = true; break;
    }
    return changes;
}

bool gim_player_send(gim_player *player, const gim_event *event, gim_error *err) {
    if (!player->frames_drawn)
        return true;
    gim_changes changes = changes_with_event(player, event);
    if (!gim_shader_camera(player->shader).is_moving)
        gim_clock_start_camera(&player->clock, gim_now());
    if (!gim_shader_send(player->shader, event, err))
        return false;

    player->changes = changes;
    if (gim_player_records_events(player))
        gim_event_log_add(player->desc.log, gim_shader_playback(player->shader).frame + 1, event);
    return true;
}

bool gim_player_resize(gim_player *player, int width, int height, gim_error *err) {
    gim_playback_info playback = gim_shader_playback(player->shader);
    if (width == playback.width && height == playback.height)
        return true;
    if (gim_player_records_events(player) && playback.frame >= 0)
        return true;
    player->changes.has_new_input = true;
    return gim_shader_set_size(player->shader, width, height, err);
}

void gim_player_pause(gim_player *player) {
    /* A picture that cannot change was not being drawn, so its frame may be long past. */
    bool keeps_frame = gim_shader_get_traits(player->shader).is_animated;
    gim_clock_pause(&player->clock, keeps_frame, gim_now());
}

void gim_player_toggle_pause(gim_player *player) {
    player->is_paused_by_error = false;
    if (player->clock.is_paused)
        gim_clock_resume(&player->clock, gim_now());
    else
        gim_player_pause(player);
}

/* The shader is rewound only when the next frame is drawn, so that there is always a picture. */
void gim_player_rewind(gim_player *player) {
    if (gim_player_records_events(player))
        return;
    restart(player);
    player->owes_rewind = true;
}

bool gim_player_set_loop(gim_player *player, double seconds, gim_error *err) {
    if (gim_player_records_events(player))
        return gim_fail(err, GIM_CODE_ARGUMENT, "the loop cannot change while events are recorded");
    if (!gim_shader_set(player->shader, &(gim_event){.kind = GIM_EVENT_LOOP, .amount = seconds},
                        err))
        return false;
    gim_clock_set_loop(&player->clock, seconds, gim_now());
    player->changes.has_new_input = true;
    return true;
}

void gim_player_redraw_image(gim_player *player) {
    player->changes.needs_image = true;
}

/* Whether the time or the camera has left the last frame, other than by the clock's running. */
static bool has_drifted(const gim_player *player) {
    return gim_clock_was_moved(&player->clock) || gim_shader_camera(player->shader).is_moving;
}

gim_drawing gim_player_wanted_drawing(const gim_player *player) {
    if (!gim_player_has_shader(player))
        return GIM_DRAW_NOTHING;
    const gim_clock *clock = &player->clock;
    gim_changes changes = player->changes;
    changes.needs_frame |=
        clock->owes_step || gim_player_is_on_its_way(player) || player->owes_frame;
    changes.has_new_input |= has_drifted(player);

    gim_shader_traits traits = gim_shader_get_traits(player->shader);
    bool counts_frames = player->desc.always_runs || clock->mode != GIM_CLOCK_REAL_TIME;
    gim_motion motion = {.is_paused = clock->is_paused,
                         .is_scripted = is_scripted(player),
                         .is_animated = traits.is_animated || counts_frames,
                         .has_state = traits.has_state};
    return gim_pacing_choose(changes, motion);
}

bool gim_player_may_be_coarse(const gim_player *player) {
    return player->clock.mode == GIM_CLOCK_REAL_TIME &&
           !gim_shader_get_traits(player->shader).image_has_history;
}

bool gim_player_is_in_real_time(const gim_player *player) {
    const gim_clock *clock = &player->clock;
    return clock->mode == GIM_CLOCK_REAL_TIME && clock->speed == 1 && !clock->is_paused &&
           !gim_player_is_on_its_way(player);
}

void gim_player_advance_to(gim_player *player, gim_tick tick) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    tick.date[0] = g_date_time_get_year(now);
    tick.date[1] = g_date_time_get_month(now) - 1;
    tick.date[2] = g_date_time_get_day_of_month(now);
    tick.date[3] = 3600.0 * g_date_time_get_hour(now) + 60.0 * g_date_time_get_minute(now) +
                   g_date_time_get_seconds(now);
    gim_shader_advance(player->shader, &tick);
}

void gim_player_follow_shader(gim_player *player) {
    gim_playback_info playback = gim_shader_playback(player->shader);
    gim_clock_follow(&player->clock, playback.frame, playback.time, gim_now());
}

static bool enter_next_frame(gim_player *player, gim_error *err) {
    if (player->owes_rewind)
        gim_shader_rewind(player->shader);
    player->owes_rewind = false;

    if (!is_scripted(player)) {
        gim_player_advance_to(player, gim_clock_tick(&player->clock, gim_now()));
        return true;
    }
    /* This seek is quick, since a shader with state catches up instead. */
    bool starts_late = !player->clock.has_started && player->clock.next_frame > 0;
    if (!starts_late)
        gim_shader_step(player->shader);
    else if (!gim_shader_seek(player->shader, player->clock.next_frame, err))
        return false;
    gim_player_follow_shader(player);
    return true;
}

/* `is_drawn` says whether the draw that was just made succeeded. */
static bool finish_draw(gim_player *player, bool is_drawn, gim_error *err) {
    if (is_drawn)
        return gim_shader_finish(player->shader, err);

    if (err->code == GIM_CODE_ABANDONED) {
        player->changes.needs_image = true;
    } else if (err->code != GIM_CODE_DEVICE_RESET && !player->clock.is_paused) {
        gim_player_pause(player);
        player->is_paused_by_error = true;
    }
    return false;
}

bool gim_player_draw_present(gim_player *player, gim_frame_desc desc, gim_error *err) {
    desc.defer_check = true;
    player->owes_frame = false;
    player->shows_recalled_frame = false;
    bool is_drawn = gim_shader_draw_frame(player->shader, &desc, err);
    if (!is_drawn && err->code == GIM_CODE_ABANDONED)
        player->owes_frame = !desc.only_image && !player->owes_rewind;
    return finish_draw(player, is_drawn, err);
}

bool gim_player_draw_recalled(gim_player *player, int frame, gim_frame_desc desc, gim_error *err) {
    desc.defer_check = true;
    player->owes_frame = false;
    player->shows_recalled_frame = true;
    bool is_drawn = gim_shader_recall(player->shader, frame, &desc, GIM_CATCH_UP_SECONDS, err);
    if (!is_drawn && err->code == GIM_CODE_ABANDONED)
        player->owes_frame = gim_player_is_seeking(player);
    return finish_draw(player, is_drawn, err);
}

/* Takes the steps that `gimbal render` does. A failure ends it, at the frame that failed. */
static bool catch_up(gim_player *player, gim_frame_desc last_frame, gim_error *err) {
    double deadline = gim_now() + GIM_CATCH_UP_SECONDS;
    bool is_last = false;
    bool is_drawn = true;
    while (is_drawn && !is_last) {
        if (gim_now() > deadline)
            return true;
        if (!player->owes_frame)
            gim_shader_step(player->shader);
        gim_playback_info playback = gim_shader_playback(player->shader);
        is_last = playback.frame >= playback.first_frame;
        gim_frame_desc desc = is_last ? last_frame : (gim_frame_desc){.skip_image = true};
        is_drawn = gim_player_draw_present(player, desc, err);
        /* The user may have rewound during a slow frame. */
        if (player->owes_frame || !player->is_catching_up)
            return is_drawn;
    }
    gim_player_follow_shader(player);
    player->is_catching_up = false;
    player->frames_drawn++;
    return is_drawn;
}

bool gim_player_draw(gim_player *player, const gim_draw_request *request, gim_error *err) {
    gim_frame_desc desc = {.only_image = request->drawing == GIM_DRAW_IMAGE,
                           .keep_floats = request->keep_floats,
                           .is_timed = true,
                           .pixel_size = request->pixel_size};
    int frame = gim_shader_playback(player->shader).frame;
    bool keeps_recalled_frame = player->shows_recalled_frame && desc.only_image &&
                                !player->changes.has_new_input && !has_drifted(player) &&
                                !isnan(gim_shader_history_time(player->shader, frame));
    player->changes = (gim_changes){.needs_frame = false};
    if (gim_player_is_seeking(player)) {
        player->frames_drawn = MAX(player->frames_drawn, 1);
        return gim_player_go_on_seeking(player, desc, err);
    }
    if (keeps_recalled_frame)
        return gim_player_draw_recalled(player, frame, desc, err);
    if (player->is_catching_up)
        return catch_up(player, desc, err);

    if (request->drawing == GIM_DRAW_FRAME && !player->owes_frame) {
        if (!enter_next_frame(player, err))
            return false;
        player->frames_drawn++;
    } else if (!is_scripted(player) && has_drifted(player)) {
        gim_player_advance_to(player, gim_clock_hold(&player->clock, gim_now()));
    }
    return gim_player_draw_present(player, desc, err);
}

void gim_player_note_progress(gim_player *player, const gim_progress *progress) {
    player->is_in_slow_draw = progress != NULL;
    if (progress)
        player->progress = *progress;
}
