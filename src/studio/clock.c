/* The window's time: running, paused, stepped, scrubbed and looped. */
#include "studio/state.h"

static const double SITE_FIRST_DELTA = 1.0 / 60, RATE_PERIOD = 0.5, LONGEST_CAMERA_STEP = 0.1;

bool gim_clock_is_scripted(const gim_studio *s) {
    return s->playback->script || s->recorded_events;
}

bool gim_clock_is_stepped(const gim_studio *s) {
    return gim_clock_is_scripted(s) || s->recording.encoder;
}

double gim_clock_time(const gim_studio *s) {
    const gim_clock *c = &s->clock;
    bool stands = c->paused || gim_clock_is_stepped(s) || s->playback->frame < 0;
    return stands ? c->time : c->time + (gim_now() - c->stamped) * c->speed;
}

void gim_clock_seek(gim_studio *s, double time) {
    s->clock.time = gim_clock_is_scripted(s) ? s->clock.time : time;
    s->clock.stamped = gim_now();
    s->clock.interrupted = true;
    s->needs_frame |= s->clock.time != s->playback->time;
}

void gim_clock_set(gim_studio *s, bool paused, double speed) {
    /* Pausing holds the frame that is on show. */
    bool holds =
        paused && !s->clock.paused && s->scene && gim_scene_is_animated(s->scene, s->playback);
    gim_clock_seek(s, holds && s->playback->frame >= 0 ? s->playback->time : gim_clock_time(s));
    s->clock.paused = paused;
    s->clock.speed = CLAMP(speed, 1.0 / 64, 64);
}

void gim_clock_rewind(gim_studio *s) {
    if (s->recorded_events)
        return;
    s->clock.time = 0;
    s->clock.interrupted = s->needs_frame = true;
    gim_playback_rewind(s->playback);
}

static void read_date(gim_playback *playback) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    playback->date[0] = g_date_time_get_year(now);
    playback->date[1] = g_date_time_get_month(now) - 1;
    playback->date[2] = g_date_time_get_day_of_month(now);
    /* The playback adds its own time back. */
    playback->date[3] = 3600.0 * g_date_time_get_hour(now) + 60.0 * g_date_time_get_minute(now) +
                        g_date_time_get_seconds(now) - playback->time;
}

static void count_frame(gim_studio *s, double now) {
    gim_clock *c = &s->clock;
    if (c->interrupted && now - s->last_frame > RATE_PERIOD) {
        c->count_start = now;
        c->frames_counted = -1;
    }
    c->frames_counted++;
    if (now - c->count_start <= RATE_PERIOD)
        return;
    c->rate = c->frames_counted / (now - c->count_start);
    c->count_start = now;
    c->frames_counted = 0;
    if (s->desc.reports_rate)
        gim_studio_report(s, "rate",
                          json_pack("{sfsisfsi}", "fps", c->rate, "frame", s->playback->frame,
                                    "time", s->playback->time, "coarseness", s->coarseness + 1));
}

/* The count starts where --time or --frame says. A shader with state starts from 0 all the same,
 * because that is the frame in which it sets itself up. */
static int next_frame(const gim_studio *s) {
    if (!s->frames_drawn && s->clock.time > 0 && !gim_scene_has_state(s->scene))
        return gim_playback_first_frame(s->playback);
    return (s->playback->frame + 1) % GIM_MAX_FRAME;
}

static void follow_wall_clock(gim_studio *s, double now) {
    gim_playback *p = s->playback;
    bool moves_by_step = p->frame >= 0 && (s->steps || (s->recording.encoder && !s->clock.paused));
    double time = gim_clock_time(s) + (moves_by_step ? s->clock.speed / p->fps : 0);
    bool follows = moves_by_step || !(s->clock.interrupted || s->clock.paused);
    p->time_delta = follows ? time - p->time : SITE_FIRST_DELTA;
    p->frame_rate = s->clock.rate;
    p->time = time;
    p->frame = next_frame(s);
    if (!p->date_is_fixed)
        read_date(p);
    double seconds =
        s->recording.encoder ? 1 / p->fps : now - MAX(s->last_frame, s->camera_started);
    gim_playback_begin_frame(p, MIN(seconds, LONGEST_CAMERA_STEP));
}

void gim_clock_tick(gim_studio *s) {
    gim_playback *p = s->playback;
    double now = gim_now();
    if (s->clock.loop > 0 && !s->clock.paused && gim_clock_time(s) >= s->clock.loop)
        gim_clock_rewind(s);
    if (p->frame < 0)
        gim_scene_rewind(s->scene);
    if (gim_clock_is_scripted(s))
        gim_playback_seek(p, p->frame + 1);
    else
        follow_wall_clock(s, now);
    count_frame(s, now);
    s->clock.time = p->time;
    s->clock.stamped = s->last_frame = now;
    s->clock.interrupted = s->steps = false;
}
