/* The main thread's side of a reload: taking it over, answering it, and showing its result. */
#include "studio/adoption.h"
#include "studio/parts.h"

/* An adjustable program would add about as much to a slower frame as a compile takes. */
static const double MAX_ADJUSTED_IMAGE_SECONDS = 0.5;

static gim_reload_targets targets_of(gim_studio *studio) {
    return (gim_reload_targets){.player = &studio->player,
                                .viewer = &studio->viewer,
                                .inspector = &studio->inspector,
                                .navigator = &studio->navigator,
                                .messages = &studio->messages,
                                .window = &studio->window,
                                .speaker = studio->speaker};
}

/* Gives the reloader the contexts that the player no longer uses. The reload is then gone. */
static bool answer(gim_studio *studio, bool is_adopted, gim_error *err) {
    if (studio->adjusted != studio->player.shader)
        gim_shader_destroy(&studio->adjusted);
    /* That, or a failed adoption, may have left one of them current. */
    if (!gim_context_bind(studio->window.screen, err))
        return false;
    gim_reloader_answer(studio->reloader, is_adopted);
    return true;
}

/* A save is reported only once its result is on the screen. */
static void note_save(gim_studio *studio, const gim_reload *reload, bool is_good) {
    g_free(studio->save.path);
    studio->save.path = g_strdup(reload->path);
    studio->save.is_good = is_good;
    studio->save.is_compiled = reload->kind != GIM_RELOAD_NUMBERS;
    studio->save.noticed_at = reload->noticed_at;
}

/* Whether something is reading the picture, and so needs the exact one. */
static bool is_picture_read(const gim_studio *studio) {
    const bool *shows = studio->viewer.shows;
    if (shows[GIM_LAYER_PIXEL] || shows[GIM_LAYER_NAN_MARKS] || shows[GIM_LAYER_COST_MAP])
        return true;
    return studio->capture.screenshots_owed > 0 || gim_capture_is_recording(&studio->capture) ||
           gim_player_records_events(&studio->player);
}

/* NULL if the number edit should be compiled instead. */
static gim_shader *adjust(const gim_studio *studio, const gim_reload *reload) {
    if (is_picture_read(studio) || gim_player_is_on_its_way(&studio->player) ||
        gim_shader_expression(reload->shader))
        return NULL;
    if (studio->pacing.image_seconds > MAX_ADJUSTED_IMAGE_SECONDS)
        return NULL;
    gim_playback *playback = gim_shader_copy_playback(studio->player.shader);
    gim_shader *adjusted = gim_shader_adjust(reload->shader, reload->context, playback, NULL);
    gim_playback_destroy(&playback);
    return adjusted;
}

/* Takes the shader, and has the player draw a frame with it. If that fails, as on an endless loop,
 * nothing is shown or said and the player goes back. The compile that follows finds the cause. */
static bool try_adjusted(gim_studio *studio, gim_shader *adjusted) {
    gim_player *player = &studio->player;
    gim_shader *previous = player->shader;
    bool is_drawn = gim_player_adopt(player, adjusted, GIM_INHERIT_EDIT, NULL) &&
                    gim_studio_try_drawing(studio);
    /* Only a reset keeps it from going back. */
    if (!is_drawn && player->shader == adjusted)
        gim_player_adopt(player, previous, GIM_INHERIT_EDIT, NULL);

    if (player->shader == adjusted) {
        gim_shader_destroy(&studio->adjusted);
        studio->adjusted = adjusted;
    } else {
        gim_shader_destroy(&adjusted);
    }
    return is_drawn;
}

static bool show_numbers(gim_studio *studio, const gim_reload *reload, gim_error *err) {
    gim_shader *adjusted = adjust(studio, reload);
    if (!adjusted || !try_adjusted(studio, adjusted))
        return answer(studio, false, err);
    gim_reload_targets targets = targets_of(studio);
    gim_reload_follow(reload, &targets, false);
    gim_pacing_refresh_overlay(&studio->pacing);
    note_save(studio, reload, true);
    bool is_shown = answer(studio, true, err) && gim_studio_present(studio, err);
    studio->save.is_good &= is_shown;
    gim_studio_report_save(studio);
    return is_shown;
}

static bool show_compiled(gim_studio *studio, const gim_reload *reload, gim_error *err) {
    if (reload->error.code == GIM_CODE_DEVICE_RESET) {
        *err = reload->error;
        return false;
    }
    bool is_new_file =
        !gim_player_has_shader(&studio->player) || reload->inheritance == GIM_INHERIT_OTHER;
    gim_reload_targets targets = targets_of(studio);
    if (!gim_reload_adopt(reload, &targets, err))
        return false;
    gim_pacing_refresh_overlay(&studio->pacing);

    bool is_adopted = studio->player.shader == reload->shader;
    gim_reload_kind kind = reload->kind;
    if (is_adopted && is_new_file && kind == GIM_RELOAD_SAVE)
        gim_keeper_start(&studio->keeper);
    if (kind == GIM_RELOAD_SAVE)
        note_save(studio, reload, is_adopted);
    double wait;
    bool is_shown = answer(studio, is_adopted, err);
    if (is_shown && kind != GIM_RELOAD_TUNED)
        is_shown = gim_studio_draw(studio, true, &wait, err);
    studio->save.is_good &= is_shown;
    gim_studio_report_save(studio);
    if (is_shown && is_adopted && kind == GIM_RELOAD_EXACT)
        gim_messages_report(&studio->messages, &(gim_report){.kind = GIM_REPORT_EXACT});
    return is_shown;
}

bool gim_studio_show_reload(gim_studio *studio, const gim_reload *reload, gim_error *err) {
    if (reload->kind != GIM_RELOAD_TUNED) {
        gim_examiner_forget_shader(&studio->refiner.examiner);
        gim_refiner_interrupt(&studio->refiner, gim_now());
    }
    gim_unsaved_tuning tuning = gim_keeper_find_unsaved(&studio->keeper);
    bool is_shown = reload->kind == GIM_RELOAD_NUMBERS ? show_numbers(studio, reload, err)
                                                       : show_compiled(studio, reload, err);
    gim_keeper_report_if_lost(&studio->keeper, &tuning);
    return is_shown;
}
