#include "studio/pacing.h"

#include "base/base.h"

enum { MAX_PIXEL_SIZE = 16, SETTLING_PRESENTS = 3, DEFAULT_FPS = 60 };

/* What a frame may take while the user is moving something. */
static const double INTERACTIVE_FRAME_SECONDS = 1.0 / 40;
/* A movement counts as going on for this long after its last event. */
static const double MOVEMENT_SECONDS = 0.2;
static const double MIN_WAIT_SECONDS = 0.002;

gim_drawing gim_pacing_choose(gim_changes changes, gim_motion motion) {
    if (changes.needs_frame || (motion.is_animated && !motion.is_paused))
        return GIM_DRAW_FRAME;

    /* In a paused script, input waits for the frame at which a replay will give it. */
    bool takes_input = !(motion.is_paused && motion.is_scripted);
    if (takes_input && changes.was_painted)
        return GIM_DRAW_FRAME;
    if (takes_input && changes.has_new_input)
        return motion.is_paused && motion.has_state ? GIM_DRAW_IMAGE : GIM_DRAW_FRAME;
    return changes.needs_image ? GIM_DRAW_IMAGE : GIM_DRAW_NOTHING;
}

double gim_pacing_period(double fps, bool has_fixed_step, int refresh_rate) {
    if (has_fixed_step || fps != DEFAULT_FPS)
        return 1 / fps;
    /* A little short, so that the display's own pacing is what limits the rate. */
    return 0.95 / MAX(refresh_rate, DEFAULT_FPS);
}

gim_pacing gim_pacing_make(void) {
    return (gim_pacing){
        .pixel_size = 1, .presents_owed = 1, .presented_at = -INFINITY, .moved_at = -INFINITY};
}

void gim_pacing_refresh_overlay(gim_pacing *pacing) {
    pacing->presents_owed = SETTLING_PRESENTS;
}

void gim_pacing_note_movement(gim_pacing *pacing, double now) {
    pacing->moved_at = now;
}

int gim_pacing_pixel_size(const gim_pacing *pacing, gim_interaction interaction, double now) {
    bool is_moving = interaction.is_steering || now - pacing->moved_at < MOVEMENT_SECONDS;
    /* A slow frame in the middle of a drag would make it stutter when it goes on. */
    bool rests_in_drag = interaction.has_button_down && pacing->pixel_size > 1;
    if (!interaction.may_be_coarse || !(is_moving || rests_in_drag))
        return 1;

    double allowed_seconds =
        MAX(INTERACTIVE_FRAME_SECONDS - pacing->other_seconds, INTERACTIVE_FRAME_SECONDS / 4);
    double wanted = floor(sqrt(pacing->image_seconds / allowed_seconds)) + 1;
    /* Within one drag it only grows, so that the picture does not flicker between two sizes. */
    return (int)CLAMP(wanted, pacing->pixel_size, MAX_PIXEL_SIZE);
}

/* A frame that takes longer than the period cannot outrun the display, so it need not wait for the
 * one before it to be shown. */
static int max_unshown_frames(const gim_pacing *pacing, double period) {
    double image_seconds = pacing->image_seconds / (pacing->pixel_size * pacing->pixel_size);
    return image_seconds + pacing->other_seconds > period ? 1 : 0;
}

double gim_pacing_wait(const gim_pacing *pacing, gim_workload workload, double now) {
    if (!workload.is_urgent &&
        workload.unshown_frames > max_unshown_frames(pacing, workload.period))
        return INFINITY;
    /* No event marks the end of a movement, when a coarse picture must sharpen. */
    if (!workload.has_drawing && !pacing->presents_owed)
        return pacing->pixel_size > 1 ? MOVEMENT_SECONDS / 4 : INFINITY;

    double until_due = workload.is_urgent ? 0 : pacing->presented_at + workload.period - now;
    if (until_due > 0 || workload.is_held)
        return MAX(until_due, MIN_WAIT_SECONDS);
    return 0;
}

void gim_pacing_note_draw(gim_pacing *pacing, int pixel_size, double image_seconds) {
    pacing->pixel_size = pixel_size;
    if (image_seconds > 0)
        pacing->image_seconds = image_seconds * pixel_size * pixel_size;
}

void gim_pacing_note_overhead(gim_pacing *pacing, double seconds) {
    pacing->other_seconds = seconds;
}

void gim_pacing_note_present(gim_pacing *pacing, double started_at, bool is_control_held) {
    pacing->presented_at = started_at;
    pacing->presents_owed = MAX(pacing->presents_owed - 1, is_control_held ? 1 : 0);
}
