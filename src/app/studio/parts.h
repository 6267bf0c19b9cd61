/* All the window's parts. Only studio.c and drawing.c, which join them, see this. */
#pragma once

#include <stdatomic.h>

#include "studio/fallback.h"
#include "studio/presenter.h"
#include "studio/reloader.h"
#include "studio/speaker.h"
#include "studio/studio.h"

struct gim_studio {
    gim_studio_desc desc;
    atomic_bool must_quit;

    gim_window window;
    gim_context *contexts[GIM_CONTEXT_SLOTS];
    gim_window_input input;
    gim_presenter *presenter;
    gim_reloader *reloader;
    gim_speaker *speaker;     /* NULL when muted */
    gim_event_log *event_log; /* NULL unless events are recorded */
    gim_player player;
    gim_pacing pacing;
    gim_viewer viewer;
    gim_inspector inspector;
    gim_capture capture;
    gim_messages messages;
    gim_fallback fallback;

    /* A save whose result is not yet on the screen. The path is NULL if there is none. */
    struct {
        char *path;
        bool is_good;
        double noticed_at;
    } save;

    /* Of the drawing in progress: */
    gim_draw_request request;
    double started_at;
    double image_started_at; /* when the last other pass was heard from */
};

/* drawing.c */

/* Draws and presents if that is due. Stores the seconds until it may next be. */
bool gim_studio_draw(gim_studio *studio, bool is_urgent, double *wait, gim_error *err);
void gim_studio_take_screenshots(gim_studio *studio);
/* `self` is the studio. */
void gim_studio_perform(void *self, const gim_action *action);
/* Does nothing if that has been done. */
void gim_studio_report_save(gim_studio *studio);
bool gim_studio_wants_to_quit(const gim_studio *studio);
