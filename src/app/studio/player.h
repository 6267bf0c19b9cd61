/* The shader on show, moved through time by the clock and the user's input. */
#pragma once

#include "studio/clock.h"
#include "studio/event_log.h"
#include "studio/pacing.h"

/* The player borrows the pointers. */
typedef struct {
    const gim_settings *settings;
    gim_event_log *log; /* is given the input; may be NULL */
    bool starts_paused;
    bool always_runs; /* even a picture that cannot change is drawn again and again */
} gim_player_desc;

typedef enum { GIM_SEEK_NONE, GIM_SEEK_TIME, GIM_SEEK_FRAME } gim_seek_kind;

/* Where a scrub or a step is taking the shader. */
typedef struct {
    gim_seek_kind kind;
    int frame;
    double time;
} gim_seek;

/* Others may read the fields down to `progress`, and use the clock for what has no function
 * here. */
typedef struct {
    gim_shader *shader; /* the placeholder at first, and then a borrowed one */
    gim_clock clock;
    int frames_drawn;
    /* A shader with state is running the frames before the one that --time or --frame names. */
    bool is_catching_up;
    gim_seek seek;
    bool owes_frame;       /* the present frame was abandoned, and is to be drawn again */
    bool is_in_slow_draw;  /* a draw has been going on for long enough to say so */
    gim_progress progress; /* of that draw */

    gim_player_desc desc;
    gim_shader *placeholder; /* an empty shader, which holds the settings until a load is good */
    gim_changes changes;
    bool owes_rewind, is_paused_by_error;
    bool shows_recalled_frame; /* with the input that it had, and not the present input */
} gim_player;

bool gim_player_init(gim_player *player, const gim_player_desc *desc, gim_error *err);
void gim_player_clear(gim_player *player);

static inline bool gim_player_has_shader(const gim_player *player) {
    return player->shader != player->placeholder;
}

static inline bool gim_player_records_events(const gim_player *player) {
    return player->desc.log != NULL;
}

static inline bool gim_player_is_seeking(const gim_player *player) {
    return player->seek.kind != GIM_SEEK_NONE;
}

/* Whether the frames being drawn only lead to the one that is wanted. */
static inline bool gim_player_is_on_its_way(const gim_player *player) {
    return player->is_catching_up || gim_player_is_seeking(player);
}

/* Carries on with a compiled shader, in place of the last. After a failure the last one stays. */
bool gim_player_adopt(gim_player *player, gim_shader *shader, gim_inheritance how, gim_error *err);

/* Has the present frame drawn again, as far as that can be done without moving any state on. */
void gim_player_redraw(gim_player *player);

/* For when the shader's context is lost: lets go of the shader, and then carries on with a clone of
 * it or of an earlier one. A simulation starts again. */
void gim_player_suspend(gim_player *player);
void gim_player_resume(gim_player *player, gim_shader *shader);

/* Input before the first frame is dropped, so that the frame is the one that the settings name. */
bool gim_player_send(gim_player *player, const gim_event *event, gim_error *err);
/* While events are recorded the size stays that of the first frame, since a replay has one size. */
bool gim_player_resize(gim_player *player, int width, int height, gim_error *err);

void gim_player_toggle_pause(gim_player *player);
/* Does nothing while events are recorded, since a replay could not follow. */
void gim_player_rewind(gim_player *player);
/* 0 is no loop. While events are recorded it fails, since a replay has one loop. */
bool gim_player_set_loop(gim_player *player, double seconds, gim_error *err);
void gim_player_redraw_image(gim_player *player);

gim_drawing gim_player_wanted_drawing(const gim_player *player);
/* Whether the Image pass may be drawn coarsely without spoiling state or a recording. */
bool gim_player_may_be_coarse(const gim_player *player);
/* Whether the shader's time passes as real time does. */
bool gim_player_is_in_real_time(const gim_player *player);

typedef struct {
    gim_drawing drawing;
    int pixel_size;
    bool keep_floats;
} gim_draw_request;

/* Draws, and waits for the result. While on its way it returns after a moment, with more to do. A
 * failure to draw pauses until the next shader; an error that the driver reports does not, nor does
 * a draw that was abandoned. */
bool gim_player_draw(gim_player *player, const gim_draw_request *request, gim_error *err);
/* `progress` is NULL once the slow draw is over. */
void gim_player_note_progress(gim_player *player, const gim_progress *progress);
